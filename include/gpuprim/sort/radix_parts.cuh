// What a radix sort works on: all of the keys, or those of their segments that are long. The same kernels sort all such
// parts at once, and a pass takes their tiles one after another:
//
//   segments   |a|b             |c |d|e           |
//   parts        [ 0            ]    [ 1          ]
//   tiles        [ 0  ][ 1  ][2 ]    [ 3  ][ 4  ][5]
//
// Both kinds have now(), which a kernel calls first. A pass then uses tile_count() and tile_at(), and the other kernels
// for_my_stretches().
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/sort/intervals.cuh>

namespace gpuprim::detail {

struct part_tile {
  alignas(16) index_t first; // so that one load gets all
  int count;
  int opened_part; // negative unless the tile is its first
};

// Some of one part's elements, and this block's share of those.
struct part_stretch {
  int part;
  interval whole;
  interval elements;
  share block;
};

template <int TileSize>
struct single_part {
  static constexpr int tile_size = TileSize;

  device_size limit;
  index_t size = 0;

  [[nodiscard]] __device__ single_part now() const { return {limit, limit.now()}; }
  [[nodiscard]] __device__ index_t tile_count() const { return divide_up(size, tile_size); }

  [[nodiscard]] __device__ part_tile tile_at(index_t number) const {
    const index_t first = number * tile_size;
    return {first, static_cast<int>(min_of<index_t>(size - first, tile_size)), number == 0 ? 0 : -1};
  }

  __device__ static void plan_tiles() {}

  template <class Visit>
  __device__ void for_my_stretches(Visit visit) const {
    if (const interval all{0, size}; size > 0) {
      visit(part_stretch{0, all, all, {block_index(), block_count()}});
    }
  }
};

template <int TileSize>
struct listed_parts {
  static constexpr int tile_size = TileSize;

  struct entry {
    interval elements;
    index_t first_tile;
  };

  // The numbers of parts and of tiles, in the high and the low half. One atomic then keeps both in the same order.
  unsigned long long* totals; // starts as zero
  entry* entries;
  part_tile* tiles;
  unsigned long long listed = 0;

  __device__ void add(const interval& elements) const {
    const unsigned long long before = atomicAdd(totals, (1ULL << 32U) + divide_up(elements.length(), tile_size));
    entries[before >> 32U] = {elements, static_cast<unsigned>(before)};
  }

  [[nodiscard]] __device__ listed_parts now() const { return {totals, entries, tiles, *totals}; }
  [[nodiscard]] __device__ index_t tile_count() const { return static_cast<unsigned>(listed); }
  [[nodiscard]] __device__ part_tile tile_at(index_t number) const { return tiles[number]; }

  // All threads of one kernel call this, after which later kernels may call tile_at().
  __device__ void plan_tiles() const {
    for (index_t number = grid_rank(); number < tile_count(); number += grid_size()) {
      const int part = part_of(number);
      const interval mine = elements_of(part, number, number + 1);
      tiles[number] = {mine.begin, static_cast<int>(mine.length()), number == entries[part].first_tile ? part : -1};
    }
  }

  // A block gets neighbouring tiles, which lie in as few parts as can be.
  template <class Visit>
  __device__ void for_my_stretches(Visit visit) const {
    index_t next = tile_count() * block_index() / block_count();
    const index_t end = tile_count() * (block_index() + 1) / block_count();
    for (int part = next < end ? part_of(next) : 0; next < end; ++part) {
      const interval mine = elements_of(part, next, end);
      visit(part_stretch{part, entries[part].elements, mine, {0, 1}});
      next += divide_up(mine.length(), tile_size);
    }
  }

private:
  [[nodiscard]] __device__ int part_of(index_t tile) const {
    int low = 0;
    for (auto high = static_cast<int>(listed >> 32U); high - low > 1;) {
      const int middle = low + (high - low) / 2;
      (entries[middle].first_tile <= tile ? low : high) = middle;
    }
    return low;
  }

  // Those that a part has in the tiles from `first` up to `end`.
  [[nodiscard]] __device__ interval elements_of(int part, index_t first, index_t end) const {
    const auto [elements, first_tile] = entries[part];
    return {elements.begin + (first - first_tile) * tile_size,
            min_of(elements.begin + (end - first_tile) * tile_size, elements.end)};
  }
};

// Lists the segments of at least `shortest` elements. It looks at one element in every `step`, which misses none.
template <int TileSize, class Bounds>
struct list_long_segments {
  listed_parts<TileSize> parts;
  Bounds segments;
  index_t step;
  index_t shortest;

  __device__ void operator()(index_t look) const {
    const index_t position = look * step;
    const interval found = detail::interval_around(segments.now(), position); // no two overlap, even with bad offsets
    const bool is_first_look = found.begin <= position && position < min_of(found.end, found.begin + step);
    if (is_first_look && found.length() >= shortest) {
      parts.add(found);
    }
  }
};

} // namespace gpuprim::detail
