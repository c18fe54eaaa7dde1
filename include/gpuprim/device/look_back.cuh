// How a tile of a single-pass scan learns the fold of all tiles before it.
//
// Each tile posts its own total at once, and replaces it with its inclusive prefix when it knows that. A warp reads a
// window of the mailboxes before its own, until it sees a prefix followed by nothing but totals:
//
//   ... prefix  none  prefix  total  total | this tile
//                     ^^^^^^^^^^^^^^^^^^^^
//
// It folds these strictly from left to right. Every prefix is then the same serial fold of the tiles' totals, wherever
// the search stopped, so floating-point results do not depend on timing.
#pragma once

#include <gpuprim/device/mailbox.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/support/standard_operators.cuh>

namespace gpuprim::detail {

template <class T, int WindowTiles>
struct look_back {
  using storage = raw_array<T, WindowTiles + 1>; // the window, then this tile's total

  storage& values;
  mailboxes<T> boxes;

  // One whole warp calls this, for any tile but the first, once lane 0 has posted `total`. The result is in lane 0.
  // If the scan `restarts` within this tile, what was posted is already the prefix.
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
      boxes.post(tile, mail::prefix, through);
    }
    return before;
  }

private:
  static constexpr int rows = WindowTiles / warp_size;
  static constexpr int not_ready = -1;

  // Copies the window to `values`, and gives the slot of the prefix to start from.
  [[nodiscard]] __device__ int read_window(int tile) const {
    raw_array<letter<T>, rows> letters;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      // Slots before the first tile repeat its mailbox, which only ever holds a prefix.
      letters[row] = boxes.peek(max_of(tile - WindowTiles + row * warp_size + lane_index(), 0));
    }
    int last_prefix = not_ready;
    int last_gap = not_ready;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      values[row * warp_size + lane_index()] = letters[row].value;
      last_prefix = last_slot_where(letters[row].kind == mail::prefix, row, last_prefix);
      last_gap = last_slot_where(letters[row].kind == mail::none, row, last_gap);
    }
    return last_prefix > last_gap ? last_prefix : not_ready;
  }

  __device__ static int last_slot_where(bool condition, int row, int otherwise) {
    const unsigned lanes = __ballot_sync(whole_warp, condition ? 1 : 0);
    return lanes == 0 ? otherwise : (row + 1) * warp_size - 1 - __clz(static_cast<int>(lanes));
  }
};

// The same for counts. They add up alike in any order, so lanes add them in parallel, and go further back rather than
// wait for a prefix. Whatever a tile does between its two calls shortens its wait.
template <int WindowTiles>
struct count_look_back {
  mailboxes<index_t> boxes;

  // One thread calls this.
  __device__ void post(int tile, int count) const {
    if (block_count() > 1) {
      boxes.post(tile, tile > 0 ? mail::total : mail::prefix, count);
    }
  }

  // Then its whole warp calls this. The result is in lane 0.
  [[nodiscard]] __device__ index_t count_before(int tile, int count) const {
    constexpr int rows = WindowTiles / warp_size;
    index_t sum = 0;
    for (int next = tile - 1; next >= 0;) { // each row goes back from `next`
      letter<index_t> letters[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        letters[row] = boxes.peek(max_of(next - row * warp_size - lane_index(), 0));
      }
#pragma unroll
      for (int row = 0; row < rows && next >= 0; ++row) {
        const unsigned prefixes = __ballot_sync(whole_warp, letters[row].kind == mail::prefix ? 1 : 0);
        const unsigned needed = prefixes ^ (prefixes - 1); // up to the first prefix, or all
        if ((__ballot_sync(whole_warp, letters[row].kind == mail::none ? 1 : 0) & needed) != 0) {
          back_off();
          break;
        }
        sum += (needed >> lane_index() & 1U) != 0 ? letters[row].value : 0;
        next = prefixes != 0 ? -1 : next - warp_size;
      }
    }
    sum = warp_group::reduce(sum, warp_size, plus{});
    if (lane_index() == 0 && tile > 0) {
      boxes.post(tile, mail::prefix, sum + count);
    }
    return sum;
  }
};

} // namespace gpuprim::detail
