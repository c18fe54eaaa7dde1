// The kernel of the tiled transform strategies. They differ only in their Mover: how a tile gets from memory into each
// thread's registers, and back.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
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

template <class Iterator>
inline constexpr bool is_odd_struct_v = std::is_pointer_v<Iterator> && widest_access % element_bytes_v<Iterator> != 0;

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
template <class Mover, bool IsKnown, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Mover::threads)
    transform_tiles_kernel(device_size given, int shortfall, Out out, Op op, Ins... ins) {
  const device_size size = IsKnown ? device_size(given.most()) : given;
  using layout = typename Mover::layout;
  index_t tile = Mover::threads == layout::threads ? block_index() : grid_rank() / layout::threads;
  const auto first = [&] { return max_of<index_t>(tile * layout::size - shortfall, 0); };
  const auto length = [&] { return size.clamp(min_of((tile + 1) * layout::size - shortfall, size.most())) - first(); };
  const auto transform_tile = [&](auto elements) {
    const auto store_results = [&](const auto&... items) {
      detail::store_results<Mover, reads_own_elements_v<Op>>(out + first(), elements,
                                                             [&](int item) { return op(items.get(item)...); });
    };
    store_results(Mover::load(ins + first(), elements)...);
  };
  // If the host did not know the size, the grid may be smaller than the input. The tiles after the first then go round.
  index_t count = length();
#pragma unroll 1
  for (; count >= layout::size; count = length()) {
    transform_tile(whole_tile{});
    if (size.is_known() || tile == 0) {
      return;
    }
    tile += index_t{block_count()} * (Mover::threads / layout::threads) - 1;
    if constexpr (Mover::shared_bytes > 0) {
      __syncthreads(); // the staged results have been stored
    }
  }
  if (count > 0) {
    transform_tile(static_cast<int>(count));
  }
}

template <class Mover, class Out, class Op, class... Ins>
void transform_tiles(gpu_call& call, const device_size& size, int shortfall, Out out, Op op, Ins... ins) {
  // That loop costs a kernel for structs so many registers that known sizes get a copy without it.
  constexpr bool has_two_kernels = (is_odd_struct_v<Out> || ... || is_odd_struct_v<Ins>);
  const index_t blocks = divide_up(size.most() + shortfall, Mover::threads * Mover::layout::items);
  const grid launched{size.is_known() ? blocks : min_of(blocks + 1, most_blocks_for_unknown_size), Mover::threads,
                      Mover::shared_bytes};
  detail::launch(call,
                 size.is_known() ? transform_tiles_kernel<Mover, has_two_kernels, Out, Op, Ins...>
                                 : transform_tiles_kernel<Mover, false, Out, Op, Ins...>,
                 launched, size, shortfall, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
