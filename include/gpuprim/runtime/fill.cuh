// Writing one value to a range.
#pragma once

#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/support/iterator.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Out, class T>
__global__ void fill_kernel(Out out, index_t size, T value) {
  for (index_t i = grid_rank(); i < size; i += grid_size()) {
    store(out, i, value);
  }
}

template <class Out, class T>
void fill(gpu_call& call, Out out, index_t size, const T& value) {
  launch(call, fill_kernel<Out, T>, thread_per_element(size), out, size, value);
}

template <class Out, class T>
void fill(host_call& /*call*/, Out out, index_t size, const T& value) {
  for (index_t i = 0; i < size; ++i) {
    store(out, i, value);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
