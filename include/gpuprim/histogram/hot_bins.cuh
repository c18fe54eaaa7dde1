// Extra copies for the few bins that take much of the samples, as under Zipf's law, when there is no room to copy all.
//
// Bin b can live only in slot b % slot_count. Each thread counts one sample beforehand, and a slot goes to the bin
// that was seen most.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>

namespace gpuprim::detail {

struct hot_bins {
  static constexpr unsigned least_copies = 16;
  static constexpr unsigned least_slots = 16;
  static constexpr unsigned most_slots = 128;
  static constexpr unsigned votes_of_a_hot_bin = 6;
  static constexpr unsigned bin_bits = 20;
  static constexpr unsigned nobody = (1U << bin_bits) - 1;

  unsigned* owners;
  unsigned slot_count; // a power of two

  // The whole block calls this, which ends with a barrier. `counts` is shared memory with a word for each of the bins.
  // If no bin turns out to be hot, it gives up its slots.
  __device__ void elect(unsigned my_bin, unsigned bin_count, unsigned* counts) {
    const bool votes = my_bin < bin_count;
    for (unsigned slot = thread_index(); slot < slot_count; slot += block_size()) {
      owners[slot] = nobody;
    }
    if (votes) {
      atomicExch(counts + my_bin, 0U);
    }
    __syncthreads();
    const unsigned earlier_votes = votes ? atomicAdd(counts + my_bin, 1U) : 0;
    if (earlier_votes > 0) {
      atomicMax(owners + slot_of(my_bin), earlier_votes << bin_bits | my_bin);
    }
    const unsigned votes_by_chance = 4 * blockDim.x / max_of(bin_count, 1U);
    if (__syncthreads_count(earlier_votes >= votes_of_a_hot_bin + votes_by_chance ? 1 : 0) == 0) {
      slot_count = 0;
    }
  }

  [[nodiscard]] __device__ unsigned slot_of(unsigned bin) const { return bin & (slot_count - 1); }
  [[nodiscard]] __device__ unsigned owner_of(unsigned slot) const { return owners[slot] & nobody; }
  [[nodiscard]] __device__ bool has(unsigned bin) const { return owner_of(slot_of(bin)) == bin; }
};

} // namespace gpuprim::detail
