// Decoupled look-back (Merrill and Garland): how a tile learns the total of all tiles before it.
//
// Each tile publishes its own total, its aggregate, as soon as it has it. It replaces that with its inclusive prefix
// once it knows what came before. To find out, one warp reads a window of the statuses before its own, until it sees a
// prefix followed by nothing but aggregates:
//
//   ... prefix  not ready  prefix  aggregate  aggregate | this tile
//                          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^
//
// It folds these strictly from left to right. Every prefix is then the same serial fold of the tiles' aggregates,
// wherever the search stopped, so floating-point results do not depend on timing.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

template <class T, int WindowTiles>
struct look_back {
  using storage = raw_array<T, WindowTiles + 1>; // the window, then this tile's total

  storage& values;
  tile_status_array<T> statuses;

  // One whole warp calls this, for any tile but the first, once `total` is published. The result is in lane 0.
  // If the scan `restarts` within this tile, what was published is already the prefix.
  template <class Op>
  __device__ T prefix_before(int tile, const T& total, const Op& op, bool restarts = false) const {
    if (lane_index() == 0) {
      values[WindowTiles] = total;
    }
    int start = read_window(tile);
    while (start == not_ready) {
      back_off();
      start = read_window(tile);
    }
    __syncwarp(); // lane 0 reads what the others put in `values`

    T before = total;
    if (lane_index() == 0) {
      // This tile's total goes through the same instructions here as in the tiles after it. A user's operator is not
      // unrolled, since its copies might fuse multiply-adds differently.
      [[maybe_unused]] constexpr int unrolled = Op::kind == operation::unknown ? 1 : 8;
      T through = values[start];
#pragma unroll unrolled
      for (int slot = start + 1; slot <= (restarts ? WindowTiles - 1 : WindowTiles); ++slot) {
        before = through;
        through = op(through, values[slot]);
      }
      if (restarts) {
        return through;
      }
      statuses.publish(tile, tile_state::prefix, through);
    }
    return before;
  }

private:
  static constexpr int rows = WindowTiles / warp_size;
  static constexpr int not_ready = -1;

  // Copies the window to `values`, and gives the slot of the prefix to start from.
  [[nodiscard]] __device__ int read_window(int tile) const {
    raw_array<tile_status<T>, rows> seen;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      // Slots before the first tile repeat its status, which only ever holds a prefix.
      seen[row] = statuses.read(max_of(tile - WindowTiles + row * warp_size + lane_index(), 0));
    }
    int last_prefix = not_ready;
    int last_gap = not_ready;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      values[row * warp_size + lane_index()] = seen[row].value;
      last_prefix = last_slot_where(seen[row].state == tile_state::prefix, row, last_prefix);
      last_gap = last_slot_where(seen[row].state == tile_state::not_ready, row, last_gap);
    }
    return last_prefix > last_gap ? last_prefix : not_ready;
  }

  __device__ static int last_slot_where(bool condition, int row, int otherwise) {
    const unsigned lanes = __ballot_sync(whole_warp, condition ? 1 : 0);
    return lanes == 0 ? otherwise : (row + 1) * warp_size - 1 - __clz(static_cast<int>(lanes));
  }
};

// The same for counts. Integers add up alike in any order, so the lanes add them in parallel, and look further back
// rather than wait for a prefix to appear in the window.
template <int WindowTiles>
struct count_look_back {
  tile_status_array<index_t> statuses;

  // One whole warp calls this, for any tile but the first, once `count` is published. The result is in lane 0.
  [[nodiscard]] __device__ index_t count_before(int tile, int count) const {
    constexpr int rows = WindowTiles / warp_size;
    index_t sum = 0;
    for (int next = tile - 1; next >= 0;) { // each row goes back from `next`
      tile_status<index_t> seen[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        seen[row] = statuses.read(max_of(next - row * warp_size - lane_index(), 0));
      }
#pragma unroll
      for (int row = 0; row < rows && next >= 0; ++row) {
        const unsigned prefixes = __ballot_sync(whole_warp, seen[row].state == tile_state::prefix ? 1 : 0);
        const unsigned needed = prefixes ^ (prefixes - 1); // up to the first prefix, or all
        if ((__ballot_sync(whole_warp, seen[row].state == tile_state::not_ready ? 1 : 0) & needed) != 0) {
          back_off();
          break;
        }
        sum += (needed >> lane_index() & 1U) != 0 ? seen[row].value : 0;
        next = prefixes != 0 ? -1 : next - warp_size;
      }
    }
    sum = warp_group::reduce(sum, warp_size, plus{});
    if (lane_index() == 0) {
      statuses.publish(tile, tile_state::prefix, sum + count);
    }
    return sum;
  }
};

} // namespace gpuprim::detail
