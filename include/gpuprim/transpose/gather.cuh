// Transposes of a dense batch of matrices too small to fill a tile. A block writes a stretch of the output in order,
// and gathers it from about the same stretch of the input, which the multiprocessor's cache holds meanwhile.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/transpose/matrix_shape.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct gather_tuning {
  static constexpr int threads = 256;
  static constexpr int store_bytes = 8;
  static constexpr int bytes_per_thread = 64;
};

template <class T>
using gather_layout =
    tile_layout<gather_tuning::threads, elements_in(gather_tuning::store_bytes, size_of<T>),
                elements_in(gather_tuning::bytes_per_thread, max_of(size_of<T>, int{gather_tuning::store_bytes}))>;

template <class In, class Out>
__global__ void __launch_bounds__(gather_layout<value_t<In>>::threads)
    gather_matrices_kernel(In in, Out out, index_t size, int rows, int cols, small_divisor by_rows,
                           small_divisor by_cols) {
  using layout = gather_layout<value_t<In>>;
  const index_t first = index_t{block_index()} * layout::size;
  const int skipped = static_cast<int>(first % (rows * cols)); // of the first matrix
  const In matrices = in + (first - skipped);

  detail::with_tile_count<layout>(size - first, [&](auto count) {
    packed<value_t<In>, layout::items> mine;
#pragma unroll
    for (int item = 0; item < layout::items; ++item) {
      if (const int position = layout::position(thread_index(), item); detail::within(position, count)) {
        const int out_row = by_rows.divide(skipped + position); // counted through all matrices
        const int row = skipped + position - out_row * rows;
        const int matrix = by_cols.divide(out_row);
        mine.set(item, detail::load(matrices, (matrix * (rows - 1) + row) * cols + out_row));
      }
    }
    detail::store_tile<layout>(out + first, thread_index(), count, [&](int item) { return mine.get(item); });
  });
}

// If a long column's elements lie a multiple of 64 bytes apart, they crowd into few banks of the cache.
inline bool suits_gather(const matrix_shape& shape, int element_bytes) {
  constexpr int crowding_bytes = 64;
  return shape.is_dense() && (shape.rows < warp_size || shape.cols * element_bytes % crowding_bytes != 0);
}

// Both sides are above 1, and a matrix has at most some thousand elements.
template <class In, class Out>
void gather_matrices(gpu_call& call, In in, Out out, const matrix_shape& shape) {
  using layout = gather_layout<value_t<In>>;
  const auto rows = static_cast<int>(shape.rows);
  const auto cols = static_cast<int>(shape.cols);
  detail::launch(call, gather_matrices_kernel<In, Out>, {divide_up(shape.size(), layout::size), layout::threads}, in,
                 out, shape.size(), rows, cols, small_divisor(rows), small_divisor(cols));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
