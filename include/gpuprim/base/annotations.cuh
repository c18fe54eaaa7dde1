// Macros that annotate templates.
#pragma once

#include <type_traits>

// In a list of template parameters, this does the job of C++20's `requires condition`.
#define GPUPRIM_REQUIRES(condition) std::enable_if_t<(condition), int> = 0

// Follows the overloads of `name` that take a policy, and adds those that take none and run under `tuned`.
#define GPUPRIM_DEFAULTS_TO_TUNED(name)                                                                                \
  template <class First, class... Rest, GPUPRIM_REQUIRES(!is_policy_v<First>)>                                         \
  auto name(First first, Rest... rest) -> decltype(gpuprim::name(tuned, first, rest...)) {                             \
    return gpuprim::name(tuned, first, rest...);                                                                       \
  }

// Precedes a __host__ __device__ template whose arguments may work on only one of the two processors. It stops nvcc
// from warning about the other.
#ifdef __NVCC__
#define GPUPRIM_CALLS_HOST_OR_DEVICE _Pragma("nv_exec_check_disable")
#else
#define GPUPRIM_CALLS_HOST_OR_DEVICE
#endif
