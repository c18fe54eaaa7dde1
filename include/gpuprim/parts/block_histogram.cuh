// A block's private histogram, whose atomics stay in shared memory until the end.
#pragma once

#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim {

/// Counts in shared memory, and adds to global totals once.
template <class Sum = unsigned>
class block_histogram {
  static_assert(detail::is_number_v<Sum> && sizeof(Sum) >= 2 && sizeof(Sum) <= 8,
                "gpuprim: a block_histogram's sums are numbers of 2 to 8 bytes");

public:
  /// All threads call this. It clears the `count` sums at `shared`, and includes a barrier.
  __device__ block_histogram(Sum* shared, int count)
      : bins_{shared,
              static_cast<unsigned>(detail::any_block::thread()),
              static_cast<unsigned>(detail::any_block::size()),
              {}},
        count_(static_cast<unsigned>(count)) {
    bins_.clear(count_, detail::blank<Sum>());
  }

  /// Any thread may call this. A bin outside [0, count) is dropped.
  __device__ void add(std::int64_t bin, const Sum& weight) const {
    if (static_cast<std::uint64_t>(bin) < count_) {
      bins_.add(static_cast<unsigned>(bin), weight);
    }
  }

  /// The same with a weight of 1.
  __device__ void add(std::int64_t bin) const { add(bin, detail::convert<Sum>(1)); }

  /// All threads call this. It adds the sums atomically to `count` totals, with a barrier before and after.
  template <class Total>
  __device__ void add_to(Total* totals) const {
    bins_.for_each_used(count_, detail::blank<Sum>(), [&](unsigned bin, const Sum& sum) {
      gpuprim::atomic_update(totals + bin, detail::convert<Total>(sum));
    });
    __syncthreads(); // so that the memory can take the next histogram
  }

private:
  detail::private_bins<Sum> bins_;
  unsigned count_;
};

} // namespace gpuprim
