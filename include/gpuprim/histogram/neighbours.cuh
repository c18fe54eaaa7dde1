// Cheap ways to merge neighbouring samples of one bin, as sorted or constant data has them.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/standard_operators.cuh>

namespace gpuprim::detail {

// Across the warp, which all calls this: the first lane of each run of one bin gets the run's total weight. That is
// skipped if it would spare fewer than `least_spared` lanes. Gives whether this lane still has a weight to add.
template <bool AreOnes, class Bin, class Sum>
__device__ bool merge_neighbouring_lanes(Bin bin, Bin bin_count, Sum& weight, int least_spared = 1) {
  const bool follows = detail::shuffle(bin, lane_index() - 1) == bin && bin < bin_count && lane_index() > 0;
  const unsigned followers = __ballot_sync(whole_warp, follows ? 1 : 0);
  if (__popc(followers) < least_spared) {
    return bin < bin_count;
  }
  const int run_left = __ffs(static_cast<int>(~(followers >> 1U >> lane_index())));
  if constexpr (AreOnes) {
    weight = static_cast<Sum>(run_left);
  } else {
    using steps [[maybe_unused]] = shuffle_steps<Sum>;
#pragma unroll steps::unrolled
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const Sum right = detail::shuffle(weight, lane_index() + distance);
      if (distance < run_left) {
        weight = plus{}(weight, right);
      }
    }
  }
  return bin < bin_count && !follows;
}

// Within a thread: it adds up the weights of each run of one bin in a register. It is used as crowded_bin is.
template <class Sum>
class running_bin {
public:
  __device__ running_bin(unsigned count, const Sum& zero) : count_(count), bin_(count), sum_(zero) {}

  template <class Batch, class Add>
  __device__ void take(const Batch& batch, Add add) {
    batch.for_each([&](unsigned bin, const Sum& weight) {
      if (bin != bin_ && bin_ < count_) {
        add(bin_, sum_, false);
      }
      sum_ = bin == bin_ ? plus{}(sum_, weight) : weight;
      bin_ = bin;
    });
  }

  template <class Add>
  __device__ void finish(Add add) const {
    if (bin_ < count_) {
      add(bin_, sum_, false);
    }
  }

private:
  unsigned count_;
  unsigned bin_;
  Sum sum_;
};

} // namespace gpuprim::detail
