// The tiles of the tuned merge sort. A tile is either a group of whole segments, or a piece of one that is longer than
// a tile. Only pieces take part in the merge passes.
//
//   segments   |a|b  |c |d                        |e  |
//   tiles      [ group  ][ piece  ][ piece  ][ p. ][g.]
//
// Each kind of tiling has now(), which a kernel calls first, and then count(), at(i), and the same two for the pieces.
// Those of equal segments are worked out, and those of offsets are first put in a list.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/sort/intervals.cuh>

namespace gpuprim::detail {

struct sort_tile {
  index_t first;
  int count;            // may be zero
  interval segment;     // of a piece; a group counts as one
  index_t first_number; // of a group's segments; negative for a tile that lies in one
};

template <int TileSize>
__host__ __device__ int merge_passes_for(index_t length) {
  return detail::log2_rounded_up(divide_up(length, TileSize));
}

template <int TileSize>
__device__ sort_tile piece_of(const interval& segment, index_t piece) {
  const index_t first = segment.begin + piece * TileSize;
  return {first, static_cast<int>(max_of<index_t>(min_of<index_t>(segment.end - first, TileSize), 0)), segment, -1};
}

template <int TileSize>
struct whole_tiles {
  static constexpr bool has_groups = false;

  whole_range segments;

  [[nodiscard]] __device__ whole_tiles now() const { return {segments.now()}; }
  [[nodiscard]] __host__ __device__ index_t count() const { return divide_up(segments.size, TileSize); }
  [[nodiscard]] __device__ sort_tile at(index_t tile) const {
    return detail::piece_of<TileSize>({0, segments.size}, tile);
  }

  [[nodiscard]] __host__ __device__ index_t piece_count(int pass) const {
    return index_t{TileSize} << pass < segments.size ? count() : 0;
  }
  [[nodiscard]] __device__ sort_tile piece_at(index_t piece) const { return at(piece); }
};

template <int TileSize>
struct equal_tiles {
  static constexpr bool has_groups = true;

  equal_bounds segments;
  index_t in_a_group;   // segments, or zero if they are longer than a tile
  index_t in_a_segment; // pieces

  static equal_tiles of(const equal_bounds& segments) {
    return {segments, TileSize / segments.length, divide_up(segments.length, TileSize)};
  }

  [[nodiscard]] __device__ equal_tiles now() const { return {segments.now(), in_a_group, in_a_segment}; }

  [[nodiscard]] __host__ __device__ index_t count() const {
    return in_a_group > 0 ? divide_up(segments.count, in_a_group) : piece_count(0);
  }

  [[nodiscard]] __device__ sort_tile at(index_t tile) const {
    if (in_a_group == 0) {
      return piece_at(tile);
    }
    const interval group = detail::interval_between(segments, tile * in_a_group, (tile + 1) * in_a_group);
    return {group.begin, static_cast<int>(group.length()), group, in_a_group > 1 ? tile * in_a_group : -1};
  }

  [[nodiscard]] __host__ __device__ index_t piece_count(int /*pass*/) const { return segments.count * in_a_segment; }

  [[nodiscard]] __device__ sort_tile piece_at(index_t piece) const {
    return detail::piece_of<TileSize>(detail::interval_of(segments, piece / in_a_segment), piece % in_a_segment);
  }
};

// Pieces fill it from the front, and groups from the back. They never meet.
template <int TileSize>
struct tile_list {
  struct totals {
    index_t pieces;
    index_t groups;
    index_t longest;
  };
  struct entry {
    interval segment;
    index_t number; // of a piece in its segment, or of a group's first segment
  };

  totals* listed; // starts as zeros
  entry* entries;
  index_t capacity;

  __device__ void add_pieces(const interval& segment, index_t first, index_t count) const {
    const index_t place = detail::hardware_atomic<operation::plus>(&listed->pieces, count);
    detail::hardware_atomic<operation::maximum>(&listed->longest, segment.length());
    for (index_t i = 0; i < count; ++i) {
      entries[place + i] = {segment, first + i};
    }
  }

  __device__ void add_group(const interval& group, index_t first_number) const {
    if (group.length() > 0) {
      entries[capacity - 1 - detail::hardware_atomic<operation::plus>(&listed->groups, index_t{1})] = {group,
                                                                                                       first_number};
    }
  }
};

// Bounds is whole_range for a list in which each tile lies in one segment. With no list, all segments are one group.
template <int TileSize, class Bounds>
struct listed_tiles {
  static constexpr bool has_groups = !std::is_same_v<Bounds, whole_range>;

  tile_list<TileSize> list;
  Bounds segments;
  typename tile_list<TileSize>::totals listed = {};

  [[nodiscard]] __device__ listed_tiles now() const {
    return {list, segments.now(), list.listed != nullptr ? *list.listed : decltype(listed){0, 1, 0}};
  }
  [[nodiscard]] __device__ index_t count() const { return listed.pieces + listed.groups; }

  [[nodiscard]] __device__ sort_tile at(index_t tile) const {
    if (tile < listed.pieces) {
      return piece_at(tile);
    }
    using entry = typename tile_list<TileSize>::entry;
    const entry group = list.listed != nullptr ? list.entries[list.capacity - 1 - (tile - listed.pieces)]
                                               : entry{detail::interval_between(segments, 0, segments.count), 0};
    return {group.segment.begin, static_cast<int>(group.segment.length()), group.segment, group.number};
  }

  [[nodiscard]] __device__ index_t piece_count(int pass) const {
    return index_t{TileSize} << pass < listed.longest ? listed.pieces : 0;
  }

  [[nodiscard]] __device__ sort_tile piece_at(index_t piece) const {
    return detail::piece_of<TileSize>(list.entries[piece].segment, list.entries[piece].number);
  }
};

// One thread lists the tiles that start in a window of the range. A window is a little shorter than a tile, so that a
// short segment across its end still fits in the group.
template <int TileSize, class Bounds>
struct list_window {
  static constexpr int length = TileSize - TileSize / 16;
  static constexpr int most_tiles = 3; // a piece of an earlier segment, a group, and the start of the last segment

  tile_list<TileSize> list;
  Bounds segments;
  index_t longest; // longer segments are left out

  __device__ void operator()(index_t window) const {
    const Bounds now = segments.now();
    const interval all = detail::interval_between(now, 0, now.count);
    const interval mine = interval{window * length, (window + 1) * length}.within(all);
    if (mine.length() <= 0) {
      return;
    }
    // Windows agree on these even with bad offsets. A merge would otherwise read pieces that no tile has written.
    const found_segment found = detail::segment_around(now, mine.begin);
    const interval first = found.elements.within(all);
    const interval last = mine.end <= first.end ? first : detail::interval_around(now, mine.end - 1).within(all);

    index_t begin = mine.begin; // of the first segment that starts here
    if (first.begin < mine.begin) {
      const index_t piece = divide_up(mine.begin - first.begin, TileSize);
      if (first.begin + piece * TileSize < min_of(mine.end, first.end)) {
        add_piece(first, piece);
      }
      begin = max_of(begin, first.end);
    }
    if (last.begin < begin) {
      return;
    }
    const bool last_fits = last.end - begin <= TileSize;
    list.add_group({begin, last_fits ? last.end : min_of(last.begin, mine.end)}, found.number);
    if (last.length() > TileSize) {
      add_piece(last, 0);
    } else if (!last_fits) {
      list.add_group(last, -1);
    }
  }

private:
  __device__ void add_piece(const interval& segment, index_t piece) const {
    if (segment.length() <= longest) {
      list.add_pieces(segment, piece, 1);
    }
  }
};

} // namespace gpuprim::detail
