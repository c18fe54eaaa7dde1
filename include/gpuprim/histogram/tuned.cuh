// Histogram by sample type and bin count. choice.cuh says where each kernel takes over.
//
// - Exact sums have a kernel of their own (exact_bins.cuh).
// - A few weights that the hardware cannot add go to blocks that own their bins (owned_bins.cuh).
// - Many samples in very many bins are first split by window, if there is scratch for that (split.cuh).
// - A few samples go to global memory, through a small table that merges them (few_samples.cuh).
// - Bytes are counted by value (bytes.cuh).
// - Bins that private ones would serve badly go to many_bins.cuh.
// - Others go to private bins, in a few windows: weights as in weights.cuh, and counts as under shared_memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/histogram/block_rule.cuh>
#include <gpuprim/histogram/bytes.cuh>
#include <gpuprim/histogram/choice.cuh>
#include <gpuprim/histogram/exact_bins.cuh>
#include <gpuprim/histogram/few_samples.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/many_bins.cuh>
#include <gpuprim/histogram/owned_bins.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/split_plan.cuh>
#include <gpuprim/histogram/starting_sums.cuh>
#include <gpuprim/histogram/weights.cuh>
#include <gpuprim/histogram/window_sums.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Gives false, and does nothing, if there is no scratch. The first kernel looks at the samples, and may add them
// itself.
template <class Block, class Job, class Bins>
bool try_split(gpu_call& call, const Job& job, const Bins& bins) {
  const split_histogram<Job> split(call, job);
  if (split.summary() == nullptr) {
    return false;
  }
  detail::add_to_many_bins<Block>(call, job, bins, split.summary());
  split.run(bins);
  return true;
}

template <class Tuning, class Config, class Job, class Bins>
void add_by_best_kernel(gpu_call& call, const Job& job, const Bins& bins) {
  using block = histogram_block<Config, Tuning::threads>;
  if constexpr (can_split_v<Job> && !has_numbers_as_edges_v<Bins, typename Job::sample_type>) {
    if (detail::suits_split<Tuning>(call, job) && detail::try_split<block>(call, job, bins)) {
      return;
    }
  }
  if (detail::suits_few_samples_kernel<Tuning>(call, job, bins)) {
    detail::add_few_samples(call, job, bins);
  } else if constexpr (counts_bytes_v<Job>) {
    detail::count_bytes<block>(
        call, job, bins,
        job.share_count(block::threads, call.multiprocessors() * Config::blocks_like(1, Tuning::threads)));
  } else if (detail::suits_many_bins_kernel<Tuning>(call, job, bins)) {
    detail::add_to_many_bins<block>(call, job, bins);
  } else if constexpr (needs_copies_v<Job>) {
    detail::add_weights<Config>(call, job, bins);
  } else {
    detail::run_histogram(shared_memory_strategy<Config>{}, call, job, bins);
  }
}

template <class Tuning = histogram_tuning, class Config, class Job, class Bins>
void run_histogram(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  if constexpr (is_exact_sum_v<typename Job::sum_type>) {
    detail::add_exactly(call, job, bins);
  } else {
    detail::add_by_best_kernel<Tuning, Config>(call, job, bins);
  }
}

template <class Config, class Job, class Bins, class Out>
bool try_straight_to_output(tuned_strategy<Config> /*strategy*/, [[maybe_unused]] gpu_call& call,
                            [[maybe_unused]] const Job& job, [[maybe_unused]] const Bins& bins,
                            [[maybe_unused]] old_sums old, [[maybe_unused]] Out out) {
  if constexpr (atomic_adder<typename Job::sum_type>::in_hardware) {
    return false;
  } else {
    return detail::try_owned_bins(call, job, bins, old, out);
  }
}

// As in dispatch.cuh, but with no wait for the zeros.
template <class Config, class Job, class Bins>
void add_samples(tuned_strategy<Config> strategy, gpu_call& call, const Job& job, const Bins& bins, old_sums old,
                 const typename Job::sum_type& start) {
  starting_sums<Job> sums(call, job);
  const Job& started = sums.being_cleared(old, start);
  if (job.size > 0) {
    detail::run_histogram(strategy, call, started, bins);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
