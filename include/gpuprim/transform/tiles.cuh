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
template <class Mover, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Mover::threads) transform_tiles_kernel(index_t size, Out out, Op op, Ins... ins) {
  using layout = typename Mover::layout;
  const index_t first = grid_rank() / layout::threads * layout::size;
  if (first < size) {
    with_tile_count<layout>(size - first, [&](auto count) {
      const auto store_results = [&](const auto&... items) {
        Mover::store(out + first, count, [&](int item) { return apply_to_copies(op, items.get(item)...); });
      };
      store_results(Mover::load(ins + first, count)...);
    });
  }
}

template <class Mover, class Out, class Op, class... Ins>
void transform_tiles(gpu_call& call, index_t size, Out out, Op op, Ins... ins) {
  const grid shape{divide_up(size, Mover::threads * Mover::layout::items), Mover::threads, Mover::shared_bytes};
  launch(call, transform_tiles_kernel<Mover, Out, Op, Ins...>, shape, size, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
