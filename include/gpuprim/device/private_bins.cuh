// A block's own copy of some bins, in shared memory.
#pragma once

#include <gpuprim/device/atomic.cuh>

namespace gpuprim::detail {

template <class T>
__device__ bool is_all_zero_bits(const T& value) {
  unsigned any = 0;
  for (const unsigned word : pack(value).words) {
    any |= word;
  }
  return any == 0;
}

// The whole block calls clear and for_each_used, which each include a barrier.
template <class Sum>
struct private_bins {
  Sum* sums;
  unsigned rank;
  unsigned threads;
  atomic_adder<Sum> adder;

  __device__ void clear(unsigned count, const Sum& zero) const {
    for (unsigned slot = rank; slot < count; slot += threads) {
      sums[slot] = zero;
    }
    __syncthreads();
  }

  __device__ void add(unsigned slot, const Sum& weight) const { adder(sums + slot, weight); }

  // Calls take(slot, sum) in one thread for each bin that is not zero.
  template <class Take>
  __device__ void for_each_used(unsigned count, Take take) const {
    __syncthreads();
    for (unsigned slot = rank; slot < count; slot += threads) {
      if (!is_all_zero_bits(sums[slot])) {
        take(slot, sums[slot]);
      }
    }
  }
};

} // namespace gpuprim::detail
