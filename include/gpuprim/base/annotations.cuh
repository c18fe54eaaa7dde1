// Macros that annotate templates.
#pragma once

#include <type_traits>

// In a list of template parameters, this does the job of C++20's `requires condition`.
#define GPUPRIM_REQUIRES(condition) std::enable_if_t<(condition), int> = 0

// Precedes a __host__ __device__ template whose arguments may work on only one of the two processors. It stops nvcc
// from warning about the other.
#ifdef __NVCC__
#define GPUPRIM_CALLS_HOST_OR_DEVICE _Pragma("nv_exec_check_disable")
#else
#define GPUPRIM_CALLS_HOST_OR_DEVICE
#endif
