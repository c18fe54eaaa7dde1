// Calling a function for each index, on either processor.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Function>
__global__ void for_each_index_kernel(device_size size, Function function) {
  wait_for_previous_kernel();
#pragma unroll 1 // unrolled, it starts with a long division
  for (index_t i = grid_rank(), end = size.now(); i < end; i += grid_size()) {
    function(i);
  }
}

template <class Function>
void for_each_index(gpu_call& call, const device_size& size, Function function, bool overlaps_previous = false) {
  if (size.most() > 0) {
    grid launched = detail::thread_per_element(size);
    launched.overlaps_previous = overlaps_previous;
    detail::launch(call, for_each_index_kernel<Function>, launched, size, function);
  }
}

template <class Function>
void for_each_index(host_call& /*call*/, const device_size& size, Function function,
                    bool /*overlaps_previous*/ = false) {
  for (index_t i = 0, end = size.now(); i < end; ++i) {
    function(i);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
