// A few neighbouring warps reducing one long segment. Each folds its share as in the plain reduce.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp_share.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class T, class In, class Op>
struct segment_warps {
  using share_type = warp_share<block_config<>, source<T, In>, Op>;
  static constexpr int tile_size = share_type::tile_size;
  static constexpr int most_bits = 3;
  static constexpr int warps = 1 << most_bits; // of a block
  static constexpr int threads = warps * warp_size;
  using storage = raw_array<T, warps>;

  int bits;          // a block gives the segment 2^bits warps
  share block{0, 1}; // among those that the segment has

  // A short segment leaves the last warps and blocks idle.
  [[nodiscard]] __device__ int busy_warps(index_t length) const {
    return static_cast<int>(min_of<index_t>(divide_up(length, tile_size), block.count << bits));
  }

  // The whole block calls this, which includes a barrier unless `bits` is 0. Of a segment's threads the first gets
  // their total, if they have any elements.
  __device__ maybe<T> reduce(In segment, index_t length, const Op& op, storage& warp_totals) const {
    const int rank = warp_index() & ((1 << bits) - 1);
    const share part{(block.index << bits) + rank, busy_warps(length)};
    const source<T, In> elements{segment, {}};
    const share_type mine(elements, length, op, nullptr);
    T total = part.index < part.count ? mine.fold(mine.stretch_of(part)) : blank<T>();
    if (bits > 0) {
      if (lane_index() == 0) {
        warp_totals[warp_index()] = total;
      }
      __syncthreads();
    }
    const bool is_first = lane_index() == 0 && rank == 0 && part.index < part.count;
#pragma unroll 1
    for (int next = 1; is_first && next < min_of(part.count - part.index, 1 << bits); ++next) {
      total = op(total, warp_totals[warp_index() + next]);
    }
    return {total, is_first};
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
