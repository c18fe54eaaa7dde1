// Transpose: a row-major matrix of rows x cols becomes one of cols x rows.
//
//   gpuprim::transpose(in.begin(), out.begin(), rows, cols);   // out[c * rows + r] = in[r * cols + c]
//
// The two matrices must not overlap. The calls that take iterators return the end of the output.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/transpose/front.cuh>

namespace gpuprim {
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
    detail::run_transpose(strategy, call, detail::carried_input<detail::is_host_policy_v<Policy>>(in),
                          detail::as_output(out), shape);
  });
  return out + shape.size();
}

/// From an mdspan of (R, C) to one of (C, R), or a batch from (B, R, C) to (B, C, R). Any strides will do, and padding
/// is left as it is.
template <class Policy, class InSpan, class OutSpan, detail::if_policy<Policy> = 0, detail::if_mdspan<InSpan> = 0>
void transpose(const Policy& policy, const InSpan& in, const OutSpan& out) {
  detail::transpose_spans(policy, in, out);
}

/// For any shape. Its scratch is about a sixteenth of a large matrix, and none for a square one under `tuned`.
template <class Policy, class Data, class Rows, class Cols, detail::if_policy<Policy> = 0>
Data transpose_in_place(const Policy& policy, Data data, Rows rows, Cols cols) {
  const detail::matrix_shape shape = detail::checked_shape(rows, cols);
  if (shape.size() == 0) {
    return data;
  }
  detail::execute(policy, {detail::region_of("data", data, shape.size())}, [&](auto strategy, auto& call) {
    if (shape.rows > 1 && shape.cols > 1) {
      detail::run_transpose_in_place(detail::transposer_of(strategy), call,
                                     detail::carried<detail::is_host_policy_v<Policy>>(detail::as_output(data)), shape);
    }
  });
  return data + shape.size();
}

// The same without a policy, under `tuned`.

template <class In, class Out, class Rows, class Cols>
Out transpose(In in, Out out, Rows rows, Cols cols) {
  return gpuprim::transpose(tuned, in, out, rows, cols);
}

template <class InSpan, class OutSpan, detail::if_mdspan<InSpan> = 0>
void transpose(const InSpan& in, const OutSpan& out) {
  gpuprim::transpose(tuned, in, out);
}

template <class Data, class Rows, class Cols>
Data transpose_in_place(Data data, Rows rows, Cols cols) {
  return gpuprim::transpose_in_place(tuned, data, rows, cols);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
