// The second of the two parts that an algorithm gives the single-pass kernel: what becomes of a tile. An output has
//
//   element          the type in which the tile is staged
//   total            the type of the running total, with `op` and init(); or `absent` if it needs none
//   compacts         whether it writes one result for each flag, in order. The kernel puts their count in `count_out`
//   arrange(...)     if it compacts: work that needs nothing from earlier tiles, and so shortens the wait for them
//   write(...)       the rest
//
// The whole block calls both functions.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

// What a thread knows about its own tile, after the scan across the block. Totals restart at each flag.
template <class T>
struct within_tile {
  maybe<T> before; // the total of the earlier threads' elements
  T total;         // of all the tile's elements
  int flags_before;
  int flag_count;

  // The running total at this thread's first element, given the one at the tile's first.
  template <class Op>
  [[nodiscard]] __device__ maybe<T> running_from(maybe<T> carry, const Op& op) const {
    if (before.present) {
      carry.present &= flags_before == 0;
      carry.append(before.value, op);
    }
    return carry;
  }
};

// What look-back finds out about all earlier tiles.
template <class T>
struct before_tile {
  maybe<T> carry; // the running total at this tile's first element
  index_t flag_count;
};

// Writes a running total for every element, which restarts from `start` at each flag.
template <class In, class Out, class T, class Op>
struct scan_output {
  // Narrow elements stay narrow if the output has their type too. Otherwise they become totals on the way in.
  static constexpr bool stays_narrow =
      std::is_same_v<Out, value_t<In>*> && sizeof(value_t<In>) <= sizeof(T) && sizeof(T) <= sector_bytes;
  using element = std::conditional_t<stays_narrow, value_t<In>, T>;
  using total = T;
  static constexpr bool compacts = false;

  Out out;
  maybe<T> start;
  scan_kind kind;
  Op op;

  [[nodiscard]] __device__ const maybe<T>& init() const { return start; }

  template <class Tile>
  __device__ void write(const Tile& tile, typename Tile::flags heads, const within_tile<T>& own,
                        const before_tile<T>& earlier) const {
    maybe<T> running = own.running_from(earlier.carry, op);
    const auto scan_items = [&](auto has_init) {
      tile.rewrite([&](int item, const element& next) {
        if (Tile::is_set(heads, item)) {
          running = {start.value, has_init};
        }
        return detail::scan_step(running, detail::convert<T>(next), has_init ? kind : scan_kind::inclusive, op);
      });
    };
    if constexpr (Tile::has_many_flags) {
      detail::with_constant(start.present, scan_items);
    } else {
      scan_items(start.present);
    }
    tile.store_in_order(out);
  }
};

// Writes the flagged elements, next to each other, and the others to `rest` unless that is absent.
template <class In, class Out, class CountOut, class Rest = absent>
struct flagged_output {
  using element = value_t<In>;
  using total = absent;
  static constexpr bool compacts = true;
  static constexpr bool has_rest = !std::is_same_v<Rest, absent>;

  Out out;
  CountOut count_out;
  Rest rest = {};

  template <class Tile>
  __device__ static void arrange(const Tile& tile, typename Tile::flags kept, const within_tile<total>& own) {
    Tile::template compact<has_rest>(tile.elements, kept, own.flags_before, own.flag_count, tile.my_count());
  }

  template <class Tile>
  __device__ void write(const Tile& tile, typename Tile::flags /*kept*/, const within_tile<total>& own,
                        const before_tile<total>& earlier) const {
    Tile::store_compacted(out + earlier.flag_count, tile.elements, own.flag_count);
    if constexpr (has_rest) {
      Tile::store_compacted(rest + (tile.first - earlier.flag_count), tile.elements + own.flag_count,
                            tile.count - own.flag_count);
    }
  }
};

} // namespace gpuprim::detail
