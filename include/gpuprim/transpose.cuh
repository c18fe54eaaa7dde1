// Transpose: a row-major matrix of rows x cols becomes one of cols x rows.
//
//   gpuprim::transpose(in.begin(), out.begin(), rows, cols);   // out[c * rows + r] = in[r * cols + c]
//
// The two matrices must not overlap. Each call returns the end of the output.
#pragma once

#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/transpose/host.cuh>
#include <gpuprim/transpose/naive.cuh>
#include <gpuprim/transpose/shared_memory.cuh>
#include <gpuprim/transpose/tuned.cuh>
#include <gpuprim/transpose/warp_shuffle.cuh>

namespace gpuprim {
namespace detail {

template <class Rows, class Cols>
matrix_shape checked_shape(Rows rows, Cols cols) {
  const matrix_shape shape{checked_count("rows", rows), checked_count("cols", cols)};
  if (int128_t{shape.rows} * shape.cols > INT64_MAX) {
    refuse("rows x cols overflows: " + std::to_string(shape.rows) + " x " + std::to_string(shape.cols));
  }
  return shape;
}

} // namespace detail

inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Out, class Rows, class Cols, detail::if_policy<Policy> = 0>
Out transpose(const Policy& policy, In in, Out out, Rows rows, Cols cols) {
  const detail::matrix_shape shape = detail::checked_shape(rows, cols);
  if (shape.size() == 0) {
    return out;
  }
  const detail::region input = detail::region_of("in", in, shape.size());
  const detail::region output = detail::region_of("out", out, shape.size());
  detail::require_apart(output, input);
  detail::execute(policy, {input, output}, [&](auto strategy, auto& call) {
    run_transpose(strategy, call, detail::as_input(in), detail::as_output(out), shape);
  });
  return out + shape.size();
}

/// The same under `tuned`.
template <class In, class Out, class Rows, class Cols>
Out transpose(In in, Out out, Rows rows, Cols cols) {
  return gpuprim::transpose(tuned, in, out, rows, cols);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim
