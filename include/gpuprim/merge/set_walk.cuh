// The walk through two sorted runs that all four set operations take. The k-th copy of a key on the left pairs with its
// k-th copy on the right, and each step takes a pair, or an element that has no partner.
//
//   left    1   2 2 2       union 1 2 2 2 3    intersection 2 2    difference 1 2    symmetric difference 1 2 3
//   right       2 2   3
//
// A thread can start anywhere. It finds its place by merge path, and then evens out the copies of the key that it has
// landed in. This is Baxter's balanced path.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/merge_path.cuh>

namespace gpuprim::detail {

// Which steps give an output. A pair gives its left element.
struct set_rule {
  bool keeps_left;
  bool keeps_pair;
  bool keeps_right;

  [[nodiscard]] index_t most_outputs(index_t left, index_t right) const {
    return (keeps_left ? left : min_of(left, right)) + (keeps_right ? right : 0);
  }
};

inline constexpr set_rule union_rule{true, true, true};
inline constexpr set_rule intersection_rule{false, true, false};
inline constexpr set_rule difference_rule{true, false, false};
inline constexpr set_rule symmetric_difference_rule{true, false, true};

template <class Index>
struct set_step {
  Index source;
  bool is_kept;
};

template <class Index>
struct set_walk {
  Index left;
  Index right;

  // After `position` elements of the merged order, or one more if that would part a pair.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <int TileSize = 1, class Keys, class Order>
  __host__ __device__ static set_walk at(const run_pair<Index>& runs, Index position, const Keys& keys,
                                         const Order& order) {
    const Index left = runs.template left_at<TileSize>(position, keys, order);
    const Index right = runs.right_at(position, left);
    if (position == runs.end) {
      return {left, right};
    }
    const Index next = right < runs.end && (left == runs.middle || order(keys[right], keys[left])) ? right : left;
    const Index left_copies = copies<true>(keys, order, next, left - 1, left - runs.begin);
    const Index right_copies = copies<true>(keys, order, next, right - 1, right - runs.middle);
    const Index taken = left_copies + right_copies;
    const Index partners = right_copies + copies<false>(keys, order, next, right, min_of(runs.end - right, taken));

    const Index from_left = min_of(left_copies, max_of((taken + 1) / 2, taken - partners));
    const Index from_right = max_of(taken - from_left, min_of(from_left, partners));
    return {left - left_copies + from_left, right - right_copies + from_right};
  }

  [[nodiscard]] __host__ __device__ Index position(const run_pair<Index>& runs) const {
    return left + right - runs.middle;
  }

  // There must be an element left. Past the end of a run, another key is compared, and the answer ignored.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Keys, class Order>
  __host__ __device__ set_step<Index> step(const run_pair<Index>& runs, const set_rule& rule, const Keys& keys,
                                           const Order& order) {
    const auto left_key = keys[min_of(left, runs.end - 1)];
    const auto right_key = keys[min_of(right, runs.end - 1)];
    const bool is_less = order(left_key, right_key);
    const bool is_greater = order(right_key, left_key);
    const bool left_alone = right == runs.end || (left < runs.middle && is_less);
    const bool right_alone = !left_alone && (left == runs.middle || is_greater);
    const set_step<Index> taken{right_alone ? right : left, left_alone    ? rule.keeps_left
                                                            : right_alone ? rule.keeps_right
                                                                          : rule.keeps_pair};
    left += right_alone ? 0 : 1;
    right += left_alone ? 0 : 1;
    return taken;
  }

private:
  // How many of the `most` keys from `start` on, or Back from it, equal the one at `key`. Copies are mostly few, or
  // fill all that is left, so the steps grow fast. Once one has gone too far, a binary search follows.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <bool Back, class Keys, class Order>
  __host__ __device__ static Index copies(const Keys& keys, const Order& order, Index key, Index start, Index most) {
    Index found = 0;
    Index stride = 1;
    while (found < most) {
      const Index probe = stride > 0 ? min_of(found + stride, most) - 1 : found + ((most - found) >> 1);
      if (Back ? order(keys[start - probe], keys[key]) : order(keys[key], keys[start + probe])) {
        most = probe;
        stride = 0;
      } else {
        found = probe + 1;
        stride *= min_of<Index>(max_of<Index>(stride, 2), 256);
      }
    }
    return found;
  }
};

// If the input is not sorted, the walks of different threads may overlap, and give more than any sorted one could. So
// only the first `room` outputs are written.
struct set_result {
  index_t room;
  index_t* count;
};

} // namespace gpuprim::detail
