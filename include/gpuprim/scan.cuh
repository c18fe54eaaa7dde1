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
// Each policy has a file in scan/, which shows its strategy:
//
//   naive.cuh           log2(n) passes over global memory
//   shared_memory.cuh   reduce-then-scan by blocks, in shared memory
//   warp_shuffle.cuh    reduce-then-scan by warps, with shuffles
//   tuned.cuh           a single pass, in a fixed order
//   host.cuh            one loop on the CPU
//
// Every function here checks its arguments, and then calls the run_scan of that file. That gets the `call`, which holds
// the stream and hands out scratch memory; the `input`, whose input[i] is element i converted to T; and the `kind` of
// scan, inclusive or exclusive. Indices have the type index_t, a 64-bit integer.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/scan/dispatch.cuh>
#include <gpuprim/scan/host.cuh>
#include <gpuprim/scan/naive.cuh>
#include <gpuprim/scan/shared_memory.cuh>
#include <gpuprim/scan/tuned.cuh>
#include <gpuprim/scan/warp_shuffle.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// out[i] = x[0] op ... op x[i].
template <class Policy, class In, class Out, class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out inclusive_scan(const Policy& policy, In first, last_t<In> last, Out out, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  const value_type_t<In>* const no_init = nullptr;
  return detail::scan(policy, first, last, out, no_init, detail::scan_kind::inclusive, op);
}

/// out[i] = init op x[0] op ... op x[i].
template <class Policy, class In, class Out, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out inclusive_scan(const Policy& policy, In first, last_t<In> last, Out out, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::inclusive, op);
}

/// out[i] = init op x[0] op ... op x[i - 1].
template <class Policy, class In, class Out, class T, class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out exclusive_scan(const Policy& policy, In first, last_t<In> last, Out out, T init, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::exclusive, op);
}

/// out[i] = 0 + x[0] + ... + x[i - 1].
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out exclusive_scan(const Policy& policy, In first, last_t<In> last, Out out) {
  return gpuprim::exclusive_scan(policy, first, last, out, default_init<value_type_t<In>>());
}

/// out[i] = unary(x[0]) op ... op unary(x[i]), in the type of unary's result. The host cannot know that type for a
/// device lambda that does not declare it, so then the output's type is used.
template <class Policy, class In, class Out, class Unary, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_inclusive_scan(const Policy& policy, In first, last_t<In> last, Out out, Unary unary, Op op) {
  GPUPRIM_NVTX_RANGE();
  const auto* const no_init = detail::result_pointer<Unary, value_type_t<In>, value_type_t<Out>>();
  return detail::scan(policy, first, last, out, no_init, detail::scan_kind::inclusive, op, unary);
}

/// out[i] = init op unary(x[0]) op ... op unary(x[i]).
template <class Policy, class In, class Out, class Unary, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_inclusive_scan(const Policy& policy, In first, last_t<In> last, Out out, Unary unary, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::inclusive, op, unary);
}

/// out[i] = init op unary(x[0]) op ... op unary(x[i - 1]).
template <class Policy, class In, class Out, class Unary, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_exclusive_scan(const Policy& policy, In first, last_t<In> last, Out out, Unary unary, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::scan(policy, first, last, out, detail::address_of(init), detail::scan_kind::exclusive, op, unary);
}

/// As inclusive_scan(tuned, first, last, out, op).
template <class In, class Out, class Op = default_plus>
Out inclusive_scan(In first, last_t<In> last, Out out, Op op = {}) {
  return gpuprim::inclusive_scan(tuned, first, last, out, op);
}

/// As inclusive_scan(tuned, first, last, out, init, op).
template <class In, class Out, class T, class Op>
Out inclusive_scan(In first, last_t<In> last, Out out, T init, Op op) {
  return gpuprim::inclusive_scan(tuned, first, last, out, init, op);
}

/// As exclusive_scan(tuned, first, last, out, init, op).
template <class In, class Out, class T, class Op = default_plus>
Out exclusive_scan(In first, last_t<In> last, Out out, T init, Op op = {}) {
  return gpuprim::exclusive_scan(tuned, first, last, out, init, op);
}

/// As exclusive_scan(tuned, first, last, out).
template <class In, class Out>
Out exclusive_scan(In first, last_t<In> last, Out out) {
  return gpuprim::exclusive_scan(tuned, first, last, out);
}

/// As transform_inclusive_scan(tuned, first, last, out, unary, op).
template <class In, class Out, class Unary, class Op>
Out transform_inclusive_scan(In first, last_t<In> last, Out out, Unary unary, Op op) {
  return gpuprim::transform_inclusive_scan(tuned, first, last, out, unary, op);
}

/// As transform_inclusive_scan(tuned, first, last, out, unary, init, op).
template <class In, class Out, class Unary, class T, class Op>
Out transform_inclusive_scan(In first, last_t<In> last, Out out, Unary unary, T init, Op op) {
  return gpuprim::transform_inclusive_scan(tuned, first, last, out, unary, init, op);
}

/// As transform_exclusive_scan(tuned, first, last, out, unary, init, op).
template <class In, class Out, class Unary, class T, class Op>
Out transform_exclusive_scan(In first, last_t<In> last, Out out, Unary unary, T init, Op op) {
  return gpuprim::transform_exclusive_scan(tuned, first, last, out, unary, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
