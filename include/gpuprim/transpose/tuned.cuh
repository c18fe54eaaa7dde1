// Transpose by element size and shape.
//
// A single row or column is a plain copy. Everything else takes a padded tile, larger than under shared_memory.
// Cost: one read and one write.
#pragma once

#include <gpuprim/support/accumulator.cuh>
#include <gpuprim/transform/tuned.cuh>
#include <gpuprim/transpose/shared_memory.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct transpose_tuning {
  static constexpr int side = 64;
  static constexpr int threads = 512;
};

template <class Tuning = transpose_tuning, class In, class Out>
void run_transpose(tuned_strategy strategy, gpu_call& call, In in, Out out, matrix_shape shape) {
  if (shape.rows == 1 || shape.cols == 1) {
    run_transform(strategy, call, shape.size(), out, identity{}, in);
  } else {
    transpose_padded_tiles<padded_tile<value_t<In>, Tuning::side, Tuning::threads>>(call, in, out, shape);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
