// Selection: copying the elements that a predicate accepts.
//
//   auto end = gpuprim::copy_if(v.begin(), v.end(), out.begin(), is_positive{});
//   gpuprim::copy_if_into(gpuprim::tuned.on(stream), x, x + n, out, device_count, is_positive{});
//
// - The predicate is asked once for each element or, if there is a stencil, for each element of that.
// - `out` needs room only for what is kept, and must not overlap an input.
// - The plain forms wait, and return the end of the output. The _into forms write its length to `count_out`.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/select/front.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Out, class Predicate, detail::if_policy<Policy> = 0>
Out copy_if(const Policy& policy, In first, In last, Out out, Predicate predicate) {
  return detail::copy_if<true>(policy, first, last, detail::absent{}, out, predicate);
}

template <class Policy, class In, class Stencil, class Out, class Predicate, detail::if_policy<Policy> = 0>
Out copy_if(const Policy& policy, In first, In last, Stencil stencil, Out out, Predicate predicate) {
  return detail::copy_if<true>(policy, first, last, stencil, out, predicate);
}

template <class Policy, class In, class Out, class CountOut, class Predicate, detail::if_policy<Policy> = 0>
void copy_if_into(const Policy& policy, In first, In last, Out out, CountOut count_out, Predicate predicate) {
  detail::copy_if_into(policy, first, last, detail::absent{}, out, count_out, predicate);
}

template <class Policy, class In, class Stencil, class Out, class CountOut, class Predicate,
          detail::if_policy<Policy> = 0>
void copy_if_into(const Policy& policy, In first, In last, Stencil stencil, Out out, CountOut count_out,
                  Predicate predicate) {
  detail::copy_if_into(policy, first, last, stencil, out, count_out, predicate);
}

/// The same elements as copy_if gives, in an order that may differ from run to run.
template <class Policy, class In, class Out, class Predicate, detail::if_policy<Policy> = 0>
Out unordered_copy_if(const Policy& policy, In first, In last, Out out, Predicate predicate) {
  return detail::copy_if<false>(policy, first, last, detail::absent{}, out, predicate);
}

// The same without a policy, under `tuned`.

template <class In, class... Rest>
auto copy_if(In first, In last, Rest... rest) {
  return gpuprim::copy_if(tuned, first, last, rest...);
}

template <class In, class... Rest>
void copy_if_into(In first, In last, Rest... rest) {
  gpuprim::copy_if_into(tuned, first, last, rest...);
}

template <class In, class Out, class Predicate>
Out unordered_copy_if(In first, In last, Out out, Predicate predicate) {
  return gpuprim::unordered_copy_if(tuned, first, last, out, predicate);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
