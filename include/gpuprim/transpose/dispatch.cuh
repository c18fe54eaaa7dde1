// From the public overloads of transpose to a strategy: checks, and the strides of an mdspan.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/runtime/strided_view.cuh>
#include <gpuprim/runtime/view_checks.cuh>
#include <gpuprim/transpose/host.cuh>
#include <gpuprim/transpose/naive.cuh>
#include <gpuprim/transpose/panels.cuh>
#include <gpuprim/transpose/shared_memory.cuh>
#include <gpuprim/transpose/square.cuh>
#include <gpuprim/transpose/tuned.cuh>
#include <gpuprim/transpose/warp_shuffle.cuh>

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

inline namespace GPUPRIM_ABI {

template <class Policy, class InSpan, class OutSpan>
void transpose_spans(const Policy& policy, const InSpan& in, const OutSpan& out) {
  static_assert(InSpan::rank() == OutSpan::rank(), "gpuprim: transpose takes two mdspans of the same rank");
  static_assert(InSpan::rank() == 2 || InSpan::rank() == 3,
                "gpuprim: transpose takes mdspans of two or three dimensions");
  const strided_view<3> input = detail::checked_view<3>("in", in);
  strided_view<3> output = detail::checked_view<3>("out", out);
  std::swap(output.axes[1], output.axes[InSpan::rank() == 3 ? 2 : 0]);
  for (std::size_t i = 0; i < input.axes.size(); ++i) {
    if (output.axes[i].extent != input.axes[i].extent) {
      detail::refuse("out is " + detail::describe_extents(out) + ", which is not the transpose of in, " +
                     detail::describe_extents(in));
    }
  }
  if (input.size() == 0) {
    return;
  }
  detail::require_distinct_elements(output);
  detail::require_views_apart(output, input);
  detail::execute(policy, {input.memory, output.memory}, [&](auto strategy, auto& call) {
    detail::run_transpose(
        strategy, call,
        detail::carried<is_host_policy_v<Policy>>(static_cast<const typename InSpan::element_type*>(in.data_handle())),
        static_cast<typename OutSpan::element_type*>(out.data_handle()), detail::shape_of(input.axes, output.axes));
  });
}

template <class Policy, class In, class Out>
Out transpose_matrix(const Policy& policy, In in, Out out, const matrix_shape& shape) {
  if (shape.size() > 0) {
    const region input = detail::region_of("in", in, shape.size());
    const region output = detail::region_of("out", out, shape.size());
    detail::require_apart(output, input);
    detail::execute(policy, {input, output}, [&](auto strategy, auto& call) {
      detail::run_transpose(strategy, call, detail::carried_input<is_host_policy_v<Policy>>(in), detail::as_output(out),
                            shape);
    });
  }
  return out + shape.size();
}

template <class Policy, class Data>
Data transpose_matrix_in_place(const Policy& policy, Data data, const matrix_shape& shape) {
  if (shape.size() > 0) {
    detail::execute(policy, {detail::region_of("data", data, shape.size())}, [&](auto strategy, auto& call) {
      if (shape.rows > 1 && shape.cols > 1) {
        detail::run_transpose_in_place(detail::transposer_of(strategy), call,
                                       detail::carried<is_host_policy_v<Policy>>(detail::as_output(data)), shape);
      }
    });
  }
  return data + shape.size();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
