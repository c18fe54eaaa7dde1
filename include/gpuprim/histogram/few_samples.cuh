// The tuned histogram of samples that are too few to pay for private bins. Each has a thread, and lanes of one bin
// merge. Unless they are very few, a block then keeps what it can in a small table (kept_bins.cuh), so that a crowded
// bin gets one global atomic from it, and not one from each warp.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/kept_bins.cuh>
#include <gpuprim/histogram/neighbours.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/histogram/window_sums.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Partial>
struct few_samples_tuning {
  static constexpr int least_threads = detail::large_block(256);
  static constexpr int most_threads = detail::large_block(threads_for_sums<Partial>);
  static constexpr int blocks_per_multiprocessor = 2;
  static constexpr int slots_per_thread = 4;
  static constexpr int most_table_bytes = 48 * 1024;
  static constexpr int least_for_table = 6144;   // samples
  static constexpr int most_bins_to_match = 512; // among more, only neighbours are likely to be equal
  static constexpr int least_per_bin_to_match = 256;
};

template <bool HasTable, class Job, class Bins, class Partial = typename Job::partial_type>
__global__ void __launch_bounds__(few_samples_tuning<Partial>::most_threads)
    few_samples_kernel(Job job, Bins bins, bool matches, [[maybe_unused]] unsigned slot_count, Partial zero) {
  const index_t size = job.size_now();
  const auto merge_into = [&](auto add) {
#pragma unroll 1
    for (index_t i = grid_rank(); i - lane_index() < size; i += grid_size()) {
      const index_t place = min_of(i, size - 1);
      auto weight = detail::convert<Partial>(detail::load(job.weights, place));
      const bin_t bin = i == place ? detail::bin_at(job.samples, callable<false, bin_t, Bins>{bins}, i) : ~bin_t{0};
      wait_for_previous_kernel();
      if (matches) {
        detail::merge_equal_bins(job, bin, weight, [&](const Partial& total) { add(bin, total); });
      } else if (detail::merge_neighbouring_lanes<!Job::is_weighted>(bin, static_cast<bin_t>(job.bin_count), weight)) {
        add(bin, weight);
      }
    }
  };
  if constexpr (HasTable) {
    const bin_table<Job> kept(job, slot_count, zero);
    merge_into([&](bin_t bin, const Partial& total) { kept.add(static_cast<unsigned>(bin), total); });
    wait_for_previous_kernel(); // for the warps that had no sample
    kept.hand_in();
  } else {
    merge_into([&](bin_t bin, const Partial& total) { job.add_in_a_crowd(static_cast<index_t>(bin), total, zero); });
    wait_for_previous_kernel(); // for the blocks that had no sample
  }
}

template <class Job, class Bins>
void add_few_samples(gpu_call& call, const Job& job, const Bins& bins) {
  using partial = typename Job::partial_type;
  using tuning = few_samples_tuning<partial>;
  const bool has_table = job.size >= tuning::least_for_table && job.bin_count < INT32_MAX;
  int threads = tuning::least_threads;
  while (threads < tuning::most_threads && job.size > index_t{threads} * call.multiprocessors()) {
    threads *= 2;
  }
  const index_t blocks = min_of(divide_up(job.size, threads),
                                has_table ? call.multiprocessors() * tuning::blocks_per_multiprocessor : max_blocks);
  const int most_slots = min_of(threads * tuning::slots_per_thread, tuning::most_table_bytes / kept_bin_bytes<partial>);
  const unsigned slot_count =
      has_table ? 1U << log2_of(static_cast<int>(min_of<index_t>(most_slots, 2 * job.bin_count - 1))) : 0;

  // To match all lanes of one bin is slow. It pays if they would otherwise retry in the table, or queue in global
  // memory.
  const bool would_retry = job.bin_count <= tuning::most_bins_to_match && !adds_without_retries_v<partial>;
  const bool would_queue =
      !atomic_adder<typename Job::sum_type>::in_hardware || job.size / job.bin_count >= tuning::least_per_bin_to_match;
  const bool matches = has_table ? would_retry : would_queue;
  detail::launch(call, has_table ? few_samples_kernel<true, Job, Bins> : few_samples_kernel<false, Job, Bins>,
                 {blocks, threads, std::size_t{slot_count} * kept_bin_bytes<partial>, job.is_being_cleared}, job, bins,
                 matches, slot_count, zero<partial>());
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
