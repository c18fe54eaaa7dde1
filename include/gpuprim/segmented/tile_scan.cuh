// The steps of a segmented scan within one tile, which the tuned kernels for segments and keys share.
#pragma once

#include <gpuprim/device/flagged_tile.cuh>
#include <gpuprim/device/look_back.cuh>
#include <gpuprim/scan/step.cuh>
#include <gpuprim/segmented/total.cuh>

namespace gpuprim::detail {

// Beyond this, too few accumulators or keys fit in a tile, and a byte of scratch for each is less than 1% anyway.
inline constexpr int largest_tiled_bytes = 128;

template <class Tile, class T, class Op>
struct tile_scan {
  using total = segment_total<T, int>;
  using block = shuffle_block<total, Tile::threads>;
  using predecessors = look_back<T, (sizeof(T) > sector_bytes ? warp_size : Tile::tuning::window)>;

  struct storage {
    arrival_barrier arrival;
    typename block::storage warp_totals;
    typename predecessors::storage window;
    raw_array<maybe<T>, 1> carry;
  };

  storage& shared;
  T* values;
  int count;
  typename Tile::flags heads;
  const maybe<T>& init;
  const Op& op;

  // The whole block: what lies before each thread within the tile, and the tile's total.
  [[nodiscard]] __device__ group_prefix<total> fold() const {
    maybe<T> running;
    Tile::read(values, count, [&](int item, const T& element) { step(running, item, element, scan_kind::inclusive); });
    return block{shared.warp_totals}.scan(total{running.value, Tile::count_of(heads)}, divide_up(count, Tile::items),
                                          restart_at_heads<const Op&>{op});
  }

  // The first thread. What follows a head needs nothing from earlier tiles, so it is a prefix already.
  __device__ static void post(int tile, const total& own, const mailboxes<T>& boxes) {
    if (block_count() > 1) {
      boxes.post(tile, is_prefix(tile, own) ? mail::prefix : mail::total, own.value);
    }
  }

  // Then the first warp: the fold so far of the segment that the tile before ends with.
  __device__ void find_carry(int tile, const total& own, const mailboxes<T>& boxes, bool is_wanted) const {
    maybe<T> carry;
    if (is_wanted) {
      carry = {predecessors{shared.window, boxes}.prefix_before(tile, own.value, op, is_prefix(tile, own)), true};
    }
    if (lane_index() == 0) {
      shared.carry[0] = carry;
    }
  }

  __device__ static bool is_prefix(int tile, const total& own) { return own.heads > 0 || tile == 0; }

  // The fold so far at this thread's first element.
  [[nodiscard]] __device__ maybe<T> start_from(maybe<T> carry, const maybe<total>& before) const {
    if (before.present && Tile::my_count(count) > 0) {
      carry.present &= before.value.heads == 0;
      carry.append(before.value.value, op);
    }
    return carry;
  }

  // Replaces this thread's elements with their outputs.
  __device__ void scan(maybe<T> running, scan_kind kind) const {
    Tile::rewrite(values, count, [&](int item, const T& element) { return step(running, item, element, kind); });
  }

  __device__ T step(maybe<T>& running, int item, const T& element, scan_kind kind) const {
    if (Tile::is_set(heads, item)) {
      running = init;
    }
    return detail::scan_step(running, element, kind, op);
  }
};

} // namespace gpuprim::detail
