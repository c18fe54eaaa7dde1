// Keeps the k least keys of a source, in the order that they have there: those before the k-th (kth_search.cuh), and
// the earliest of those that tie with it. Each warp takes one stretch of the keys. One kernel counts both kinds in each
// stretch, and the next adds up the earlier stretches, and so knows where its keys go.
//
// Cost: the search, and two more reads of the keys.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/kth_search.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct least_counts {
  unsigned before_ties;
  unsigned ties;

  __device__ least_counts operator+(const least_counts& other) const {
    return {before_ties + other.before_ties, ties + other.ties};
  }
};

// The lanes of a warp that hold a key of either kind.
struct least_lanes {
  unsigned before_ties;
  unsigned ties;

  [[nodiscard]] __device__ least_counts among(unsigned lanes) const {
    return {static_cast<unsigned>(__popc(before_ties & lanes)), static_cast<unsigned>(__popc(ties & lanes))};
  }
};

using stretch_block = block_group<least_counts, kth_tuning::threads>;

__device__ inline int my_stretch() { return block_index() * stretch_block::warps + warp_index(); }

// Calls visit(the index of this lane's key, the least_lanes of its row) for each row of this warp's stretch.
template <class Keys, class Visit>
__device__ void for_rows_of_stretch(const Keys& keys, const kth_search& search, Visit visit) {
  using bits = decltype(keys.bits_at(0));
  constexpr unsigned step = kth_tuning::batch * warp_size;
  const auto prefix = static_cast<bits>(search.prefix);
  const auto mask = static_cast<bits>(search.mask);
  const auto count = static_cast<unsigned>(keys.count());
  const unsigned length = divide_up(count, step * stretch_block::warps * block_count()) * step;
  const unsigned end = min_of((my_stretch() + 1) * length, count);
  for (unsigned first = my_stretch() * length; first < end; first += step) {
    bits known[kth_tuning::batch];
#pragma unroll
    for (int row = 0; row < kth_tuning::batch; ++row) {
      known[row] = keys.bits_at(min_of(first + row * warp_size + lane_index(), end - 1)) & mask;
    }
#pragma unroll
    for (int row = 0; row < kth_tuning::batch; ++row) {
      const unsigned i = first + row * warp_size + lane_index();
      visit(i, least_lanes{__ballot_sync(whole_warp, i < end && known[row] < prefix ? 1 : 0),
                           __ballot_sync(whole_warp, i < end && known[row] == prefix ? 1 : 0)});
    }
  }
}

template <class Keys>
__global__ void __launch_bounds__(kth_tuning::threads)
    count_least_kernel(Keys keys, const kth_search* search, least_counts* of_stretches) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  least_counts counts{};
  detail::for_rows_of_stretch(keys.now(), *search, [&](unsigned /*i*/, const least_lanes& lanes) {
    counts = counts + lanes.among(whole_warp);
  });
  if (lane_index() == 0) {
    of_stretches[my_stretch()] = counts;
  }
}

// The whole block calls this.
__device__ inline least_counts counts_before_my_stretch(const least_counts* of_stretches) {
  const combiner<least_counts, plus, true> add{};
  const int first_of_block = my_stretch() - warp_index();
  const least_counts of_warp =
      lane_index() < warp_index() ? of_stretches[first_of_block + lane_index()] : least_counts{};
  least_counts of_blocks{};
#pragma unroll 4
  for (int stretch = thread_index(); stretch < first_of_block; stretch += kth_tuning::threads) {
    of_blocks = of_blocks + of_stretches[stretch];
  }
  const stretch_block block{shared_storage<stretch_block::storage>()};
  return block.scan(of_blocks, kth_tuning::threads, add).total + warp_group::scan(of_warp, warp_size, add).total;
}

template <class Keys, class Keep>
__global__ void __launch_bounds__(kth_tuning::threads, detail::resident_blocks_of<kth_tuning>())
    keep_least_kernel(Keys keys, const kth_search* search, const least_counts* of_stretches, unsigned k, Keep keep) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  const unsigned kept_ties = k - search->before;
  const unsigned my_lane = 1U << lane_index();
  least_counts earlier = detail::counts_before_my_stretch(of_stretches);
  detail::for_rows_of_stretch(keys.now(), *search, [&](unsigned i, const least_lanes& lanes) {
    const least_counts mine = earlier + lanes.among(my_lane - 1);
    if (((lanes.before_ties | (mine.ties < kept_ties ? lanes.ties : 0)) & my_lane) != 0) {
      keep(mine.before_ties + min_of(mine.ties, kept_ties), i);
    }
    earlier = earlier + lanes.among(whole_warp);
  });
}

// Calls keep(0, i), keep(1, j) and so on, for the k least of at most `most` keys. `search` must be zeros.
template <int BitCount, class Keys, class Keep>
void keep_least(gpu_call& call, const Keys& keys, index_t most, index_t k, kth_search* search, bool follows_kernel,
                Keep keep) {
  const index_t blocks = kth_tuning::blocks(call, most);
  const scratch<least_counts> counts(call, blocks * stretch_block::warps);
  detail::search_kth<BitCount>(call, keys, most, k, search, follows_kernel);
  detail::launch(call, count_least_kernel<Keys>, {blocks, kth_tuning::threads, 0, true}, keys, search, counts.data());
  detail::launch(call, keep_least_kernel<Keys, Keep>,
                 {blocks, kth_tuning::threads, sizeof(stretch_block::storage), true}, keys, search, counts.data(),
                 static_cast<unsigned>(k), keep);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
