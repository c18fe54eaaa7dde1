// Which of its kernels the tuned histogram takes, from the numbers of samples and bins. tuned.cuh asks in this order.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/histogram/block_rule.cuh>
#include <gpuprim/histogram/few_samples.cuh>
#include <gpuprim/histogram/many_bins_plan.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/window_sums.cuh>
#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct histogram_tuning {
  static constexpr int threads = 1024;

  // Each window is a pass over the samples. Beyond so many, a split is faster, and then global atomics; locks hardly
  // ever are.
  static constexpr int most_windows_before_split = many_bins_tuning::most_plain_windows;
  static constexpr int most_windows = 10;
  static constexpr int most_weighted_windows = 4;
  static constexpr int most_windows_in_place_of_locks = 100;
  static constexpr int most_locked_windows_before_split = 3;
  static constexpr int least_for_locked_windows = 1 << 22; // samples, which pay for the blocks' turns at the replicas

  static constexpr int least_samples_to_split = 16 * 1024; // for each multiprocessor
  static constexpr int least_samples_to_split_from_swaps = 4 * 1024;
  static constexpr int most_bins_per_split_sample = 2;
  static constexpr int largest_split_sum = 4; // bytes; with more, atomics in L2 are as fast

  // Private bins must be cleared and handed in. That pays from so many samples on, and a few more for each bin.
  static constexpr int least_counts = 768; // for each multiprocessor
  static constexpr int least_weights = 140'000;
  static constexpr int least_per_bin = 8;
  static constexpr int least_per_bin_of_windows = 2; // however many samples there are
  // More if shared memory adds them by retrying, and so needs several copies of the bins.
  static constexpr int least_copied_weights = 270'336;
  static constexpr int least_scattered_weights = 720'000; // among so many bins that a warp's lanes seldom meet
  static constexpr int least_per_copied_bin = 32;

  // So many samples for each multiprocessor pay for a look at how crowded they are.
  static constexpr int most_few_counts = 6144;
  static constexpr int most_few_weights = 16 * 1024;
  static constexpr int bytes_read_per_atomic = 40; // to read so much of a sample, over all windows, takes as long
  static constexpr int most_few_without_atomics = 4096;
};

template <class Job>
inline constexpr bool counts_bytes_v = sizeof(typename Job::sample_type) == 1 && !Job::is_weighted;

// Whether private bins would take more windows than the limit for their kind of sum.
template <class Tuning, class Job>
bool has_too_many_windows(const gpu_call& call, const Job& job, [[maybe_unused]] int most_with_one_copy,
                          [[maybe_unused]] int most_with_locks) {
  using sum = typename Job::sum_type;
  if constexpr (needs_copies_v<Job>) {
    return detail::windows_for<sum>(job.bin_count, call.max_shared_bytes()).count >
           (atomic_adder<sum>::needs_locks ? most_with_locks : Tuning::most_weighted_windows);
  } else {
    return detail::window_count(call, job) > most_with_one_copy;
  }
}

// Whether private bins would stay mostly empty, or leave no room for the edges.
template <class Tuning, class Job, class Bins>
bool has_too_many_bins(const gpu_call& call, const Job& job, const Bins& bins) {
  const bool takes_windows = detail::window_count(call, job) > 1;
  const int least_each =
      takes_windows && atomic_adder<typename Job::sum_type>::in_hardware ? Tuning::least_per_bin_of_windows : 1;
  return job.bin_count > max_of<index_t>(job.size / least_each, Tuning::threads) ||
         detail::searches_global_memory(call, job, bins);
}

template <class Tuning, class Job>
bool suits_split(const gpu_call& call, const Job& job) {
  using adder = atomic_adder<typename Job::sum_type>;
  const int most_with_locks =
      job.size >= Tuning::least_for_locked_windows ? Tuning::most_locked_windows_before_split : 1;
  if (job.bin_count >= INT32_MAX ||
      !detail::has_too_many_windows<Tuning>(call, job, Tuning::most_windows_before_split, most_with_locks)) {
    return false;
  }
  if constexpr (adder::needs_locks) {
    return true;
  } else {
    const int least = adder::in_hardware ? Tuning::least_samples_to_split : Tuning::least_samples_to_split_from_swaps;
    return job.size / call.multiprocessors() >= least &&
           job.bin_count / Tuning::most_bins_per_split_sample <= job.size &&
           (size_of<typename Job::partial_type> <= Tuning::largest_split_sum ||
            detail::plan_for_scattered(call, job, call.max_shared_bytes()).home != bins_home::global_memory);
  }
}

template <class Tuning, class Job, class Bins>
bool suits_many_bins_kernel(const gpu_call& call, const Job& job, const Bins& bins) {
  return detail::has_too_many_bins<Tuning>(call, job, bins) ||
         detail::has_too_many_windows<Tuning>(call, job, Tuning::most_windows,
                                              Tuning::most_windows_in_place_of_locks) ||
         detail::suits_narrow_counters(call, job);
}

template <class Tuning, class Job>
index_t least_for_private_bins([[maybe_unused]] const gpu_call& call, const Job& job) {
  using sum = typename Job::sum_type;
  if constexpr (!Job::is_weighted) {
    return max_of(index_t{call.multiprocessors()} * Tuning::least_counts, Tuning::least_per_bin * job.bin_count);
  } else if constexpr (adds_without_retries_v<sum>) {
    return Tuning::least_weights + Tuning::least_per_bin * job.bin_count;
  } else {
    const bool lanes_meet = job.bin_count <= few_samples_tuning<sum>::most_bins_to_match;
    return (lanes_meet ? Tuning::least_copied_weights : Tuning::least_scattered_weights) +
           Tuning::least_per_copied_bin * job.bin_count;
  }
}

// Whether the samples are too few to pay for private bins, or the bins too many to number with 31 bits.
template <class Tuning, class Job, class Bins>
bool suits_few_samples_kernel(const gpu_call& call, const Job& job, [[maybe_unused]] const Bins& bins) {
  using sum = typename Job::sum_type;
  using adder = atomic_adder<sum>;
  const index_t each = job.size / call.multiprocessors();
  if constexpr (counts_bytes_v<Job>) {
    return each < Tuning::least_counts;
  } else if (job.bin_count >= INT32_MAX) {
    return true;
  } else if constexpr (adder::needs_locks) {
    return each < Tuning::most_few_without_atomics && detail::has_too_many_bins<Tuning>(call, job, bins);
  } else if constexpr (!adder::in_hardware) {
    return each < Tuning::most_few_without_atomics && detail::suits_many_bins_kernel<Tuning>(call, job, bins);
  } else {
    const bool is_sparse = job.size < detail::least_for_private_bins<Tuning>(call, job) ||
                           detail::has_too_many_bins<Tuning>(call, job, bins);
    const bool rereads_too_much =
        !Job::is_weighted && detail::window_count(call, job) * max_of(size_of<typename Job::sample_type>, 4) >=
                                 Tuning::bytes_read_per_atomic;
    return (is_sparse && each < (Job::is_weighted ? Tuning::most_few_weights : Tuning::most_few_counts)) ||
           (rereads_too_much && each < Tuning::least_samples_to_split);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
