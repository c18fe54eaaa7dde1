// What the three named reduce strategies share: how the partial results of one kernel become one result.
// They meet in an atomic cell if the hardware has the operation, and otherwise in further passes of the same kernel.
#pragma once

#include <gpuprim/device/atomic.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/support/accumulator.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Op>
inline constexpr bool reduces_atomically_v = has_atomic_v<typename Op::value_type, Op::kind>;

// A sink takes each partial result, with its place in the order.
template <class Op>
struct atomic_sink {
  using cell_type = atomic_cell_t<typename Op::value_type>;

  cell_type* cell;

  __device__ void operator()(index_t /*place*/, typename Op::value_type partial) const {
    detail::hardware_atomic<Op::kind>(cell, detail::convert<cell_type>(partial));
  }
};

template <class T>
struct array_sink {
  T* partials;

  __device__ void operator()(index_t place, const T& partial) const { partials[place] = partial; }
};

template <class T, class Cell, class Out>
__global__ void store_cell_kernel(const Cell* cell, Out out) {
  detail::store(out, 0, detail::convert<T>(*cell));
}

template <class T, class Out, class Op>
__global__ void store_total_kernel(const T* total, Out out, T init, Op op) {
  detail::store(out, 0, op(init, *total));
}

// Pass::run gives the sink its partial results, and Pass::partial_count says how many those will be.
template <class Pass, class Source, class Out, class T, class Op>
void reduce_in_passes(gpu_call& call, Source source, index_t size, Out out, const T& init, Op op) {
  constexpr grid one_thread{1, 1};
  if constexpr (reduces_atomically_v<Op>) {
    using cell_type = atomic_cell_t<T>;
    const scratch<cell_type> cell(call, 1);
    detail::fill(call, cell.data(), 1, detail::convert<cell_type>(init));
    Pass::run(call, source, size, op, atomic_sink<Op>{cell.data()});
    detail::launch(call, store_cell_kernel<T, cell_type, Out>, one_thread, cell.data(), out);
  } else {
    using partial_source = detail::source<T, const T*>;
    index_t count = Pass::template partial_count<Source, Op>(call, size);
    const scratch<T> buffers(call, count + Pass::template partial_count<partial_source, Op>(call, count));
    T* partials = buffers.data();
    T* spare = partials + count;

    Pass::run(call, source, size, op, array_sink<T>{partials});
    for (; count > 1; count = Pass::template partial_count<partial_source, Op>(call, count)) {
      Pass::run(call, partial_source{partials, {}}, count, op, array_sink<T>{spare});
      std::swap(partials, spare);
    }
    detail::launch(call, store_total_kernel<T, Out, Op>, one_thread, partials, out, init, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
