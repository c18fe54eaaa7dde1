// Integers of 8 or 16 bits with no values need not be moved at all. A histogram counts them, a scan says where each
// starts, and one more kernel writes them anew. Floats cannot, since their zeros and NaNs keep their own bits.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/by_digits.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct counting_tuning {
  static constexpr int threads = 256;
  static constexpr int most_words_per_thread = 8;
  static constexpr int least_keys = 4096; // on each multiprocessor
  static constexpr int least_keys_per_bin = 64;
};

template <class Job>
inline constexpr bool can_count_v = Job::order_type::is_by_bits && std::is_integral_v<typename Job::key> &&
                                    sizeof(typename Job::key) <= 2 && !Job::has_values;

template <class Order>
struct bins_of_bits {
  [[nodiscard]] static constexpr index_t count() { return index_t{1} << Order::bit_count; }
  __host__ __device__ unsigned operator()(typename Order::key_type key) const { return Order::bits_of(key); }
};

// Words are counted from the boundary at or before `out`, which is `skew` keys away.
template <class Order, class Out>
__global__ void __launch_bounds__(counting_tuning::threads)
    write_counted_kernel(offset_bounds<const index_t*> bins, device_size limit, Out out, int skew, int in_a_tile) {
  using key = typename Order::key_type;
  constexpr int in_a_word = elements_per_access<key>;
  constexpr int in_a_turn = counting_tuning::threads * in_a_word;
  const index_t size = limit.now();

  for (index_t tile = index_t{block_index()} * in_a_tile - skew; tile < size;
       tile += index_t{block_count()} * in_a_tile) {
    const index_t end = min_of(tile + in_a_tile, size);
    const index_t bins_end = bins.segment_at(end - 1) + 1;
    index_t bin = bins.search(tile, 0, bins_end);
    for (index_t first = tile + thread_index() * in_a_word; first < end; first += in_a_turn) {
      bin = bins.search(first, bin, bins_end);
      if constexpr (std::is_pointer_v<Out>) {
        if (first >= 0 && first + in_a_word <= (bin + 1 < bins_end ? bins.offset(bin + 1) : end)) {
          packed<key, in_a_word> same;
          for (int i = 0; i < in_a_word; ++i) {
            same.set(i, Order::key_of(static_cast<unsigned>(bin)));
          }
          *reinterpret_cast<uint4*>(out + first) = {same.words[0], same.words[1], same.words[2], same.words[3]};
          continue;
        }
      }
      for (index_t i = max_of<index_t>(first, 0); i < min_of(first + in_a_word, end); ++i) {
        if (bin + 1 < bins_end && bins.offset(bin + 1) <= i) {
          bin = bins.search(i, bin + 1, bins_end);
        }
        detail::store(out, i, Order::key_of(static_cast<unsigned>(bin)));
      }
    }
  }
}

// Gives false, and does nothing, for too few keys.
template <class Job>
bool try_counting(gpu_call& call, const Job& job) {
  using tuning = counting_tuning;
  using order = typename Job::order_type;
  const index_t bin_count = bins_of_bits<order>::count();
  if (job.size.most() <
      max_of<index_t>(bin_count * tuning::least_keys_per_bin, call.multiprocessors() * tuning::least_keys)) {
    return false;
  }
  const scratch<index_t> starts(call, bin_count);
  detail::run_count(tuned_strategy<>{}, call, job.keys.input, job.size, bins_of_bits<order>{}, starts.data());
  detail::scan_counts(tuned_strategy<>{}, call, starts.data(), bin_count, starts.data());

  int skew = 0; // NOLINT(misc-const-correctness): it may change below
  if constexpr (std::is_pointer_v<decltype(job.keys.home)>) {
    skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(job.keys.home) % widest_access) / job.keys.bytes;
  }
  constexpr int in_a_turn = tuning::threads * elements_per_access<typename Job::key>;
  const index_t turns = job.size.most() / in_a_turn / (call.multiprocessors() * blocks_that_fill(tuning::threads));
  const int in_a_tile = in_a_turn * static_cast<int>(min_of<index_t>(turns + 1, tuning::most_words_per_thread));
  const index_t tiles = divide_up(job.size.most() + skew, in_a_tile);
  detail::launch(call, write_counted_kernel<order, decltype(job.keys.home)>,
                 {detail::blocks_for(job.size, tiles), tuning::threads},
                 offset_bounds<const index_t*>{job.size.most(), bin_count, starts.data()}, job.size, job.keys.home,
                 skew, in_a_tile);
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
