// Where the samples of a histogram of very many bins go. The host plans for samples that are scattered over the bins:
//
// - Counts go to narrow counters in shared memory (narrow_counters.cuh), while a few windows of those hold them.
// - Many samples are split by window in scratch, and added up by later kernels (split.cuh).
// - Otherwise, bins that L2 holds get plain global atomics.
// - More are cut into windows that it holds, each a pass over the samples. An atomic that misses L2 is far slower.
//
// Every block then looks at the same few samples. If they are in order, neighbours merge and go to global memory. If
// they crowd in some bins, counts take plain counters or a split, or else those bins are kept (kept_bins.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/narrow_counters.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/split.cuh>
#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct many_bins_tuning {
  static constexpr int bytes_beside_edges = 48 * 1024; // of kept bins or narrow counters
  static constexpr int most_table_bytes = 128 * 1024;

  static constexpr int most_narrow_windows = 6;
  static constexpr int most_plain_windows = 6;
  // One window of narrow counters beats a split, or more than a few of plain ones, if each bin has so many samples.
  static constexpr int most_windows_before_narrow = 3;
  static constexpr int samples_per_bin_for_narrow = 96;
  static constexpr int samples_per_bin_and_window = 4; // which pay for clearing narrow counters and handing them in

  // Two of a warp's samples meet if they have nearly the same bin. So few samples for each meeting are a sign of
  // crowding if they come from anywhere, and of order if they are neighbours.
  static constexpr int samples_per_meeting_if_crowded = 64;
  static constexpr int samples_per_meeting_if_crowded_for_global = 384;
  static constexpr int samples_per_meeting_in_crowded_line = 112;
  static constexpr int samples_per_meeting_if_ordered = 4;
  static constexpr int ordered_samples_per_lock = 8; // that pay for it

  // The samples pass through L2 too, and two windows are in use while some blocks are ahead of others.
  static constexpr int percent_of_l2_for_all_bins = 50;
  static constexpr int percent_of_l2_for_a_window = 33;
  static constexpr int most_bytes_read_per_sample = 64; // over all windows; a miss in L2 costs no more
};

enum class bins_home : std::uint8_t { kept_bins, narrow_counters, plain_counters, split, global_memory };

// Where samples go, and in how many windows of `size` bins.
struct many_bins_plan {
  bins_home home;
  int windows;
  unsigned size;
  split_summary* summary = nullptr; // if the kernels of a split follow, whether or not that is the plan
  int plain_windows = 0;            // of plain counters, if so few could stand in for narrow ones

  __host__ __device__ static many_bins_plan usual(index_t bin_count) {
    return {bins_home::kept_bins, 1, static_cast<unsigned>(bin_count)};
  }
};

template <class Job>
many_bins_plan plan_for_scattered(const gpu_call& call, const Job& job, int shared_bytes) {
  using tuning = many_bins_tuning;
  using sum = typename Job::sum_type;
  const auto plan = [&](bins_home home, index_t windows) {
    return many_bins_plan{home, static_cast<int>(windows), static_cast<unsigned>(divide_up(job.bin_count, windows))};
  };
  const index_t counters_per_block = shared_bytes / size_of<unsigned> * narrow_counters::per_word;
  const index_t narrow_windows = divide_up(job.bin_count, counters_per_block);
  if (!Job::is_weighted && narrow_windows <= tuning::most_narrow_windows &&
      job.size / job.bin_count >= tuning::samples_per_bin_and_window * narrow_windows) {
    return plan(bins_home::narrow_counters, narrow_windows);
  }
  constexpr int sample_bytes =
      max_of(size_of<typename Job::sample_type>, 4) + (Job::is_weighted ? size_of<typename Job::weight_type> : 0);
  const index_t percent_of_l2 = 100 * job.bin_count * size_of<sum> / max_of(call.l2_bytes(), 1);
  const index_t l2_windows = divide_up(percent_of_l2, tuning::percent_of_l2_for_a_window);
  if (percent_of_l2 > tuning::percent_of_l2_for_all_bins &&
      l2_windows * sample_bytes <= tuning::most_bytes_read_per_sample) {
    return plan(bins_home::kept_bins, l2_windows);
  }
  return plan(atomic_adder<sum>::in_hardware ? bins_home::global_memory : bins_home::kept_bins, 1);
}

template <class Job>
bool suits_narrow_counters(const gpu_call& call, const Job& job) {
  const many_bins_plan plan = detail::plan_for_scattered(call, job, call.max_shared_bytes());
  return plan.home == bins_home::narrow_counters && plan.windows == 1 &&
         detail::window_count(call, job) > many_bins_tuning::most_windows_before_narrow &&
         job.size / job.bin_count >= many_bins_tuning::samples_per_bin_for_narrow;
}

// If the kernels of a `split` follow, the plan is to leave the samples to them, unless narrow counters are better.
template <class Job>
many_bins_plan first_plan(const gpu_call& call, const Job& job, int shared_bytes, split_summary* split) {
  many_bins_plan plan = split == nullptr || detail::suits_narrow_counters(call, job)
                            ? detail::plan_for_scattered(call, job, shared_bytes)
                            : many_bins_plan{bins_home::split, 1, static_cast<unsigned>(job.bin_count)};
  plan.summary = split;
  return plan;
}

