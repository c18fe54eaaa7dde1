// A warp working together in registers. All 32 lanes must make each call.
#pragma once

#include <gpuprim/device/storage.cuh>
#include <gpuprim/device/thread.cuh>

namespace gpuprim::detail {

inline constexpr unsigned whole_warp = 0xffffffffU;

// The value that lane `source` holds, for any type. Lanes are counted modulo 32.
template <class T>
__device__ T shuffle(const T& value, int source) {
  packed<T> bits = pack(value);
#pragma unroll(packed<T>::unrolled_words)
  for (int i = 0; i < packed<T>::word_count; ++i) {
    bits.words[i] = __shfl_sync(whole_warp, bits.words[i], source);
  }
  return bits.get();
}

// What a scan across a group gives each thread.
template <class T>
struct group_prefix {
  maybe<T> before; // the fold of all lower ranks
  T total;
};

// Warps and blocks offer the same two collectives. The first `count` ranks hold a value, and order is kept.
struct warp_group {
  static constexpr int size = warp_size;

  __device__ static int rank() { return lane_index(); }

  // The result is in rank 0.
  template <class T, class Op>
  __device__ static T reduce(T value, int count, const Op& op) {
    // After each step a lane holds the fold of 2 * distance lanes, starting with its own.
    for (int distance = 1; distance < size; distance *= 2) {
      const T right = shuffle(value, rank() + distance);
      if (rank() + distance < count) {
        value = op(value, right);
      }
    }
    return value;
  }

  template <class T, class Op>
  __device__ static group_prefix<T> scan(T value, int count, const Op& op) {
    // After each step a lane holds the fold of up to 2 * distance lanes, ending with its own.
    for (int distance = 1; distance < size; distance *= 2) {
      const T left = shuffle(value, rank() - distance);
      if (rank() >= distance && rank() < count) {
        value = op(left, value);
      }
    }
    return {{shuffle(value, rank() - 1), rank() > 0 && rank() < count}, shuffle(value, count - 1)};
  }
};

// Folds the values of the lanes in `peers`, a set that includes the caller. The result is in the lowest of them.
template <class T, class Op>
__device__ T reduce_peers(T value, unsigned peers, const Op& op) {
  constexpr int none = -1;
  int next = __ffs(static_cast<int>(peers & (~1U << lane_index()))) - 1;
  // Each step doubles both the run of peers that a lane has folded and the distance to `next`.
  while (__any_sync(whole_warp, next != none)) {
    const T right = shuffle(value, next);
    const int after_next = shuffle(next, next);
    if (next != none) {
      value = op(value, right);
      next = after_next;
    }
  }
  return value;
}

} // namespace gpuprim::detail
