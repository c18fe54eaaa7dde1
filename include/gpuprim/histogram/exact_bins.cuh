// The tuned reduce_by_bin under exact_plus. A block keeps an exact sum for each bin in shared memory, in as many copies
// as fit, and a number adds to two or three of its digits. Bins that do not fit are added to in global memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/exact_atomics.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct exact_bins_tuning {
  static constexpr int threads = detail::large_block(1024);
  static constexpr int items = 8;
  static constexpr int most_copies = warp_size;
  static constexpr int words_per_sample = 2; // at most, as a block must clear its copies and hand them in
};

// The first `kept_bins` are in shared memory, as [word][bin][copy].
template <class Numbers, class Bins, class Sum>
__global__ void __launch_bounds__(exact_bins_tuning::threads)
    exact_bins_kernel(Numbers job, Bins bins, Sum* sums, int kept_bins, int copies) {
  constexpr int threads = exact_bins_tuning::threads;
  const int cells = kept_bins * copies;
  unsigned* const words = shared_array<unsigned>();
  for (int i = thread_index(); i < cells * (Sum::digit_count + 1); i += threads) {
    words[i] = 0;
  }
  __syncthreads();
  wait_for_previous_kernel();

  unsigned* const my_copy = words + (thread_index() & (copies - 1));
  detail::for_each_bin<block_config<threads, exact_bins_tuning::items>>(
      job, bins, share{block_index(), block_count()}, [&](auto bin, const typename Numbers::sum_type& number) {
        if (bin < static_cast<bin_t>(kept_bins)) {
          atomic_digits<Sum>{my_copy + bin * copies, cells}.add_number(number);
        } else if (bin != ~decltype(bin){0} && bin < static_cast<bin_t>(job.bin_count)) {
          atomic_digits<Sum>::of(sums + bin).add_number(number);
        }
        __syncwarp(); // lanes that have carried would otherwise stay apart
      });
  __syncthreads();

  for (int i = thread_index(); i < kept_bins * (Sum::digit_count + 1); i += threads) {
    std::int64_t digits = 0;
    unsigned infinities = 0;
    for (int copy = 0; copy < copies; ++copy) {
      const unsigned word = words[i * copies + ((copy + i) & (copies - 1))];
      digits += static_cast<std::int32_t>(word);
      infinities |= word;
    }
    const auto sum = atomic_digits<Sum>::of(sums + i % kept_bins);
    if (i / kept_bins < Sum::digit_count) {
      sum.add_at(digits, 32 * (i / kept_bins));
    } else {
      sum.add_infinities(infinities);
    }
  }
}

template <class In, class Weights, class Sum, class Bins>
void add_exactly(gpu_call& call, const histogram_job<In, Weights, Sum>& job, const Bins& bins) {
  using tuning = exact_bins_tuning;
  using numbers = histogram_job<In, Weights, typename Sum::template summand<value_t<Weights>>>;
  const int blocks = job.share_count(tuning::threads, call.multiprocessors());
  const index_t cells = min_of<index_t>(call.max_shared_bytes() / size_of<Sum>,
                                        job.size / blocks * tuning::words_per_sample / (Sum::digit_count + 1));
  const auto kept_bins = static_cast<int>(min_of(job.bin_count, cells));
  const int copies = 1 << log2_of(static_cast<int>(min_of<index_t>(cells / job.bin_count, tuning::most_copies)));
  detail::launch(call, exact_bins_kernel<numbers, Bins, Sum>,
                 {blocks, tuning::threads, sizeof(Sum) * kept_bins * copies, job.is_being_cleared},
                 numbers{job.samples, job.weights, job.size, job.bin_count, nullptr, {}, job.limit}, bins, job.sums,
                 kept_bins, copies);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
