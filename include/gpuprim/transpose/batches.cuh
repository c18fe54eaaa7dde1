// Transposes of a dense batch of small matrices. A block takes a few whole ones, which are one stretch of the input and
// of the output. So global memory moves as in a plain copy, and the elements change places only in shared memory
// (tiny_matrices.cuh and matrix_lines.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/card.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/transpose/matrix_lines.cuh>
#include <gpuprim/transpose/tiny_matrices.cuh>
#include <gpuprim/transpose/words.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct batch_tuning {
  static constexpr int threads = 256;
  static constexpr int usual_bytes = 16 * 1024; // of a block's matrices
  static constexpr int least_bytes = 2 * 1024;
  static constexpr int blocks_per_multiprocessor = 4; // that a small batch is spread over
};

template <class In, class Out, class Matrices>
__global__ void __launch_bounds__(batch_tuning::threads)
    transpose_batch_kernel(In in, Out out, index_t size, int per_block, Matrices matrices) {
  using element = value_t<In>;
  using part = part_of_t<element>;
  constexpr int threads = batch_tuning::threads;
  const index_t first = index_t{block_index()} * per_block;
  const auto count = static_cast<int>(min_of<index_t>(size - first, per_block));
  part* const before = shared_array<part>();
  part* const after = before + round_up(per_block * size_of<element>, line_bytes) / size_of<part>;

  detail::copy_together<threads>(reinterpret_cast<element*>(before), in + first, count, thread_index());
  __syncthreads();

  matrices.turn(before, after, count);
  __syncthreads();
  detail::copy_together<threads>(out + first, reinterpret_cast<const element*>(after), count, thread_index());
}

inline bool suits_whole_matrices(const gpu_call& call, const matrix_shape& shape, int element_bytes) {
  return shape.is_dense() && shape.rows * shape.cols * element_bytes <= detail::shared_bytes_for_two_blocks(call) / 3;
}

// Both sides are above 1.
template <class In, class Out>
void transpose_whole_matrices(gpu_call& call, In in, Out out, const matrix_shape& shape) {
  using tuning = batch_tuning;
  using element = value_t<In>;
  constexpr int element_bytes = size_of<element>;
  const auto rows = static_cast<int>(shape.rows);
  const auto cols = static_cast<int>(shape.cols);
  const int matrix_bytes = rows * cols * element_bytes;
  const index_t spread_bytes =
      shape.size() * element_bytes / call.multiprocessors() / tuning::blocks_per_multiprocessor;
  const auto bytes =
      static_cast<int>(min_of<index_t>(max_of<index_t>(spread_bytes, tuning::least_bytes), tuning::usual_bytes));
  const auto launch_with = [&](int matrices_per_block, auto turner) {
    const int per_block = matrices_per_block * rows * cols;
    const auto shared_bytes = static_cast<std::size_t>(round_up(per_block * element_bytes, line_bytes));
    detail::launch(call, transpose_batch_kernel<In, Out, decltype(turner)>,
                   {divide_up(shape.batches, matrices_per_block), tuning::threads, 2 * shared_bytes}, in, out,
                   shape.size(), per_block, turner);
  };
  if constexpr (alignof(element) < 4) {
    if (matrix_bytes <= most_tiny_matrix_bytes) {
      const tiny_matrices<element> tiny(rows, cols, tuning::threads);
      launch_with(elements_in(bytes, tiny.group() * matrix_bytes) * tiny.group(), tiny);
      return;
    }
  }
  const int matrices = max_of(bytes / matrix_bytes, divide_up(bytes * 4 / 5, matrix_bytes)); // or a few too many
  launch_with(matrices, matrix_lines<element, tuning::threads>(rows, cols, matrices));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
