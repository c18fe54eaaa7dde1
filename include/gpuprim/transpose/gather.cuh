// Transposes with a thread for each element of the output: coalesced writes and strided reads. The code is a few
// instructions, so it is quick to start, and the cache serves the reads if each matrix is tiny.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/transpose/tiny_matrices.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

inline constexpr int gathering_threads = 256;
inline constexpr index_t most_gathered_elements = INT32_MAX - 2 * gathering_threads;

template <int ElementBytes>
struct gather_tuning {
  static constexpr bool is_power_of_two = (ElementBytes & (ElementBytes - 1)) == 0;
  static constexpr bool is_odd = ElementBytes < 8 && !is_power_of_two; // such an element moves in narrow parts
  static constexpr int items = is_odd ? 2 : ElementBytes < 8 ? 4 : 1;  // of a thread, to have enough bytes in flight

  // Any matrix, up to so many elements for each multiprocessor. The shorter a side, the better the cache serves it.
  static constexpr int most_elements(index_t rows, index_t cols) {
    if (min_of(rows, cols) <= 4 && items == 4) {
      return min_of(48 * 1024, 128 * 1024 / ElementBytes);
    }
    if (min_of(rows, cols) < 16) {
      return min_of(is_power_of_two ? 12 * 1024 : 24 * 1024, 64 * 1024 / ElementBytes);
    }
    return ElementBytes > 3 ? 1024 : rows <= 128 && !is_odd ? 8 * 1024 : is_odd && rows > 64 ? 1024 : 3 * 1024;
  }

  // A dense batch of any size, if its matrices are this small or thin.
  static constexpr int most_elements_in_matrix = is_power_of_two ? 0 : ElementBytes == 12 ? 80 : 256 / ElementBytes;
  static constexpr int most_rows = is_power_of_two ? (ElementBytes == widest_access ? 2 : 0) : 4;
  static constexpr int most_cols = is_power_of_two || ElementBytes > 12 ? 0 : 4;
  static constexpr int longest_side = 4096; // it is read again and again, from the cache

  // Any dense matrix of odd elements with so few rows or columns; twice as many if it is in the cache.
  static constexpr int most_rows_if_odd = 8;
  static constexpr int most_cols_if_odd = 4;
  static constexpr int most_cached_if_odd = 48 * 1024; // elements, for each multiprocessor
};

template <int ElementBytes>
bool suits_gathering(const gpu_call& call, const matrix_shape& shape) {
  using tuning = gather_tuning<ElementBytes>;
  const index_t each = shape.size() / call.multiprocessors();
  const bool has_tiny_matrices = shape.rows * shape.cols <= tuning::most_elements_in_matrix;
  const bool has_thin_matrices = shape.batches > 1 &&
                                 (shape.rows <= tuning::most_rows || shape.cols <= tuning::most_cols) &&
                                 (ElementBytes <= 12 ? shape.rows : shape.cols) <= tuning::longest_side;
  const int leeway = each <= tuning::most_cached_if_odd ? 2 : 1;
  const bool is_thin_and_odd =
      (shape.rows <= leeway * tuning::most_rows_if_odd || shape.cols <= leeway * tuning::most_cols_if_odd) &&
      shape.rows * shape.cols > most_tiny_matrix_bytes / ElementBytes;
  if (shape.is_dense() && (tuning::is_odd ? is_thin_and_odd : has_tiny_matrices || has_thin_matrices)) {
    return shape.size() <= most_gathered_elements;
  }
  // Only a dense one gets several items for each thread.
  const int most = tuning::most_elements(shape.rows, shape.cols);
  return each < (shape.is_dense() || tuning::items < 4 ? most : max_of(most / tuning::items, 1024));
}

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
  constexpr int most_items = gather_tuning<size_of<value_t<In>>>::items;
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
