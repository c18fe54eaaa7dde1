// Transposes with a thread for each element of the output: coalesced writes and strided reads. The code is a few
// instructions, so it is quick to start, and the cache serves the reads if each matrix is tiny.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/transpose/matrix_shape.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

inline constexpr int gathering_threads = 256;
inline constexpr index_t most_gathered_elements = INT32_MAX - 2 * gathering_threads;

template <int Items, class In, class Out>
__global__ void __launch_bounds__(gathering_threads)
    gathering_transpose_kernel(In in, Out out, int size, divisor rows, divisor cols, matrix_strides from,
                               matrix_strides to) {
  const int first = block_index() * gathering_threads * Items + thread_index();
  raw_array<value_t<In>, Items> elements;
  index_t places[Items];
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const int i = min_of(first + item * gathering_threads, size - 1);
    const int line = rows.divide(i);
    const auto batch = static_cast<unsigned>(cols.divide(line));
    const auto row = static_cast<unsigned>(i - line * rows.value());
    const auto col = static_cast<unsigned>(line - batch * cols.value());
    if constexpr (Items == 1) {
      elements[item] = detail::load(in, from.at(batch, row, col));
      places[item] = to.at(batch, row, col);
    } else { // the batch is dense
      elements[item] = detail::load(in, (batch * rows.value() + row) * cols.value() + col);
      places[item] = i;
    }
  }
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (first + item * gathering_threads < size) {
      detail::store(out, places[item], elements[item]);
    }
  }
}

template <class In, class Out>
void transpose_by_gathering(gpu_call& call, In in, Out out, const matrix_shape& shape) {
  // Elements that move in narrow parts need more in flight than one for each thread.
  constexpr int most_items = alignof(value_t<In>) < 4 && sizeof(value_t<In>) > 2 && sizeof(value_t<In>) < 8 ? 2 : 1;
  constexpr int resident_threads = 2048;
  const bool is_large = shape.is_dense() && shape.size() / call.multiprocessors() > resident_threads;
  const int items = is_large ? most_items : 1;
  detail::launch(
      call, is_large ? gathering_transpose_kernel<most_items, In, Out> : gathering_transpose_kernel<1, In, Out>,
      {divide_up(shape.size(), gathering_threads * items), gathering_threads}, in, out, static_cast<int>(shape.size()),
      divisor(static_cast<int>(shape.rows)), divisor(static_cast<int>(shape.cols)), shape.in, shape.out);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
