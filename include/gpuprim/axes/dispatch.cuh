// From the public overloads along axes to a strategy: checks, the lines of each mdspan, and the accumulator's type.
#pragma once

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/axes/by_segments.cuh>
#include <gpuprim/axes/by_transpose.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/axes/tuned_permute.cuh>
#include <gpuprim/axes/tuned_reduce.cuh>
#include <gpuprim/axes/tuned_scan.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/extremes.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/functions/reduction.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/runtime/strided_view.cuh>
#include <gpuprim/runtime/view_checks.cuh>
#include <gpuprim/types/convert.cuh>

#include <string>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Span>
strided_view<most_axes> view_of(const char* name, const Span& span) {
  static_assert(Span::rank() >= 1 && Span::rank() <= most_axes, "gpuprim: this call takes mdspans of rank 1 to 8");
  return detail::checked_view<most_axes>(name, span);
}

template <class Span>
const typename Span::value_type* elements_of_span(const Span& span) {
  return span.data_handle();
}

template <class Policy, class Span, class Out, class Unary, class Init, class Op>
Out dispatch_reduce_along(const Policy& policy, const Span& in, const axes& chosen, Out out, Unary unary,
                          const Init& init, Op op) {
  using pointer = const typename Span::value_type*;
  if constexpr (is_valid_reduce<Policy, pointer, Init, Unary, Op>()) {
    using rules = reduction<is_host_policy_v<Policy>, pointer, Unary, Init, value_t<Out>, Op>;
    rules::warn();
    const strided_view<most_axes> view = detail::view_of("in", in);
    const strided_lines lines(view.axes, axes_access::checked(chosen, Span::rank()).set);
    const index_t count = lines.count();
    if (count == 0) {
      return out;
    }
    const region output = detail::region_of("out", out, count);
    detail::require_apart(output, view.memory);
    const auto start = detail::convert<typename rules::type>(init);
    detail::execute(policy, {view.memory, output}, [&](auto strategy, auto& call) {
      if (lines.length() == 0) {
        detail::fill(call, rules::output_for(out), count, start);
      } else {
        detail::run_reduce_along(detail::scanner_of(strategy), call, detail::elements_of_span(in), lines, unary,
                                 rules::output_for(out), start, rules::combiner_for(op));
      }
    });
    return out + count;
  } else {
    return out;
  }
}

template <class Out>
struct store_index {
  Out out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ void operator()(index_t line, const located<T>& found) const {
    detail::store(out, line, found.index);
  }
};

template <bool Largest, class Policy, class Span, class Axis, class Out, class Less>
Out find_extremes_along(const Policy& policy, const Span& in, Axis axis, Out indices, Less less) {
  const strided_view<most_axes> view = detail::view_of("in", in);
  const strided_lines lines(view.axes, 1U << detail::checked_axis("axis", axis, Span::rank()));
  if (lines.length() == 0) {
    detail::refuse("in is " + detail::describe_extents(in) + ", which has no elements along axis " +
                   std::to_string(+axis));
  }
  if constexpr (std::is_integral_v<value_t<Out>>) {
    if (lines.length() - 1 > signed_128{identity_of<value_t<Out>, operation::minimum>()}) { // the largest index
      detail::refuse("indices cannot hold " + std::to_string(lines.length() - 1) + ", the last along the axis");
    }
  }
  const index_t count = lines.count();
  if constexpr (can_call<Policy, Less>()) {
    if (count > 0) {
      constexpr bool on_host = is_host_policy_v<Policy>;
      const region output = detail::region_of("indices", indices, count);
      detail::require_apart(output, view.memory);
      detail::execute(policy, {view.memory, output}, [&](auto strategy, auto& call) {
        const auto* const data = detail::elements_of_span(in);
        const auto nothing = detail::nothing_found<located, on_host>(data);
        using op = first_extreme<Largest, callable<on_host, bool, Less>>;
        detail::run_reduce_along(
            detail::scanner_of(strategy), call, data, lines, with_index{},
            detail::sink_into(store_index<decltype(detail::as_output(indices))>{detail::as_output(indices)}), nothing,
            combiner<std::decay_t<decltype(nothing)>, op, false>{{{less}}});
      });
    }
  }
  return indices + count;
}

