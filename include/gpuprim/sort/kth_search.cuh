// Finds the bits of the k-th least key digit by digit, as nth.cuh does, but with one kernel for each digit: the block
// that ends last looks through the counts. The search stops early at a digit whose keys are all among the k least.
//
// A source of keys has now(), which a kernel calls first, and then count(), and bits_at(i) for each i below that.
//
// Cost: a read of the keys for each digit that is needed.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct kth_tuning {
  static constexpr int threads = 512;
  static constexpr int batch = 8; // loads that a thread has in flight
  static constexpr int resident_blocks = 2;
  static constexpr int digit_bits = 11;
  static constexpr int bins = 1 << digit_bits;
  static constexpr index_t most_keys = INT32_MAX; // counts have 32 bits

  static index_t blocks(const gpu_call& call, index_t keys) {
    return min_of<index_t>(divide_up(keys, batch * threads), call.multiprocessors() * resident_blocks);
  }
};

// What is known of the k-th key so far. It starts as zeros. A key ties with the k-th if its bits under the mask are the
// prefix.
struct kth_search {
  std::uint64_t prefix;
  std::uint64_t mask;
  unsigned before; // keys that come before the ties
  bool keeps_all_ties;
  unsigned blocks_done;
  unsigned counts[kth_tuning::bins];
};

using kth_block = block_group<unsigned, kth_tuning::threads>;

struct kth_storage {
  unsigned counts[kth_tuning::bins];
  kth_block::storage scan;
};

// Takes the digit in which the k-th lies, and empties the counts. With fewer than k keys, all stay ties.
__device__ inline void narrow_kth_search(kth_search& search, kth_storage& shared, unsigned k, int shift) {
  using tuning = kth_tuning;
  constexpr int my_bins = tuning::bins / tuning::threads;
  unsigned before = search.before;
  unsigned counts[my_bins];
  unsigned total = 0;
#pragma unroll
  for (int i = 0; i < my_bins; ++i) {
    counts[i] = atomicExch(&search.counts[thread_index() * my_bins + i], 0U);
    total += counts[i];
  }
  const auto earlier = kth_block{shared.scan}.scan(total, tuning::threads, combiner<unsigned, plus, true>{});
  before += earlier.before.present ? earlier.before.value : 0;
#pragma unroll
  for (int i = 0; i < my_bins; before += counts[i++]) {
    if (before < k && k <= before + counts[i]) {
      search.prefix |= static_cast<std::uint64_t>(thread_index() * my_bins + i) << shift;
      search.mask = ~std::uint64_t{0} << shift;
      search.before = before;
      search.keeps_all_ties = k == before + counts[i];
    }
  }
  if (thread_index() == 0) {
    search.blocks_done = 0;
  }
}

template <class Keys>
__global__ void __launch_bounds__(kth_tuning::threads)
    kth_digit_kernel(Keys given, kth_search* search, unsigned k, int shift) {
  using tuning = kth_tuning;
  using bits = decltype(given.bits_at(0));
  auto& shared = shared_storage<kth_storage>();
  for (int bin = thread_index(); bin < tuning::bins; bin += tuning::threads) {
    shared.counts[bin] = 0;
  }
  wait_for_previous_kernel();
  let_next_kernel_start();
  if (search->keeps_all_ties) {
    return;
  }
  const Keys keys = given.now();
  const auto prefix = static_cast<bits>(search->prefix);
  const auto mask = static_cast<bits>(search->mask);
  const auto count = static_cast<unsigned>(keys.count());
  __syncthreads();

  constexpr unsigned tile_size = tuning::batch * tuning::threads;
  for (unsigned first = block_index() * tile_size + thread_index(); first < count; first += block_count() * tile_size) {
    bits loaded[tuning::batch];
#pragma unroll
    for (int i = 0; i < tuning::batch; ++i) {
      loaded[i] = keys.bits_at(min_of(first + i * tuning::threads, count - 1));
    }
#pragma unroll
    for (int i = 0; i < tuning::batch; ++i) {
      if (first + i * tuning::threads < count && (loaded[i] & mask) == prefix) {
        atomicAdd(&shared.counts[(loaded[i] >> shift) % tuning::bins], 1U);
      }
    }
  }
  __syncthreads();
  for (int bin = thread_index(); bin < tuning::bins; bin += tuning::threads) {
    if (shared.counts[bin] != 0) {
      atomicAdd(&search->counts[bin], shared.counts[bin]);
    }
  }
  __threadfence();
  __syncthreads();
  const bool is_last =
      thread_index() == 0 && atomicAdd(&search->blocks_done, 1U) + 1 == static_cast<unsigned>(block_count());
  if (__syncthreads_count(is_last ? 1 : 0) > 0) {
    __threadfence();
    detail::narrow_kth_search(*search, shared, k, shift);
  }
}

// The last digit may overlap the one before it.
template <int BitCount, class Keys>
void search_kth(const gpu_call& call, const Keys& keys, index_t most, index_t k, kth_search* search,
                bool follows_kernel) {
  using tuning = kth_tuning;
  for (int rest = BitCount; rest > 0; rest -= tuning::digit_bits) {
    detail::launch(
        call, kth_digit_kernel<Keys>,
        {tuning::blocks(call, most), tuning::threads, sizeof(kth_storage), follows_kernel || rest < BitCount}, keys,
        search, static_cast<unsigned>(k), max_of(rest - tuning::digit_bits, 0));
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
