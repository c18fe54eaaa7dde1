// Merge path: where any one output of a merge comes from, found with no merging. That lets each thread merge a stretch
// of its own.
//
//   left 1 3 5 7   right 2 3 8 9      the first 4 outputs, 1 2 3 3, take 2 from the left and 2 from the right
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

// Two sorted runs, [begin, middle) and [middle, end). Their merge fills [begin, end), and the left run wins ties.
template <class Index>
struct run_pair {
  Index begin;
  Index middle;
  Index end;

  // The next elements of the two runs, when the output has come to `position`, are at `left` and here.
  [[nodiscard]] __host__ __device__ Index right_at(Index position, Index left) const {
    return middle + position - left;
  }

  [[nodiscard]] __host__ __device__ Index least_left(Index position) const {
    return max_of(begin, position - (end - middle));
  }
  [[nodiscard]] __host__ __device__ Index most_left(Index position) const { return min_of(position, middle); }

  // Whether the element at `left` is among the outputs before `position`.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Keys, class Order>
  [[nodiscard]] __host__ __device__ bool is_taken(Index left, Index position, const Keys& keys,
                                                  const Order& order) const {
    return !order(keys[right_at(position, left) - 1], keys[left]);
  }

  template <class Keys, class Order>
  [[nodiscard]] __host__ __device__ Index left_at(Index position, const Keys& keys, const Order& order) const {
    Index low = least_left(position);
    Index high = most_left(position);
    while (low < high) {
      const Index probe = low + ((high - low) >> 1);
      if (is_taken(probe, position, keys, order)) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }
};

// Under a strict weak order, a stretch of the output takes between none and all of its elements from the left. If not,
// stretches overlap, and merging them would lose elements.
__host__ __device__ inline bool is_possible_stretch(index_t from_left, index_t length) {
  return from_left >= 0 && from_left <= length;
}

} // namespace gpuprim::detail
