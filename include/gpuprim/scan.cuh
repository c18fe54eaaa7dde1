// Scan: every prefix of a reduce.
//
//   inclusive_scan:  out[i] = [init op] x[0] op ... op x[i]
//   exclusive_scan:  out[i] =  init op  x[0] op ... op x[i - 1]
//
//   gpuprim::inclusive_scan(v.begin(), v.end(), v.begin());
//   gpuprim::exclusive_scan(gpuprim::tuned.on(stream), counts, counts + n, offsets);
//
// - `op` defaults to +, and an exclusive scan's `init` to zero. `op` must be associative; order is kept.
// - Elements are converted to the type of `init`, or keep their own without one. A wider output of the same kind widens
//   the sums, and narrow floats, such as __half, are summed in float.
// - `op` sees only elements, `init` and its own results.
// - Under `tuned`, the default policy, the same values give the same bits on every run.
// - `out` may be `first`; any other overlap is refused. Each call returns the end of the output.
//
// The last parameter, `checked`, only carries the warning for an `init` that is narrower than the elements.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/scan/front.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Out, class Op = detail::plus, detail::if_policy<Policy> = 0>
Out inclusive_scan(const Policy& policy, In first, In last, Out out, Op op = {}) {
  const detail::value_t<In>* const no_init = nullptr;
  return detail::scan(policy, first, last, out, no_init, detail::scan_kind::inclusive, op);
}

template <class Policy, class In, class Out, class T, class Op, detail::if_policy<Policy> = 0>
Out inclusive_scan(const Policy& policy, In first, In last, Out out, T init, Op op,
                   detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::inclusive, op);
}

template <class Policy, class In, class Out, class T, class Op = detail::plus, detail::if_policy<Policy> = 0>
Out exclusive_scan(const Policy& policy, In first, In last, Out out, T init, Op op = {},
                   detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::exclusive, op);
}

template <class Policy, class In, class Out, detail::if_policy<Policy> = 0>
Out exclusive_scan(const Policy& policy, In first, In last, Out out) {
  return gpuprim::exclusive_scan(policy, first, last, out, detail::zero<detail::value_t<In>>());
}

/// Scans unary(x[i]) in place of x[i], in the type of its result. The host cannot know that type for a device lambda
/// that does not declare it, so the output's type stands in.
template <class Policy, class In, class Out, class Unary, class Op, detail::if_policy<Policy> = 0>
Out transform_inclusive_scan(const Policy& policy, In first, In last, Out out, Unary unary, Op op) {
  const auto* const no_init = detail::result_pointer<Unary, detail::value_t<In>, detail::value_t<Out>>();
  return detail::scan(policy, first, last, out, no_init, detail::scan_kind::inclusive, op, unary);
}

template <class Policy, class In, class Out, class Unary, class T, class Op, detail::if_policy<Policy> = 0>
Out transform_inclusive_scan(const Policy& policy, In first, In last, Out out, Unary unary, T init, Op op) {
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::inclusive, op, unary);
}

template <class Policy, class In, class Out, class Unary, class T, class Op, detail::if_policy<Policy> = 0>
Out transform_exclusive_scan(const Policy& policy, In first, In last, Out out, Unary unary, T init, Op op) {
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::exclusive, op, unary);
}

// The same without a policy, under `tuned`.

template <class In, class Out, class Op = detail::plus>
Out inclusive_scan(In first, In last, Out out, Op op = {}) {
  return gpuprim::inclusive_scan(tuned, first, last, out, op);
}

template <class In, class Out, class T, class Op>
Out inclusive_scan(In first, In last, Out out, T init, Op op,
                   detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  return gpuprim::inclusive_scan(tuned, first, last, out, init, op, checked);
}

template <class In, class Out, class T, class Op = detail::plus>
Out exclusive_scan(In first, In last, Out out, T init, Op op = {},
                   detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  return gpuprim::exclusive_scan(tuned, first, last, out, init, op, checked);
}

template <class In, class Out>
Out exclusive_scan(In first, In last, Out out) {
  return gpuprim::exclusive_scan(tuned, first, last, out);
}

template <class In, class Out, class... Rest>
Out transform_inclusive_scan(In first, In last, Out out, Rest... rest) {
  return gpuprim::transform_inclusive_scan(tuned, first, last, out, rest...);
}

template <class In, class Out, class Unary, class T, class Op>
Out transform_exclusive_scan(In first, In last, Out out, Unary unary, T init, Op op) {
  return gpuprim::transform_exclusive_scan(tuned, first, last, out, unary, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
