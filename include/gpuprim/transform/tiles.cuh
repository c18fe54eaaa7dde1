// The kernel of the tiled transform strategies. They differ only in their Mover: how a tile gets from memory into each
// thread's registers, and back.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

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

// An operator that reads its own elements, at the index that it is given.
template <class Function, class In1, class In2>
struct applied_at {
  Function function;
  In1 first;
  In2 second;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Index>
  __host__ __device__ auto operator()(Index i) const {
    if constexpr (std::is_same_v<In2, absent>) {
      return function.at(i, first);
    } else {
      return function.at(i, first, second);
    }
  }
};

template <class Op>
inline constexpr bool reads_own_elements_v = false;
template <class Function, class In1, class In2>
inline constexpr bool reads_own_elements_v<applied_at<Function, In1, In2>> = true;

// If the operator reads memory itself, all its results are computed before any is stored, so that those reads are in
// flight together.
template <class Mover, bool Reads, class Out, class Count, class Make>
__device__ void store_results(Out tile, Count count, Make make) {
  if constexpr (Reads) {
    using layout = typename Mover::layout;
    using made = carried_t<false, decltype(make(0))>;
    packed<made, layout::items> results;
#pragma unroll
    for (int item = 0; item < layout::items; ++item) {
      if (detail::within(layout::position(thread_index() % layout::threads, item), count)) {
        results.set(item, detail::convert<made>(make(item)));
      }
    }
    Mover::store(tile, count, [&](int item) { return results.get(item); });
  } else {
    Mover::store(tile, count, make);
  }
}

// Every load comes before every store, and a thread stores where it loaded, so the output may be an input.
// The first tile is `shortfall` elements short, which lets all the others start on a cache line.
template <class Mover, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Mover::threads)
    transform_tiles_kernel(index_t size, int shortfall, Out out, Op op, Ins... ins) {
  using layout = typename Mover::layout;
  const index_t tile = Mover::threads == layout::threads ? block_index() : grid_rank() / layout::threads;
  const index_t first = max_of<index_t>(tile * layout::size - shortfall, 0);
  const index_t end = min_of((tile + 1) * layout::size - shortfall, size);
  if (first < end) {
    detail::with_tile_count<layout>(end - first, [&](auto count) {
      const auto store_results = [&](const auto&... items) {
        detail::store_results<Mover, reads_own_elements_v<Op>>(out + first, count,
                                                               [&](int item) { return op(items.get(item)...); });
      };
      store_results(Mover::load(ins + first, count)...);
    });
  }
}

template <class Mover, class Out, class Op, class... Ins>
void transform_tiles(gpu_call& call, index_t size, int shortfall, Out out, Op op, Ins... ins) {
  const grid launched{divide_up(size + shortfall, Mover::threads * Mover::layout::items), Mover::threads,
                      Mover::shared_bytes};
  detail::launch(call, transform_tiles_kernel<Mover, Out, Op, Ins...>, launched, size, shortfall, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
