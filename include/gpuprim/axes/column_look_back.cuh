// How the tiles of a scan along an axis learn the totals before them, for several lines at once.
//
// The statuses form a tree. Each tile publishes its own total. The last tile of each group of neighbours also publishes
// the group's, the last of each group of groups that one's, and so on. With groups of three, tile 7 reads
//
//   tiles    0 1 2 | 3 4 5 | 6 7       two groups, and tile 6
//   groups     *       *     *
//
// So no wait is longer than the tree is high, however few the lines are, and totals always meet in the same groups.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/single_pass/tile_status.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A thread's part of one line of a tile, and the block's memory for a total of each.
template <class T>
struct tile_parts {
  T* totals; // [part][line]
  T* spare;  // for the next step to write to
  int tile_lines;
  int parts;
  int line;
  int part;
  bool has_line;

  [[nodiscard]] __device__ const T& up_to(int last_part) const { return totals[last_part * tile_lines + line]; }

  // The whole block calls this. Afterwards up_to(p) is the total of the first p + 1 parts, for p below `count`.
  template <class Op>
  __device__ void scan(T mine, int count, const Op& op) {
    const bool takes_part = has_line && part < count;
#pragma unroll 1
    for (int distance = 1;; distance *= 2) {
      T* const written = spare;
      spare = totals;
      totals = written;
      if (takes_part) {
        totals[thread_index()] = mine;
      }
      __syncthreads();
      if (distance >= count) {
        return;
      }
      if (takes_part && part >= distance) {
        mine = op(up_to(part - distance), mine);
      }
    }
  }
};

template <class T>
struct column_look_back {
  using status_array = tile_status_array<T, 1>; // a row of them is read together, so they need no sectors of their own

  status_array statuses; // [level][tile or group][line]
  int group;
  int tiles; // of a line
  int line_count;

  static int group_for(int parts) { return parts * status_array::collected_at_once; }

  static index_t bytes_for(index_t tiles, int group, index_t line_count) {
    index_t rows = 0;
    for (; tiles > 1; tiles = divide_up(tiles, group)) {
      rows += tiles;
    }
    return rows * line_count * status_array::bytes_each;
  }

  // The whole block calls this with the total of its tile in this thread's line, and gets that of the earlier tiles.
  template <class Op>
  __device__ maybe<T> total_before(int tile, int line, T own, tile_parts<T>& mine, const Op& op) const {
    constexpr int each = status_array::collected_at_once;
    maybe<T> before;
    bool ends_group = true;
#pragma unroll 1
    for (int level_start = 0, count = tiles; count > 1; level_start += count, count = divide_up(count, group)) {
      if (ends_group && mine.has_line && mine.part == 0) {
        statuses.publish((level_start + tile) * line_count + line, tile_state::aggregate, own);
      }
      const int earlier = tile % group;
      if (earlier > 0) {
        const int first = level_start + tile - earlier + mine.part * each;
        const int wanted = mine.has_line ? min_of(earlier - mine.part * each, int{each}) : 0;
        const int busy_parts = divide_up(earlier, each);
        mine.scan(statuses.wait_and_fold(wanted > 0 ? first * line_count + line : 0, wanted, op, line_count).value,
                  busy_parts, op);
        if (mine.has_line) {
          const T of_group = mine.up_to(busy_parts - 1);
          before = {before.present ? op(of_group, before.value) : of_group, true};
          if (ends_group) {
            own = op(of_group, own);
          }
        }
      }
      ends_group &= earlier == group - 1;
      tile /= group;
    }
    return before;
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
