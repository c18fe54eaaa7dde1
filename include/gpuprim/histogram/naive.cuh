// Histogram with one global atomic per sample.
//
// Cost: atomics on one address take turns, so the time depends on how crowded the bins are. It is hard to beat when
// samples are spread thinly over very many bins, and hundreds of times slower when they all fall in one.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Threads, class Job, class Bins>
__global__ void __launch_bounds__(Threads) naive_histogram_kernel(Job job, Bins bins) {
  for (index_t i = grid_rank(), size = job.size_now(); i < size; i += grid_size()) {
    const bin_t bin = detail::bin_at(job.samples, callable<false, bin_t, Bins>{bins}, i);
    if (bin < static_cast<bin_t>(job.bin_count)) {
      job.add(static_cast<index_t>(bin), detail::convert<typename Job::partial_type>(detail::load(job.weights, i)));
    }
  }
}

template <class Config, class Job, class Bins>
void run_histogram(naive_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  detail::launch(call, naive_histogram_kernel<element_threads<Config>, Job, Bins>,
                 detail::thread_per_element<Config>(job.limit.at_most(job.size)), job, bins);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
