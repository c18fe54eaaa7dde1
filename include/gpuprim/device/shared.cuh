// A block's dynamic shared memory. The library's kernels declare no other.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

// All of it, as an array of T. The launch gives its size.
template <class T>
__device__ T* shared_array() {
  extern __shared__ __align__(128) unsigned char dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

template <class Storage>
__device__ Storage& shared_storage() {
  return *shared_array<Storage>();
}

// The largest block, up to `preferred`, that can keep an element for each thread in shared memory.
constexpr int threads_that_fit(int preferred, int element_bytes) {
  int threads = preferred;
  while (threads * element_bytes > (threads > warp_size ? 32 : 48) * 1024) { // less than a warp only if it must be
    threads /= 2;
  }
  return threads;
}

} // namespace gpuprim::detail
