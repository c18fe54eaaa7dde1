// Keeping the weights of a crowded bin away from atomics, which would take turns.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/standard_operators.cuh>

namespace gpuprim::detail {

// Each thread adds up one bin in a register, and picks that bin by a running majority vote. The whole warp makes each
// call. Whatever is not kept goes to add(bin, weight), unless its bin is `count` or more.
template <class Sum>
class crowded_bin {
public:
  __device__ crowded_bin(unsigned count, const Sum& zero) : count_(count), bin_(count), sum_(zero) {}

  template <class Add>
  __device__ void take(unsigned bin, Sum weight, Add add) {
    bin = min_of(bin, count_);
    if (bin == bin_) {
      sum_ = plus{}(sum_, weight);
      votes_ = min_of(votes_ + 2, int{most_votes});
      bin = count_;
    } else if (votes_ > 0) {
      --votes_;
    } else {
      exchange(bin, bin_);
      exchange(weight, sum_);
    }
    pass_on(bin, weight, add);
  }

  template <class Add>
  __device__ void finish(Add add) const {
    pass_on(bin_, sum_, add);
  }

private:
  static constexpr int most_votes = 6; // few enough to follow sorted samples from one bin to the next

  unsigned count_;
  unsigned bin_;
  Sum sum_;
  int votes_ = 0;

  template <class T>
  __device__ static void exchange(T& a, T& b) {
    const T old = a;
    a = b;
    b = old;
  }

  // Sorted samples make all lanes give up the same bin at once.
  template <class Add>
  __device__ void pass_on(unsigned bin, Sum weight, Add add) const {
    const bool is_shared = __all_sync(whole_warp, bin == detail::shuffle(bin, 0) && bin < count_ ? 1 : 0);
    if (is_shared) {
      weight = warp_group::reduce(weight, warp_size, plus{});
    }
    if (bin < count_ && (!is_shared || lane_index() == 0)) {
      add(bin, weight);
    }
  }
};

} // namespace gpuprim::detail