// Each axis of `output` stands beside the axis of `input` that it comes from. Gives whether there are any elements.
template <class InSpan, class OutSpan>
bool check_copy(const InSpan& in, const strided_view<most_axes>& input, const OutSpan& out,
                const strided_view<most_axes>& output, bool may_be_in_place, const char* relation) {
  static_assert(InSpan::rank() == OutSpan::rank(), "gpuprim: this call takes two mdspans of the same rank");
  bool is_in_place = output.memory.start == input.memory.start &&
                     output.memory.element_bytes == input.memory.element_bytes && may_be_in_place;
  for (std::size_t i = 0; i < most_axes; ++i) {
    if (output.axes[i].extent != input.axes[i].extent) {
      detail::refuse("out is " + detail::describe_extents(out) + ", which is not " + relation + " in, " +
                     detail::describe_extents(in));
    }
    is_in_place &= output.axes[i].stride == input.axes[i].stride;
  }
  if (input.size() == 0) {
    return false;
  }
  detail::require_distinct_elements(output);
  if (!is_in_place) {
    detail::require_views_apart(output, input);
  }
  return true;
}

// Without an init, `init` is a null pointer to the elements' type.
template <class Policy, class InSpan, class Axis, class OutSpan, class Init, class Op>
void scan_along(const Policy& policy, const InSpan& in, Axis axis, const OutSpan& out, const Init* init, scan_kind kind,
                Op op) {
  using pointer = const typename InSpan::value_type*;
  if constexpr (is_valid_scan<Policy, pointer, Init, Op>()) {
    constexpr bool on_host = is_host_policy_v<Policy>;
    detail::warn_if_init_is_narrow<pointer, Init, typename OutSpan::value_type, Op>();
    using rules = accumulation<on_host, Init, typename OutSpan::value_type, Op>;
    const strided_view<most_axes> input = detail::view_of("in", in);
    const strided_view<most_axes> output = detail::view_of("out", out);
    const unsigned chosen = 1U << detail::checked_axis("axis", axis, InSpan::rank());
    if (detail::check_copy(in, input, out, output, true, "the shape of")) {
      detail::execute(policy, {input.memory, output.memory}, [&](auto strategy, auto& call) {
        detail::run_scan_along(
            detail::scanner_of(strategy), call, detail::carried<on_host>(detail::elements_of_span(in)),
            strided_lines(input.axes, chosen), static_cast<typename OutSpan::element_type*>(out.data_handle()),
            strided_lines(output.axes, chosen), converted_init<typename rules::type>(init).get(), kind,
            rules::combiner_for(op));
      });
    }
  }
}

template <class Policy, class InSpan, class OutSpan>
void dispatch_permute(const Policy& policy, const InSpan& in, const OutSpan& out, const axes& chosen) {
  const strided_view<most_axes> given = detail::view_of("in", in);
  const strided_view<most_axes> output = detail::view_of("out", out);
  const axis_order order = axes_access::checked(chosen, InSpan::rank());
  if (order.size != InSpan::rank()) {
    detail::refuse("axes has " + std::to_string(order.size) + " entries, but must name all " +
                   std::to_string(InSpan::rank()) + " axes");
  }
  strided_view<most_axes> input = given;
  for (std::size_t i = 0; i < order.size; ++i) {
    input.axes[i] = given.axes[order.numbers[i]];
  }
  if (detail::check_copy(in, input, out, output, false, "that permutation of")) {
    detail::execute(policy, {input.memory, output.memory}, [&](auto strategy, auto& call) {
      detail::run_permute(detail::transposer_of(strategy), call,
                          detail::carried<is_host_policy_v<Policy>>(detail::elements_of_span(in)),
                          static_cast<typename OutSpan::element_type*>(out.data_handle()),
                          permutation(input.axes, output.axes));
    });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
