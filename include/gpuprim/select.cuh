// Selection: copying the elements that a predicate accepts.
//
//   auto end = gpuprim::copy_if(v.begin(), v.end(), out.begin(), is_positive{});
//   gpuprim::copy_if_into(gpuprim::tuned.on(stream), x, x + n, out, device_count, is_positive{});
//
// - The predicate is asked once for each element or, if there is a stencil, for each element of that.
// - `out` needs room only for what is kept, and must not overlap an input.
// - The plain forms wait, and return the end of the output. The _into forms write its length to `count_out`.
//
// The named policies use their own scan (select/by_scan.cuh), and `tuned` has a single pass.
// For unordered_copy_if they use atomics instead (select/append.cuh).
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/select/append.cuh>
#include <gpuprim/select/by_scan.cuh>
#include <gpuprim/select/dispatch.cuh>
#include <gpuprim/select/tuned.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Copies the elements that the predicate accepts, in their order.
template <class Policy, class In, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out copy_if(const Policy& policy, In first, last_t<In> last, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_copy_if<true>(policy, first, last, detail::absent{}, out, predicate);
}

/// Copies each x[i] for which the predicate accepts stencil[i], in their order.
template <class Policy, class In, class Stencil, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out copy_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_copy_if<true>(policy, first, last, stencil, out, predicate);
}

/// Copies the elements that the predicate accepts, and writes their number to *count_out. On a stream it does not wait.
template <class Policy, class In, class Out, class CountOut, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void copy_if_into(const Policy& policy, In first, last_t<In> last, Out out, CountOut count_out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_copy_if_into(policy, first, last, detail::absent{}, out, count_out, predicate);
}

/// The same, for each x[i] for which the predicate accepts stencil[i].
template <class Policy, class In, class Stencil, class Out, class CountOut, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void copy_if_into(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, CountOut count_out,
                  Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_copy_if_into(policy, first, last, stencil, out, count_out, predicate);
}

/// Copies the elements that the predicate accepts, in an order that may differ from run to run.
template <class Policy, class In, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out unordered_copy_if(const Policy& policy, In first, last_t<In> last, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_copy_if<false>(policy, first, last, detail::absent{}, out, predicate);
}

/// As copy_if(tuned, first, last, out, predicate).
template <class In, class Out, class Predicate>
Out copy_if(In first, last_t<In> last, Out out, Predicate predicate) {
  return gpuprim::copy_if(tuned, first, last, out, predicate);
}

/// As copy_if(tuned, first, last, stencil, out, predicate).
template <class In, class Stencil, class Out, class Predicate>
Out copy_if(In first, last_t<In> last, Stencil stencil, Out out, Predicate predicate) {
  return gpuprim::copy_if(tuned, first, last, stencil, out, predicate);
}

/// As copy_if_into(tuned, first, last, out, count_out, predicate).
template <class In, class Out, class CountOut, class Predicate>
void copy_if_into(In first, last_t<In> last, Out out, CountOut count_out, Predicate predicate) {
  gpuprim::copy_if_into(tuned, first, last, out, count_out, predicate);
}

/// As copy_if_into(tuned, first, last, stencil, out, count_out, predicate).
template <class In, class Stencil, class Out, class CountOut, class Predicate>
void copy_if_into(In first, last_t<In> last, Stencil stencil, Out out, CountOut count_out, Predicate predicate) {
  gpuprim::copy_if_into(tuned, first, last, stencil, out, count_out, predicate);
}

/// As unordered_copy_if(tuned, first, last, out, predicate).
template <class In, class Out, class Predicate>
Out unordered_copy_if(In first, last_t<In> last, Out out, Predicate predicate) {
  return gpuprim::unordered_copy_if(tuned, first, last, out, predicate);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
