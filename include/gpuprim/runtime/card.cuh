// What tunings derive from the properties of the current GPU.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/remembered.cuh>

namespace gpuprim::detail {

inline constexpr int reserved_shared_bytes = 1024; // that CUDA itself takes for each block

// The shared memory that a block may have if two are to fit on a multiprocessor. One can then load while the other
// waits.
inline int shared_bytes_for_two_blocks(const gpu_call& call) {
  return (call.max_shared_bytes() - reserved_shared_bytes) / 2;
}

// How many blocks with that much shared memory fit on a multiprocessor.
inline int blocks_in_shared_memory(const gpu_call& call, int shared_bytes) {
  return (call.max_shared_bytes() + reserved_shared_bytes) / (shared_bytes + reserved_shared_bytes);
}

// The memory's peak speed, or 0 if the GPU does not say.
inline int memory_gigabytes_per_second(const gpu_call& call) {
  return detail::remembered(call.device(), [&] {
    const auto or_zero = [&](cudaDeviceAttr which) {
      int value = 0;
      return detail::succeeded(cudaDeviceGetAttribute(&value, which, call.device())) ? index_t{value} : 0;
    };
    constexpr int transfers_per_cycle = 2;
    const index_t kilobits =
        or_zero(cudaDevAttrMemoryClockRate) * transfers_per_cycle * or_zero(cudaDevAttrGlobalMemoryBusWidth);
    return static_cast<int>(kilobits / 8 / 1'000'000);
  });
}

} // namespace gpuprim::detail
