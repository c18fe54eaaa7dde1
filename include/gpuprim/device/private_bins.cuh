// A block's own copy of some bins, in shared memory.
#pragma once

#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/packed.cuh>

namespace gpuprim::detail {

template <class T>
__device__ bool have_same_bits(const T& a, const T& b) {
  const packed<T> a_bits = detail::pack(a);
  const packed<T> b_bits = detail::pack(b);
  unsigned differences = 0;
  for (int i = 0; i < packed<T>::word_count; ++i) {
    differences |= a_bits.words[i] ^ b_bits.words[i];
  }
  return differences == 0;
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
  __device__ void for_each_used(unsigned count, const Sum& zero, Take take) const {
    __syncthreads();
    for (unsigned slot = rank; slot < count; slot += threads) {
      if (!detail::have_same_bits(sums[slot], zero)) {
        take(slot, sums[slot]);
      }
    }
  }
};

} // namespace gpuprim::detail
