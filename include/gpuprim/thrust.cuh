// All of gpuprim, taking Thrust's execution policies too, so that a port only changes thrust:: to gpuprim::.
//
//   thrust::device, thrust::cuda::par    tuned, and waits
//   thrust::cuda::par.on(stream)         tuned on that stream, and waits
//   thrust::cuda::par_nosync[.on(s)]     tuned.on(stream): waits only to return a result
//   thrust::host, thrust::seq            host
//
// An allocator in the policy is accepted and not used: gpuprim keeps its own scratch.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/strategies.cuh>
#include <gpuprim/gpuprim.cuh>
#include <gpuprim/policy/basic_policy.cuh>

#include <thrust/execution_policy.h>
#include <thrust/system/cuda/detail/util.h>
#include <thrust/system/cuda/execution_policy.h>

namespace gpuprim::detail {

// These two are declared only for decltype. A policy's own system is its nearest base, so it is the best match.
template <class Derived>
policy<tuned_strategy<>> counterpart_of(const THRUST_NS_QUALIFIER::cuda::execution_policy<Derived>&);
template <class Derived>
policy<host_strategy> counterpart_of(const THRUST_NS_QUALIFIER::execution_policy<Derived>&);

template <class Policy>
struct policy_adapter<Policy, std::void_t<decltype(detail::counterpart_of(std::declval<const Policy&>()))>> {
  static constexpr bool adapts = true;
  using type = decltype(detail::counterpart_of(std::declval<const Policy&>()));

  static type adapt([[maybe_unused]] Policy theirs) {
    if constexpr (std::is_same_v<type, policy<tuned_strategy<>>>) {
      const bool waits = THRUST_NS_QUALIFIER::cuda_cub::must_perform_optional_synchronization(theirs);
      return type(call_options{THRUST_NS_QUALIFIER::cuda_cub::stream(theirs), !waits, {}});
    } else {
      return {};
    }
  }
};

} // namespace gpuprim::detail

#endif
