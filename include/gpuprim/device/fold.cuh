// A warp or a block folding its share of the input, tile by tile. Every reduce but the naive one starts this way.
#pragma once

#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>

namespace gpuprim::detail {

template <class Shape, int Threads, class Source, class Op, bool InOrder = !Op::commutes>
struct fold_tiling {
  static constexpr int bytes_per_thread = 64; // four wide loads in flight
  static constexpr int element_bytes = size_of<typename Source::element_type>;
  static constexpr int total_bytes = size_of<typename Op::value_type>;
  // Large totals fill the registers, however small the elements.
  static constexpr int item_bytes = total_bytes > 2 * widest_access ? max_of(element_bytes, total_bytes)
                                                                    : element_bytes;
  static constexpr int items = Shape::items_or(elements_in(bytes_per_thread, item_bytes));
  // In order, a thread's items must be neighbours. Otherwise neighbouring threads read neighbouring words.
  static constexpr int run = InOrder ? items : common_factor(items, elements_in(widest_access, item_bytes));

  using layout = tile_layout<Threads, run, items / run>;

  // Every share has at least one tile.
  static int share_count(index_t size, int most) {
    return static_cast<int>(min_of<index_t>(divide_up(size, layout::size), most));
  }
};

// The ranks that hold an element of a tile that starts `remaining` elements before the end.
template <class Layout>
__device__ int ranks_in_use(index_t remaining) {
  return divide_up(static_cast<int>(min_of<index_t>(remaining, Layout::threads * Layout::run)), Layout::run);
}

struct index_range {
  index_t begin;
  index_t end;
};

// The share's elements when the tiles are dealt out in contiguous stretches.
template <class Layout>
__device__ index_range stretch_of(share part, index_t size) {
  const index_t tiles = divide_up(size, Layout::size);
  const auto start = [&](int index) { return tiles * index / part.count * Layout::size; };
  return {start(part.index), min_of(start(part.index + 1), size)};
}

// One thread's items of the tile that starts at index `first`, from left to right.
template <class Layout, class Source, class Items, class Count, class Op>
__device__ maybe<typename Op::value_type> fold_items(const Source& source, const Items& items, int rank, Count count,
                                                     const Op& op, index_t first = 0) {
  maybe<typename Op::value_type> total;
#pragma unroll
  for (int item = 0; item < Layout::items; ++item) {
    if (detail::within(Layout::position(rank, item), count)) {
      total.append(source.lift(items.get(item), first + Layout::position(rank, item)), op);
    }
  }
  return total;
}

template <class Layout, class Source, class Op>
__device__ maybe<typename Op::value_type> fold_tile(const Source& source, index_t first, index_t size, int rank,
                                                    const Op& op) {
  maybe<typename Op::value_type> total;
  detail::with_tile_count<Layout>(size - first, [&](auto count) {
    total = detail::fold_items<Layout>(
        source, detail::load_tile<Layout, reading::once>(source.elements + first, rank, count), rank, count, op, first);
  });
  return total;
}

// Keeps the order of the operands, at the price of a reduce across the group for each tile. The result is in rank 0.
template <class Shape, class Group, class Source, class Op>
__device__ typename Op::value_type fold_share_in_order(const Group& group, const Source& source, index_t size,
                                                       share part, const Op& op) {
  using layout = typename fold_tiling<Shape, Group::size, Source, Op, true>::layout;
  const index_range stretch = detail::stretch_of<layout>(part, size);
  maybe<typename Op::value_type> total;
  for (index_t first = stretch.begin; first < stretch.end; first += layout::size) {
    const auto mine = detail::fold_tile<layout>(source, first, size, group.rank(), op);
    const auto tile_total = group.reduce(mine.value, detail::ranks_in_use<layout>(size - first), op);
    if (group.rank() == 0) {
      total.append(tile_total, op);
    }
  }
  return total.value;
}

// The result is in rank 0.
template <class Shape, class Group, class Source, class Op>
__device__ typename Op::value_type fold_share(const Group& group, const Source& source, index_t size, share part,
                                              const Op& op) {
  if constexpr (Op::commutes) {
    // Tiles are dealt out in turn, and threads meet only once, at the end.
    using layout = typename fold_tiling<Shape, Group::size, Source, Op>::layout;
    const index_t start = index_t{part.index} * layout::size;
    maybe<typename Op::value_type> mine;
    for (index_t first = start; first < size; first += index_t{part.count} * layout::size) {
      mine.append(detail::fold_tile<layout>(source, first, size, group.rank(), op), op);
    }
    return group.reduce(mine.value, detail::ranks_in_use<layout>(size - start), op);
  } else {
    return detail::fold_share_in_order<Shape>(group, source, size, part, op);
  }
}

} // namespace gpuprim::detail
