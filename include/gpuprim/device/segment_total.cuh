// The operator that turns any scan into a segmented one (Blelloch). A head is the first element of a segment.
#pragma once

namespace gpuprim::detail {

// Sums up a stretch of elements: the total since its last head, and the number of its heads.
template <class T, class Count>
struct segment_total {
  T value;
  Count heads;
};

// Associative if `op` is, and never gives it operands from two segments.
template <class Op>
struct restart_at_heads {
  Op op;

  template <class T, class Count>
  __device__ segment_total<T, Count> operator()(const segment_total<T, Count>& left,
                                                const segment_total<T, Count>& right) const {
    return {right.heads > 0 ? right.value : op(left.value, right.value), left.heads + right.heads};
  }
};

} // namespace gpuprim::detail
