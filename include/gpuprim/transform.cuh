// Transform: out[i] = op(x[i]), or op(x[i], y[i]).
//
//   const auto saxpy = [=] __device__(float x, float y) { return a * x + y; };
//   gpuprim::transform(x.begin(), x.end(), y.begin(), y.begin(), saxpy);
//
// - `op` is called once for each element, in no particular order, on copies of the elements. A zip iterator gives it a
//   tuple of const references instead, so that it may leave an element unread.
// - `out` may be either input; any other overlap with an input is refused. Each call returns the end of the output.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/transform/front.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Out, class Op, detail::if_policy<Policy> = 0>
Out transform(const Policy& policy, In first, In last, Out out, Op op) {
  const detail::index_t size = detail::checked_size(first, last);
  return detail::transform(policy, size, detail::region_of("first", first, size), {}, out, op, first);
}

template <class Policy, class In1, class In2, class Out, class Op, detail::if_policy<Policy> = 0>
Out transform(const Policy& policy, In1 first1, In1 last1, In2 first2, Out out, Op op) {
  const detail::index_t size = detail::checked_size(first1, last1);
  const detail::region input1 = detail::region_of("first1", first1, size);
  return detail::transform(policy, size, input1, detail::region_of("first2", first2, size), out, op, first1, first2);
}

/// Transforms only where the predicate accepts the element, and leaves the other outputs as they are.
template <class Policy, class In, class Out, class Op, class Predicate, detail::if_policy<Policy> = 0>
Out transform_if(const Policy& policy, In first, In last, Out out, Op op, Predicate predicate) {
  const detail::absent none;
  return detail::transform_if(policy, detail::checked_size(first, last), none, none, first, out, op, predicate);
}

/// The same where it accepts the stencil's element. The inputs are read only there.
template <class Policy, class In, class Stencil, class Out, class Op, class Predicate, detail::if_policy<Policy> = 0>
Out transform_if(const Policy& policy, In first, In last, Stencil stencil, Out out, Op op, Predicate predicate) {
  return detail::transform_if(policy, detail::checked_size(first, last), first, detail::absent{}, stencil, out, op,
                              predicate);
}

template <class Policy, class In1, class In2, class Stencil, class Out, class Op, class Predicate,
          detail::if_policy<Policy> = 0>
Out transform_if(const Policy& policy, In1 first1, In1 last1, In2 first2, Stencil stencil, Out out, Op op,
                 Predicate predicate) {
  return detail::transform_if(policy, detail::checked_size(first1, last1), first1, first2, stencil, out, op, predicate);
}

// The same without a policy, under `tuned`.

template <class In, class Out, class Op>
Out transform(In first, In last, Out out, Op op) {
  return gpuprim::transform(tuned, first, last, out, op);
}

template <class In1, class In2, class Out, class Op>
Out transform(In1 first1, In1 last1, In2 first2, Out out, Op op) {
  return gpuprim::transform(tuned, first1, last1, first2, out, op);
}

template <class In, class... Rest>
auto transform_if(In first, In last, Rest... rest) {
  return gpuprim::transform_if(tuned, first, last, rest...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
