// Reduce, scan and permute along the axes of an mdspan, of rank 1 to 8 and with any strides.
//
//   gpuprim::reduce_along(nchw, gpuprim::axes{0, 2, 3}, channel_sums);
//   gpuprim::inclusive_scan_along(matrix, 0, matrix);
//   gpuprim::permute(nchw, nhwc, gpuprim::axes{0, 2, 3, 1});
//
// - Axes are values, and a negative one counts from the end. An input's stride may be zero.
// - Each line follows the rules of reduce.cuh or scan.cuh, with its own `init`. Operands keep the row-major order of
//   the reduced axes.
// - A scan's `out` may be `in`; any other overlap is refused.
//
// Axes that are contiguous merge first, so neither speed nor compile time depends on the rank. The named policies use
// their own scan and transpose (axes/by_segments.cuh, axes/by_transpose.cuh), and `tuned` has kernels of its own.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/axes/by_segments.cuh>
#include <gpuprim/axes/by_transpose.cuh>
#include <gpuprim/axes/dispatch.cuh>
#include <gpuprim/axes/tuned_permute.cuh>
#include <gpuprim/axes/tuned_reduce.cuh>
#include <gpuprim/axes/tuned_scan.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/traits.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Reduces the chosen axes. `out` runs over the others in row-major order, and its end is returned.
template <class Policy, class Span, class Out, class T = typename Span::value_type, class Op = default_plus,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out reduce_along(const Policy& policy, const Span& in, const axes& chosen, Out out, T init = default_init<T>(),
                 Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_reduce_along(policy, in, chosen, out, detail::identity{}, init, op);
}

/// The same with unary(x) for each element x.
template <class Policy, class Span, class Out, class Unary, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_reduce_along(const Policy& policy, const Span& in, const axes& chosen, Out out, Unary unary, T init,
                           Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_reduce_along(policy, in, chosen, out, unary, init, op);
}

/// Writes the index of the first smallest element along `axis`, for each place in the other axes. `less` is as for
/// min_element.
template <class Policy, class Span, class Axis, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out min_element_along(const Policy& policy, const Span& in, Axis axis, Out indices, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::find_extremes_along<false>(policy, in, axis, indices, less);
}

/// The same for the first largest element.
template <class Policy, class Span, class Axis, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out max_element_along(const Policy& policy, const Span& in, Axis axis, Out indices, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::find_extremes_along<true>(policy, in, axis, indices, less);
}

/// out[..., i, ...] = in[..., 0, ...] op ... op in[..., i, ...], with i along `axis`. `out` may be `in`.
template <class Policy, class Span, class Axis, class OutSpan, class Op = default_plus,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void inclusive_scan_along(const Policy& policy, const Span& in, Axis axis, const OutSpan& out, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  const typename Span::value_type* const no_init = nullptr;
  detail::scan_along(policy, in, axis, out, no_init, detail::scan_kind::inclusive, op);
}

/// The same, with `init` before the first element of each line.
template <class Policy, class Span, class Axis, class OutSpan, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void inclusive_scan_along(const Policy& policy, const Span& in, Axis axis, const OutSpan& out, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  detail::scan_along(policy, in, axis, out, detail::address_of(init), detail::scan_kind::inclusive, op);
}

/// out[..., i, ...] = init op in[..., 0, ...] op ... op in[..., i - 1, ...]. `out` may be `in`.
template <class Policy, class Span, class Axis, class OutSpan, class T = typename Span::value_type,
          class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void exclusive_scan_along(const Policy& policy, const Span& in, Axis axis, const OutSpan& out,
                          T init = default_init<T>(), Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::scan_along(policy, in, axis, out, detail::address_of(init), detail::scan_kind::exclusive, op);
}

/// Copies `in` to `out`, whose axis i is the input's axis order[i], as in NumPy. Padding is left as it is.
template <class Policy, class Span, class OutSpan, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void permute(const Policy& policy, const Span& in, const OutSpan& out, const axes& order) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_permute(policy, in, out, order);
}

/// As reduce_along(tuned, in, chosen, out, init, op).
template <class Span, class Out, class T = typename Span::value_type, class Op = default_plus,
          GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
Out reduce_along(const Span& in, const axes& chosen, Out out, T init = default_init<T>(), Op op = {}) {
  return gpuprim::reduce_along(tuned, in, chosen, out, init, op);
}

/// As transform_reduce_along(tuned, in, chosen, out, unary, init, op).
template <class Span, class Out, class Unary, class T, class Op, GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
Out transform_reduce_along(const Span& in, const axes& chosen, Out out, Unary unary, T init, Op op) {
  return gpuprim::transform_reduce_along(tuned, in, chosen, out, unary, init, op);
}

/// As min_element_along(tuned, in, axis, indices, less).
template <class Span, class Axis, class Out, class Less = default_less, GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
Out min_element_along(const Span& in, Axis axis, Out indices, Less less = {}) {
  return gpuprim::min_element_along(tuned, in, axis, indices, less);
}

/// As max_element_along(tuned, in, axis, indices, less).
template <class Span, class Axis, class Out, class Less = default_less, GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
Out max_element_along(const Span& in, Axis axis, Out indices, Less less = {}) {
  return gpuprim::max_element_along(tuned, in, axis, indices, less);
}

/// As inclusive_scan_along(tuned, in, axis, out, op).
template <class Span, class Axis, class OutSpan, class Op = default_plus, GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
void inclusive_scan_along(const Span& in, Axis axis, const OutSpan& out, Op op = {}) {
  gpuprim::inclusive_scan_along(tuned, in, axis, out, op);
}

/// As inclusive_scan_along(tuned, in, axis, out, init, op).
template <class Span, class Axis, class OutSpan, class T, class Op, GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
void inclusive_scan_along(const Span& in, Axis axis, const OutSpan& out, T init, Op op) {
  gpuprim::inclusive_scan_along(tuned, in, axis, out, init, op);
}

/// As exclusive_scan_along(tuned, in, axis, out, init, op).
template <class Span, class Axis, class OutSpan, class T = typename Span::value_type, class Op = default_plus,
          GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
void exclusive_scan_along(const Span& in, Axis axis, const OutSpan& out, T init = default_init<T>(), Op op = {}) {
  gpuprim::exclusive_scan_along(tuned, in, axis, out, init, op);
}

/// As permute(tuned, in, out, order).
template <class Span, class OutSpan, GPUPRIM_REQUIRES(is_mdspan_v<Span>)>
void permute(const Span& in, const OutSpan& out, const axes& order) {
  gpuprim::permute(tuned, in, out, order);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
