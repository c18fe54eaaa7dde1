// What every other header builds on: the platform checks, the index type and a little integer arithmetic.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "gpuprim needs compute capability 7.5 or later: compile with -arch=native, or -arch=sm_75 and up"
#endif

// Kernels and all that leads to them live in an inline namespace named after the compiled architectures, the default
// stream and -G. Otherwise the linker would give two differently built libraries one copy of each template.
// clang does not tell host code the architectures, so there the namespace has no name, and nothing is shared.
// The version in the prefix changes whenever a kernel's parameters or a call's state do.
#define GPUPRIM_PASTE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...)                                             \
  a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p
#define GPUPRIM_JOIN(...) GPUPRIM_PASTE(__VA_ARGS__, , , , , , , , , , , , , , , , )

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define GPUPRIM_ABI_PREFIX v2_per_thread_sm
#else
#define GPUPRIM_ABI_PREFIX v2_sm
#endif

#if defined(__CUDA__) && !defined(__NVCC__)
#define GPUPRIM_ABI
#elif defined(__CUDA_ARCH_LIST__) && defined(__CUDACC_DEBUG__)
#define GPUPRIM_ABI GPUPRIM_JOIN(debug_, GPUPRIM_ABI_PREFIX, __CUDA_ARCH_LIST__)
#elif defined(__CUDA_ARCH_LIST__)
#define GPUPRIM_ABI GPUPRIM_JOIN(GPUPRIM_ABI_PREFIX, __CUDA_ARCH_LIST__)
#else
#define GPUPRIM_ABI GPUPRIM_ABI_PREFIX
#endif

// Precedes a __host__ __device__ template whose argument types may work on one side only.
#ifdef __NVCC__
#define GPUPRIM_CALLS_HOST_OR_DEVICE _Pragma("nv_exec_check_disable")
#else
#define GPUPRIM_CALLS_HOST_OR_DEVICE
#endif

namespace gpuprim::detail {

using index_t = std::int64_t;
using signed_128 = __int128_t;
using unsigned_128 = __uint128_t;

inline constexpr int warp_size = 32;
inline constexpr int widest_access = 16; // bytes that one thread loads or stores in one instruction
inline constexpr int sector_bytes = 32;  // that memory reads and writes at once
inline constexpr int line_bytes = 128;   // of a cache line

template <class T>
inline constexpr int size_of = static_cast<int>(sizeof(T));

template <class T>
__host__ __device__ constexpr T min_of(T a, T b) {
  return b < a ? b : a;
}

template <class T>
__host__ __device__ constexpr T max_of(T a, T b) {
  return a < b ? b : a;
}

template <class T, class Divisor>
__host__ __device__ constexpr T divide_up(T value, Divisor divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <class T, class Multiple>
__host__ __device__ constexpr T round_up(T value, Multiple multiple) {
  return divide_up(value, multiple) * multiple;
}

// The largest power of two that divides `value`, up to the power of two `limit`.
__host__ __device__ constexpr int power_of_two_factor(int value, int limit) { return min_of(value & -value, limit); }

// The greatest one; <numeric> would slow every build.
__host__ __device__ constexpr int common_factor(int a, int b) {
  while (b != 0) {
    const int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// How many elements of `element_bytes` fill `bytes`; one if even that is too large.
__host__ __device__ constexpr int elements_in(int bytes, int element_bytes) { return max_of(1, bytes / element_bytes); }

// std::addressof is no device function.
template <class T>
__host__ __device__ T* address_of(T& value) {
  return __builtin_addressof(value);
}

__host__ __device__ inline bool is_aligned(const void* pointer, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

} // namespace gpuprim::detail
