// A block's counts in 4 bits each, eight to a word of shared memory, so that a window holds eight times as many bins.
//
// An atomic gives the old word, which shows whether the counter wrapped. Its bin is then owed 16. The carry went into
// the next counter, whose bin therefore owes 1, and which may have wrapped in turn. Both are settled in global memory.
//
//   counters   3 15 15    + 1 on the right    4  0  0
//   global                                   -1 +15 +16
#pragma once

#include <gpuprim/device/thread.cuh>

#include <cstdint>

namespace gpuprim::detail {

// add(bin, amount) adds to a bin in global memory. The whole block calls clear and hand_in, which each include a
// barrier.
struct narrow_counters {
  static constexpr unsigned bits = 4;
  static constexpr unsigned most = (1U << bits) - 1;
  static constexpr unsigned per_word = 32 / bits;
  static constexpr unsigned ones = UINT32_MAX / most; // 1 in every counter

  unsigned* words;
  unsigned count;

  __device__ void clear() const {
    for (unsigned word = thread_index(); word * per_word < count; word += block_size()) {
      words[word] = 0;
    }
    __syncthreads();
  }

  // The whole warp calls this. A lane whose bin is `count` or more adds 0 somewhere, which is cheaper than a branch.
  template <class Add>
  __device__ void increment(unsigned bin, Add add) const {
    const unsigned shift = bin % per_word * bits;
    const unsigned mask = bin < count ? most << shift : 0;
    const unsigned old = atomicAdd(words + (bin < count ? bin / per_word : lane_index()), mask & ones);
    if ((old & mask) == most << shift) {
      settle(bin, old >> shift, add);
    }
    __syncwarp(); // lanes that have settled would otherwise stay apart
  }

  template <class Add>
  __device__ void hand_in(Add add) const {
    __syncthreads();
    for (unsigned bin = thread_index(); bin < count; bin += block_size()) {
      if (const unsigned counter = words[bin / per_word] >> bin % per_word * bits & most; counter > 0) {
        add(bin, static_cast<int>(counter));
      }
    }
  }

private:
  // `old` has the counters from that of `bin` up.
  template <class Add>
  __device__ void settle(unsigned bin, unsigned old, Add add) const {
    add(bin, int{most + 1});
#pragma unroll 1
    for (++bin; bin % per_word != 0 && bin < count; ++bin) {
      old >>= bits;
      const bool wraps = (old & most) == most;
      add(bin, wraps ? int{most} : -1);
      if (!wraps) {
        return;
      }
    }
  }
};

} // namespace gpuprim::detail
