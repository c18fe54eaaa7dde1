// Histogram on the host: one loop. It wins when the data is small and already there.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

template <class Job, class Bins>
void run_histogram(host_strategy /*strategy*/, host_call& /*call*/, const Job& job, Bins bins) {
  const callable<true, bin_t, Bins> bin_of{bins};
  for (index_t i = 0, size = job.size_now(); i < size; ++i) {
    const bin_t bin = detail::bin_at(job.samples, bin_of, i);
    if (bin < static_cast<bin_t>(job.bin_count)) {
      job.sums[bin] = plus{}(job.sums[bin], detail::convert<typename Job::sum_type>(detail::load(job.weights, i)));
    }
  }
}

} // namespace gpuprim::detail
