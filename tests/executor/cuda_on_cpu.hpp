// CUDA's keywords and device functions in plain C++. The executor's build includes this before every source file.
#pragma once

#include "scheduler.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <cstring>
#include <tuple>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's names
#define GPUPRIM_ON_EXECUTOR
#undef __shared__
#undef __align__
#undef __launch_bounds__
#define __shared__ thread_local
#define __align__(bytes)
#define __launch_bounds__(...)
#define dynamic_shared_memory (*executor_shared_memory)
#define cudaLaunchKernelEx executor::launch

inline void __syncthreads(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  executor::join_block(file, line);
}
inline int __syncthreads_count(bool vote, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  return executor::join_block(file, line, vote);
}
inline void __nanosleep(unsigned /*nanoseconds*/) { executor::sleep(); }
inline void __threadfence() {}
inline void __threadfence_block() {}

inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return static_cast<unsigned>(executor::join_warp(executor::collective::ballot, mask, vote ? 1 : 0));
}
inline bool __any_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote) != 0; }
inline bool __all_sync(unsigned mask, bool vote) { return __ballot_sync(mask, !vote) == 0; }
inline void __syncwarp(unsigned mask = 0xffffffffU) { __ballot_sync(mask, false); }
inline unsigned __shfl_sync(unsigned mask, unsigned value, int source) {
  return static_cast<unsigned>(executor::join_warp(executor::collective::shuffle, mask, value, source));
}
// A lane whose source does not exist keeps its own value.
inline unsigned __shfl_down_sync(unsigned mask, unsigned value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, static_cast<int>(lane + distance < 32 ? lane + distance : lane));
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned value, unsigned distance) {
  const unsigned lane = threadIdx.x % 32;
  return __shfl_sync(mask, value, static_cast<int>(lane >= distance ? lane - distance : lane));
}
inline unsigned __match_any_sync(unsigned mask, std::uint64_t value) {
  return static_cast<unsigned>(executor::join_warp(executor::collective::match, mask, value));
}
// Lanes need never arrive together.
inline unsigned __activemask() { return 1U << threadIdx.x % 32; }
inline long long clock64() {
  static long long cycles = 0;
  return cycles += 10;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return static_cast<unsigned>((std::uint64_t{high} << 32U | low) >> shift % 32);
}
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(static_cast<unsigned>(bits)); }

// Only one fiber runs at a time, so a plain update is atomic.
template <class T>
T atomicExch(T* address, T value) {
  const T old = *address;
  *address = value;
  return old;
}
template <class T>
T atomicCAS(T* address, T expected, T value) {
  return atomicExch(address, *address == expected ? value : *address);
}
template <class T>
T atomicAdd(T* address, T value) {
  return atomicExch<T>(address, *address + value);
}
template <class T>
T atomicMin(T* address, T value) {
  return atomicExch<T>(address, std::min(*address, value));
}
template <class T>
T atomicMax(T* address, T value) {
  return atomicExch<T>(address, std::max(*address, value));
}
template <class T>
T atomicAnd(T* address, T value) {
  return atomicExch<T>(address, *address & value);
}
template <class T>
T atomicOr(T* address, T value) {
  return atomicExch<T>(address, *address | value);
}
template <class T>
T atomicXor(T* address, T value) {
  return atomicExch<T>(address, *address ^ value);
}
inline unsigned atomicInc(unsigned* address, unsigned limit) {
  return atomicExch(address, *address >= limit ? 0 : *address + 1);
}
inline unsigned atomicDec(unsigned* address, unsigned limit) {
  return atomicExch(address, *address == 0 || *address > limit ? limit : *address - 1);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace executor {

// Whether kernels may use ordinary host memory. On by default, since Thrust's serial back end allocates that.
void let_kernels_reach_host_memory(bool allowed);

// As on a system where the GPU knows pinned host memory by another address.
void map_host_memory_at_offset(int bytes);

// Each thread calls run(closure). A std::function for each kernel would be a fifth of all the code to compile.
cudaError_t run_kernel(const cudaLaunchConfig_t& config, const void* identity, void (*run)(const void*),
                       const void* closure);

template <class... Parameters, class... Arguments>
cudaError_t launch(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...), const Arguments&... arguments) {
  const auto call = [&] { kernel(arguments...); };
  return run_kernel(
      *config, reinterpret_cast<const void*>(kernel),
      [](const void* closure) { (*static_cast<decltype(&call)>(closure))(); }, &call);
}

} // namespace executor
