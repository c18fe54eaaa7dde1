// From the public overloads of transpose to a strategy: checks, and the strides of an mdspan.
#pragma once

#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/view.cuh>
#include <gpuprim/transpose/square.cuh>

namespace gpuprim::detail {

template <class Rows, class Cols>
matrix_shape checked_shape(Rows given_rows, Cols given_cols) {
  const index_t rows = detail::checked_count("rows", given_rows);
  const index_t cols = detail::checked_count("cols", given_cols);
  if (signed_128{rows} * cols > INT64_MAX) {
    detail::refuse("rows x cols overflows: " + std::to_string(rows) + " x " + std::to_string(cols));
  }
  return {rows, cols};
}

// Rows and columns may swap their names, so that the input is read along its smaller stride.
inline matrix_shape shape_of(const view& in, const view& out, bool is_batch) {
  const std::size_t row = is_batch ? 1 : 0;
  const std::size_t col = row + 1;
  const std::size_t batch = is_batch ? 0 : 2;
  const bool swaps = in.axes[row].stride < in.axes[col].stride;
  const std::size_t slow = swaps ? col : row;
  const std::size_t fast = swaps ? row : col;
  return {in.axes[slow].extent,
          in.axes[fast].extent,
          in.axes[batch].extent,
          {in.axes[batch].stride, in.axes[slow].stride, in.axes[fast].stride},
          {out.axes[batch].stride, out.axes[fast].stride, out.axes[slow].stride}};
}

inline namespace GPUPRIM_ABI {

template <class Policy, class InSpan, class OutSpan>
void transpose_spans(const Policy& policy, const InSpan& in, const OutSpan& out) {
  static_assert(InSpan::rank() == OutSpan::rank(), "gpuprim: transpose takes two mdspans of the same rank");
  constexpr bool is_batch = InSpan::rank() == 3;
  const view input = detail::checked_view("in", in);
  const view output = detail::checked_view("out", out);
  view expected = input;
  std::swap(expected.axes[1], expected.axes[is_batch ? 2 : 0]);
  for (std::size_t i = 0; i < expected.axes.size(); ++i) {
    if (output.axes[i].extent != expected.axes[i].extent) {
      detail::refuse("out is " + detail::describe_extents(out) + ", which is not the transpose of in, " +
                     detail::describe_extents(in));
    }
  }
  if (input.size() == 0) {
    return;
  }
  detail::require_distinct_elements(output);
  detail::require_apart(output, input);
  detail::execute(policy, {input.memory, output.memory}, [&](auto strategy, auto& call) {
    detail::run_transpose(
        strategy, call,
        detail::carried<is_host_policy_v<Policy>>(static_cast<const typename InSpan::element_type*>(in.data_handle())),
        static_cast<typename OutSpan::element_type*>(out.data_handle()), detail::shape_of(input, output, is_batch));
  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
