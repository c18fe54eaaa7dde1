// The kernel of the tiled transform strategies. They differ only in their Mover: how a tile gets from memory into each
// thread's registers, and back.
#pragma once

#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// An output that names no value type counts as one byte.
template <class Iterator>
inline constexpr int element_bytes_v =
    size_of<std::conditional_t<std::is_void_v<value_t<Iterator>>, char, value_t<Iterator>>>;

template <class... Iterators>
constexpr int largest_element_bytes() {
  int largest = 1;
  ((largest = max_of(largest, element_bytes_v<Iterators>)), ...);
  return largest;
}

// Operators get copies that they may change, so one that takes T& compiles, as in Thrust.
template <class Op, class... Elements>
__device__ auto apply_to_copies(Op& op, Elements... elements) {
  return op(elements...);
}

// Every load comes before every store, and a thread stores where it loaded, so the output may be an input.
// The first tile is `shortfall` elements short, which moves the boundaries of all the others.
template <class Mover, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Mover::threads)
    transform_tiles_kernel(index_t size, int shortfall, Out out, Op op, Ins... ins) {
  using layout = typename Mover::layout;
  const index_t tile = Mover::threads == layout::threads ? block_index() : grid_rank() / layout::threads;
  const index_t first = max_of<index_t>(tile * layout::size - shortfall, 0);
  const index_t end = min_of((tile + 1) * layout::size - shortfall, size);
  if (first < end) {
    with_tile_count<layout>(end - first, [&](auto count) {
      const auto store_results = [&](const auto&... items) {
        Mover::store(out + first, count, [&](int item) { return apply_to_copies(op, items.get(item)...); });
      };
      store_results(Mover::load(ins + first, count)...);
    });
  }
}

template <class Mover, class Out, class Op, class... Ins>
void transform_tiles(gpu_call& call, index_t size, int shortfall, Out out, Op op, Ins... ins) {
  const grid shape{divide_up(size + shortfall, Mover::threads * Mover::layout::items), Mover::threads,
                   Mover::shared_bytes};
  launch(call, transform_tiles_kernel<Mover, Out, Op, Ins...>, shape, size, shortfall, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
