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
template <class... Iterators>
inline constexpr bool has_odd_struct_v = (is_odd_struct_v<Iterators> || ...);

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

// A barrier that a thread reaches only once these items are there. The first-level cache joins stores to a sector if
// they come close together, and L2 then has far fewer to take.
template <class... Items>
__device__ void meet_when_loaded(const Items&... items) {
  __syncthreads_count(((items.words[sizeof items.words / sizeof *items.words - 1] != 0) | ...));
}

// Every load comes before every store, and a thread stores where it loaded, so the output may be an input.
template <class Mover, bool StoresTogether = false, class Count, class Out, class Op, class... Ins>
__device__ void transform_tile(index_t first, Count count, Out& out, Op& op, Ins&... ins) {
  const auto store_results = [&](const auto&... items) {
    if constexpr (StoresTogether) {
      detail::meet_when_loaded(items...);
    }
    detail::store_results<Mover, reads_own_elements_v<Op>>(out + first, count,
                                                           [&](int item) { return op(items.get(item)...); });
  };
  store_results(Mover::load(ins + first, count)...);
}

template <class Mover, bool IsKnown, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Mover::threads)
    transform_tiles_kernel(device_size bound, Out out, Op op, Ins... ins) {
  using layout = typename Mover::layout;
  const index_t size = IsKnown ? bound.most() : bound.now();
  // NOLINTNEXTLINE(misc-const-correctness): the loop changes it
  index_t first = (Mover::threads == layout::threads ? block_index() : grid_rank() / layout::threads) * layout::size;
  if constexpr (!IsKnown) { // the grid may be smaller than the input
#pragma unroll 1
    for (; first + layout::size <= size; first += grid_size() * layout::items) {
      detail::transform_tile<Mover>(first, whole_tile{}, out, op, ins...);
      if (bound.is_known()) {
        return;
      }
      if constexpr (Mover::shared_bytes > 0) {
        __syncthreads(); // the staged results have been stored
      }
    }
  }
  const index_t count = min_of<index_t>(size - first, layout::size);
  if (IsKnown && count == layout::size) {
    detail::transform_tile<Mover>(first, whole_tile{}, out, op, ins...);
  } else if (count > 0) {
    detail::transform_tile<Mover>(first, static_cast<int>(count), out, op, ins...);
  }
}

template <class Mover, class Out, class Op, class... Ins>
void transform_tiles(gpu_call& call, const device_size& size, Out out, Op op, Ins... ins) {
  // That loop costs a kernel that shuffles structs so many registers that known sizes get a copy without it.
  constexpr bool has_two_kernels = Mover::shared_bytes == 0 && has_odd_struct_v<Out, Ins...>;
  const index_t blocks = divide_up(size.most(), Mover::threads * Mover::layout::items);
  detail::launch(call,
                 size.is_known() ? transform_tiles_kernel<Mover, has_two_kernels, Out, Op, Ins...>
                                 : transform_tiles_kernel<Mover, false, Out, Op, Ins...>,
                 {detail::blocks_for(size, blocks), Mover::threads, Mover::shared_bytes}, size, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
