// Histogram by sample type and bin count.
//
// - Bytes are counted by value (bytes.cuh).
// - A few samples go straight to global memory, one from each thread, merged as under warp_shuffle.
// - Others go to private bins, while a few windows hold them: counts as under shared_memory, and weights as in
//   weights.cuh.
// - With more bins, see many_bins.cuh.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/block_rule.cuh>
#include <gpuprim/histogram/bytes.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/many_bins.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/histogram/weights.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct histogram_tuning {
  static constexpr int threads = 1024;

  // Each window is a pass over the samples. Beyond so many, global atomics are faster; locks hardly ever are.
  static constexpr int most_windows = 10;
  static constexpr int most_weighted_windows = 4;
  static constexpr int most_windows_in_place_of_locks = 100;

  // Private bins must be cleared and handed in. That pays from so many samples on, and a few more for each bin.
  static constexpr int least_counts = 4096;
  static constexpr int least_weights = 16'384;
  static constexpr int least_per_bin = 8;
  static constexpr int always_enough = 65'536; // more than this would queue for long in a crowded bin

  static constexpr int bytes_beside_edges = 32 * 1024; // of kept bins; the rest is cache for the search
  static constexpr int least_beside_edges = 1 << 19;   // samples
};

template <class Job, class Bins>
__global__ void __launch_bounds__(element_threads<block_config<>>) merging_histogram_kernel(Job job, Bins bins) {
  for (index_t i = grid_rank(); i - lane_index() < job.size; i += grid_size()) {
    const index_t place = min_of(i, job.size - 1);
    const auto weight = detail::convert<typename Job::partial_type>(detail::load(job.weights, place));
    const bin_t bin = i == place ? detail::bin_at(job.samples, callable<false, bin_t, Bins>{bins}, i) : ~bin_t{0};
    detail::merge_equal_bins(job, bin, weight, [&](const auto& total) { job.add(static_cast<index_t>(bin), total); });
  }
}

template <class Tuning, class Job>
bool has_too_few_samples(const Job& job) {
  if (job.bin_count > min_of<index_t>(max_of<index_t>(job.size, Tuning::threads), INT32_MAX)) {
    return true;
  }
  const index_t least =
      (Job::is_weighted ? Tuning::least_weights : Tuning::least_counts) + Tuning::least_per_bin * job.bin_count;
  return atomic_adder<typename Job::sum_type>::in_hardware && job.size < min_of<index_t>(least, Tuning::always_enough);
}

// Shared memory adds 32-bit integers as fast as it counts, and there is no room for copies of very large sums.
template <class Job, class Sum = typename Job::partial_type>
inline constexpr bool needs_copies_v = !(std::is_integral_v<Sum> && sizeof(Sum) == 4) && sizeof(Sum) <= 128;

template <class Tuning, class Job>
bool has_few_windows(const gpu_call& call, const Job& job) {
  using sum = typename Job::sum_type;
  if constexpr (needs_copies_v<Job>) {
    constexpr bool needs_locks = !atomic_adder<sum>::in_hardware && !atomic_adder<sum>::may_swap;
    return detail::windows_for<sum>(job.bin_count, call.max_shared_bytes()).count <=
           (needs_locks ? Tuning::most_windows_in_place_of_locks : Tuning::most_weighted_windows);
  } else {
    return detail::window_count(call, job) <= Tuning::most_windows;
  }
}

template <class Tuning = histogram_tuning, class Config, class Job, class Bins>
void run_histogram(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  using block = histogram_block<Config, Tuning::threads>;
  [[maybe_unused]] const bool searches_far = detail::searches_global_memory(call, job, bins);
  if constexpr (sizeof(typename Job::sample_type) == 1 && !Job::is_weighted) {
    detail::count_bytes<block>(
        call, job, bins,
        job.share_count(block::threads, call.multiprocessors() * Config::blocks_like(1, Tuning::threads)));
  } else if (detail::has_too_few_samples<Tuning>(job) || (searches_far && job.size < Tuning::least_beside_edges)) {
    detail::launch(call, detail::merging_histogram_kernel<Job, Bins>,
                   detail::thread_per_element<block_config<>>(job.size), job, bins);
  } else if (searches_far) {
    detail::add_to_many_bins<block>(call, job, bins, many_bins_plan::usual(job.bin_count), Tuning::bytes_beside_edges);
  } else if (!detail::has_few_windows<Tuning>(call, job)) {
    detail::add_to_many_bins<block>(call, job, bins, detail::plan_for_scattered(call, job), call.max_shared_bytes());
  } else if constexpr (needs_copies_v<Job>) {
    detail::add_weights<Config>(call, job, bins);
  } else {
    detail::run_histogram(shared_memory_strategy<Config>{}, call, job, bins);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
