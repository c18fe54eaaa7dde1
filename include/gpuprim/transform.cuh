// Transform: out[i] = op(x[i]), or op(x[i], y[i]).
//
//   const auto saxpy = [=] __device__(float x, float y) { return a * x + y; };
//   gpuprim::transform(x.begin(), x.end(), y.begin(), y.begin(), saxpy);
//
// - `op` is called once for each element, in no particular order, on copies of the elements. A zip iterator gives it a
//   tuple of const references instead, so that it may leave an element unread.
// - `out` may be either input; any other overlap with an input is refused. Each call returns the end of the output.
//
// Each policy has a file in transform/, which shows its strategy:
//
//   naive.cuh           one element for each thread
//   shared_memory.cuh   a tile staged in shared memory
//   warp_shuffle.cuh    coalesced words, shuffled into each lane's struct
//   tuned.cuh           wide accesses, many in flight
//   host.cuh            one loop on the CPU
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/transform/dispatch.cuh>
#include <gpuprim/transform/each_index.cuh>
#include <gpuprim/transform/host.cuh>
#include <gpuprim/transform/naive.cuh>
#include <gpuprim/transform/shared_memory.cuh>
#include <gpuprim/transform/tuned.cuh>
#include <gpuprim/transform/warp_shuffle.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// out[i] = op(x[i]).
template <class Policy, class In, class Out, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform(const Policy& policy, In first, last_t<In> last, Out out, Op op) {
  GPUPRIM_NVTX_RANGE();
  const auto size = detail::checked_range<Policy>(first, last);
  return detail::dispatch_transform(policy, size, detail::region_of("first", first, size), {}, out, op, first);
}

/// out[i] = op(x[i], y[i]).
template <class Policy, class In1, class In2, class Out, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, Out out, Op op) {
  GPUPRIM_NVTX_RANGE();
  const auto size = detail::checked_range<Policy>(first1, last1);
  const auto input1 = detail::region_of("first1", first1, size);
  return detail::dispatch_transform(policy, size, input1, detail::region_of("first2", first2, size), out, op, first1,
                                    first2);
}

/// out[i] = op(x[i]) where the predicate accepts x[i]. The other outputs stay as they are.
template <class Policy, class In, class Out, class Op, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_if(const Policy& policy, In first, last_t<In> last, Out out, Op op, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  const detail::absent none;
  return detail::dispatch_transform_if(policy, detail::checked_range<Policy>(first, last), none, none, first, out, op,
                                       predicate);
}

/// out[i] = op(x[i]) where the predicate accepts stencil[i]. The input is read only there.
template <class Policy, class In, class Stencil, class Out, class Op, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, Op op,
                 Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_transform_if(policy, detail::checked_range<Policy>(first, last), first, detail::absent{},
                                       stencil, out, op, predicate);
}

/// out[i] = op(x[i], y[i]) where the predicate accepts stencil[i]. The inputs are read only there.
template <class Policy, class In1, class In2, class Stencil, class Out, class Op, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transform_if(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, Stencil stencil, Out out, Op op,
                 Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_transform_if(policy, detail::checked_range<Policy>(first1, last1), first1, first2, stencil,
                                       out, op, predicate);
}

/// As transform(tuned, first, last, out, op).
template <class In, class Out, class Op>
Out transform(In first, last_t<In> last, Out out, Op op) {
  return gpuprim::transform(tuned, first, last, out, op);
}

/// As transform(tuned, first1, last1, first2, out, op).
template <class In1, class In2, class Out, class Op>
Out transform(In1 first1, last_t<In1> last1, In2 first2, Out out, Op op) {
  return gpuprim::transform(tuned, first1, last1, first2, out, op);
}

/// As transform_if(tuned, first, last, out, op, predicate).
template <class In, class Out, class Op, class Predicate>
Out transform_if(In first, last_t<In> last, Out out, Op op, Predicate predicate) {
  return gpuprim::transform_if(tuned, first, last, out, op, predicate);
}

/// As transform_if(tuned, first, last, stencil, out, op, predicate).
template <class In, class Stencil, class Out, class Op, class Predicate>
Out transform_if(In first, last_t<In> last, Stencil stencil, Out out, Op op, Predicate predicate) {
  return gpuprim::transform_if(tuned, first, last, stencil, out, op, predicate);
}

/// As transform_if(tuned, first1, last1, first2, stencil, out, op, predicate).
template <class In1, class In2, class Stencil, class Out, class Op, class Predicate>
Out transform_if(In1 first1, last_t<In1> last1, In2 first2, Stencil stencil, Out out, Op op, Predicate predicate) {
  return gpuprim::transform_if(tuned, first1, last1, first2, stencil, out, op, predicate);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
