// Sort under any policy: numbers in a standard order by their digits, and all else by merging.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/repeated_scratch.cuh>
#include <gpuprim/sort/by_digits.cuh>
#include <gpuprim/sort/by_merging.cuh>
#include <gpuprim/sort/intervals.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Strategy, class Call, class Job, class Bounds>
void run_sort(Strategy strategy, Call& call, const Job& job, [[maybe_unused]] const Bounds& segments) {
  detail::with_spares(call, job, [&](const Job& ready) {
    detail::with_repeated_scratch(call, [&](Call& repeating) {
      if constexpr (Job::order_type::is_by_bits && std::is_same_v<Bounds, whole_range>) {
        detail::sort_by_digits(strategy, repeating, ready);
      } else {
        detail::sort_by_merging(strategy, repeating, ready, segments);
      }
    });
  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
