// The last step of the named reduces: one thread writes the result to the output.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class T, class Cell, class Out>
__global__ void store_cell_kernel(const Cell* cell, Out out) {
  detail::store(out, 0, detail::convert<T>(*cell));
}

// *out = *cell, rounded to T.
template <class T, class Cell, class Out>
void store_cell(gpu_call& call, const Cell* cell, Out out) {
  detail::launch(call, detail::store_cell_kernel<T, Cell, Out>, {1, 1}, cell, out);
}

template <class T, class Out, class Op>
__global__ void store_total_kernel(T init, const T* total, pass_size count, Out out, Op op) {
  if (count.now() > 0) {
    detail::store(out, 0, op(init, *total));
  } else {
    detail::store(out, 0, init);
  }
}

// *out = op(init, *total), or init if the count of totals turns out to be zero.
template <class T, class Out, class Op>
void store_total(gpu_call& call, const T& init, const T* total, const pass_size& count, Out out, Op op) {
  detail::launch(call, detail::store_total_kernel<T, Out, Op>, {1, 1}, init, total, count, out, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
