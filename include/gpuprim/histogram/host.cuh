// Histogram on the host: one loop. It wins when the data is small and already there.
#pragma once

#include <gpuprim/histogram/image.cuh>
#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {

template <class Job, class Bins>
void run_histogram(host_strategy /*strategy*/, host_call& /*call*/, const Job& job, Bins bins) {
  const callable<true, bin_t, Bins> bin_of{bins};
  for (index_t i = 0; i < job.size; ++i) {
    const bin_t bin = detail::bin_at(job.samples, bin_of, i);
    if (bin < static_cast<bin_t>(job.bin_count)) {
      job.sums[bin] = plus{}(job.sums[bin], detail::convert<typename Job::sum_type>(detail::load(job.weights, i)));
    }
  }
}

} // namespace gpuprim::detail
