// Radix sort under any policy, from its histogram, scan and transform. Each pass orders the keys by one digit, the
// lowest first, and keeps the order of equal digits. The input is cut into chunks, each of which one thread moves.
//
//                 chunk 0   chunk 1
//   digits        1 0 1     0 1 0
//   histogram     digit 0:  1  2      digit 1:  2  1      a bin for each digit and chunk
//   scan                    0  1                3  5      where the chunk's keys of that digit go
//   transform     3 0 4     1 5 2
//
// Cost: a pass for every 4 bits. Neighbouring threads read and write far apart, so no access is coalesced.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct digit_chunks {
  static constexpr int digit_bits = 4;
  static constexpr int digit_values = 1 << digit_bits;
  static constexpr int least_length_bits = 6;
  static constexpr index_t most = 1 << 15; // more would fill the card better, but make the histogram slow

  int length_bits = least_length_bits;
  index_t count = 0;

  explicit digit_chunks(index_t size) {
    while (size >> length_bits > most) {
      ++length_bits;
    }
    count = divide_up(size, index_t{1} << length_bits);
  }
};

template <class Job>
struct bin_of_key {
  Job job;
  digit_chunks chunks;
  side from;
  int shift;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ int operator()(index_t i) const {
    const auto digit = static_cast<int>((job.order.bits_of(job.keys.get(from, i)) >> shift) % chunks.digit_values);
    return static_cast<int>(digit * chunks.count + (i >> chunks.length_bits));
  }
};

struct numbered_bins {
  index_t bin_count;

  [[nodiscard]] index_t count() const { return bin_count; }
  __host__ __device__ int operator()(int number) const { return number; }
};

template <class Job>
struct scatter_chunk {
  bin_of_key<Job> bin_of;
  index_t* targets;
  side to;

  __host__ __device__ void operator()(index_t chunk) const {
    const index_t end = bin_of.job.size.clamp(min_of((chunk + 1) << bin_of.chunks.length_bits, bin_of.job.size.most()));
    for (index_t i = chunk << bin_of.chunks.length_bits; i < end; ++i) {
      bin_of.job.move(bin_of.from, i, to, targets[bin_of(i)]++);
    }
  }
};

// Turns counts into the places where each bin starts.
template <class Strategy, class Call, class In, class Out>
void scan_counts(Strategy strategy, Call& call, In counts, const device_size& size, Out starts) {
  const index_t none = 0;
  detail::run_scan(strategy, call, detail::source_of<index_t>(detail::as_input(counts)), size, starts, &none,
                   scan_kind::exclusive, combiner<index_t, plus, true>{});
}

template <class Strategy, class Call, class Job>
void sort_by_digits(Strategy strategy, Call& call, const Job& job) {
  const digit_chunks chunks(job.size.most());
  const index_t bin_count = chunks.digit_values * chunks.count;
  const scratch<index_t, Call> bins(call, bin_count);
  const sort_route route = job.route_of(job.order.bit_count / chunks.digit_bits);

  for (int pass = 0; pass < route.passes; ++pass) {
    const bin_of_key<Job> bin_of{job, chunks, route.after(pass), pass * chunks.digit_bits};
    detail::run_count(strategy, call, detail::computed_by<int>(bin_of), job.size, numbered_bins{bin_count},
                      bins.data());
    detail::scan_counts(strategy, call, bins.data(), bin_count, bins.data());
    detail::run_at_each_index(strategy, call, chunks.count,
                              scatter_chunk<Job>{bin_of, bins.data(), route.after(pass + 1)});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