// The windows of plain counters that so many blocks could use in place of narrow ones, or 0.
template <class Job>
int plain_windows_for(const gpu_call& call, const Job& job, index_t blocks) {
  const index_t windows = detail::window_count(call, job);
  const bool are_few = windows <= min_of<index_t>(many_bins_tuning::most_plain_windows, blocks);
  return are_few && job.size <= Job::most_samples_per_block ? static_cast<int>(windows) : 0;
}

// How the samples lie. Each warp looks at 32 from anywhere in the input, and at 32 neighbours, and all blocks see the
// same ones. The whole block constructs this, which includes barriers.
struct glimpse {
  unsigned bin_count;
  unsigned anywhere; // the bin of this thread's sample
  int crowding;      // the meetings among those
  bool is_ordered;

  template <class Job, class Rule>
  __device__ glimpse(const Job& job, const Rule& rule) : bin_count(static_cast<unsigned>(job.bin_count)) {
    const index_t size = job.size_now();
    const auto bin_near = [&](unsigned draw, int offset) {
      constexpr unsigned golden_fraction = 0x9e3779b9; // of 2^32; its multiples are evenly spread, and have no period
      const auto start = static_cast<index_t>(signed_128{size} * ((draw + 1) * golden_fraction) >> 32);
      return size > 0 ? static_cast<unsigned>(detail::bin_at(job.samples, rule, min_of(start + offset, size - 1)))
                      : bin_count;
    };
    anywhere = bin_near(thread_index(), 0);
    const unsigned neighbour = bin_near(warp_index(), lane_index());
    crowding = meetings_of(anywhere);
    is_ordered = (meetings_of(neighbour) - crowding) * many_bins_tuning::samples_per_meeting_if_ordered >= block_size();
  }

  [[nodiscard]] __device__ int meetings_of(unsigned bin, unsigned nearness = narrow_counters::per_word) const {
    const unsigned peers = __match_any_sync(whole_warp, bin / nearness);
    return __syncthreads_count(bin < bin_count && (peers & ((1U << lane_index()) - 1)) != 0 ? 1 : 0);
  }

  // Whether no bin is so crowded that global atomics would queue for it.
  [[nodiscard]] __device__ bool is_thin() const {
    return crowding * many_bins_tuning::samples_per_meeting_if_crowded_for_global < block_size();
  }
};

// A split beats locks, unless the samples are in order, so that many merge before they take one.
template <class Job, class Rule>
__device__ many_bins_plan revised_for_locks(const many_bins_plan& split, const Job& job, const Rule& rule) {
  const bool may_have_long_runs = job.size_now() >= many_bins_tuning::ordered_samples_per_lock * job.bin_count;
  return may_have_long_runs && glimpse(job, rule).is_ordered ? many_bins_plan::usual(job.bin_count) : split;
}

// The plan, or a better one if the samples are not scattered.
template <class Job, class Rule>
__device__ many_bins_plan revised(const many_bins_plan& plan, const Job& job, const Rule& rule) {
  using tuning = many_bins_tuning;
  const glimpse seen(job, rule);
  // Narrow counters overflow into global atomics, which take turns for each cache line.
  const bool crowds_lines =
      seen.meetings_of(seen.anywhere, line_bytes / sizeof(unsigned)) * tuning::samples_per_meeting_in_crowded_line >=
      block_size();
  // Windows of L2 gain nothing if most samples are in one of them.
  const bool shares_window = seen.anywhere / plan.size == detail::shuffle(seen.anywhere, lane_index() + 1) / plan.size;
  const bool fills_windows = 3 * __syncthreads_count(shares_window ? 1 : 0) < 2 * block_size();

  const many_bins_plan usual = many_bins_plan::usual(job.bin_count);
  const bool suits_global = atomic_adder<typename Job::sum_type>::in_hardware && seen.is_thin();
  const many_bins_plan direct{suits_global ? bins_home::global_memory : bins_home::kept_bins, 1, usual.size};
  if (seen.is_ordered || plan.home == bins_home::global_memory ||
      (plan.home == bins_home::kept_bins && !fills_windows)) {
    return direct;
  }
  const bool has_better =
      plan.home == bins_home::narrow_counters && (plan.summary != nullptr || plan.plain_windows > 0) && crowds_lines;
  if (seen.crowding * tuning::samples_per_meeting_if_crowded < block_size() && !has_better) {
    return plan;
  }
  // Plain counters, with or without a split, count crowded bins well, unless there is little else.
  if (Job::is_weighted || 2 * seen.crowding >= block_size()) {
    return usual;
  }
  if (plan.plain_windows > 0) {
    return {bins_home::plain_counters, plan.plain_windows,
            divide_up(usual.size, static_cast<unsigned>(plan.plain_windows))};
  }
  return plan.summary != nullptr ? many_bins_plan{bins_home::split, 1, usual.size} : usual;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
