// The tuned histogram for more bins than a few windows of shared memory hold.
//
// Samples are merged and go to global memory. But each block keeps the first bins that it meets in shared memory. A
// crowded bin is met early, so few global atomics queue for one address.
//
// That does little for samples that are scattered over the bins. Every block looks at the same few samples to tell.
// Then:
// - Counts go to narrow counters in shared memory (narrow_counters.cuh), while a few windows of those hold them.
// - Bins that L2 holds get plain global atomics.
// - More are cut into windows that it holds, each a pass over the samples. An atomic that misses L2 is far slower.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/narrow_counters.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct many_bins_tuning {
  static constexpr int most_narrow_windows = 6;
  static constexpr int samples_per_bin_and_window = 4; // which pay for clearing narrow counters and handing them in

  // Two of a warp's samples meet if they have nearly the same bin. Scattered ones do so less often than this.
  static constexpr int samples_per_meeting = 64;
  static constexpr int samples_per_meeting_in_global_memory = 384;

  // The samples pass through L2 too, and two windows are in use while some blocks are ahead of others.
  static constexpr int percent_of_l2_for_all_bins = 50;
  static constexpr int percent_of_l2_for_a_window = 33;
  static constexpr int most_bytes_read_per_sample = 64; // over all windows; a miss in L2 costs no more
};

enum class bins_home : std::uint8_t { kept_bins, narrow_counters, global_memory };

// Where samples go, and in how many windows of `size` bins.
struct many_bins_plan {
  bins_home home;
  int windows;
  unsigned size;

  __host__ __device__ static many_bins_plan usual(index_t bin_count) {
    return {bins_home::kept_bins, 1, static_cast<unsigned>(bin_count)};
  }
};

// Whether the samples are scattered enough for the plan. Each warp looks at 32 neighbours somewhere in the input, and
// all blocks come to the same answer.
template <class Job, class Rule>
__device__ bool suits_samples(const many_bins_plan& plan, const Job& job, const Rule& rule) {
  constexpr unsigned golden_fraction = 0x9e3779b9; // of 2^32; its multiples are evenly spread, and have no period
  const auto start = static_cast<index_t>(signed_128{job.size} * ((warp_index() + 1U) * golden_fraction) >> 32);
  const auto bin = static_cast<unsigned>(detail::bin_at(job.samples, rule, min_of(start + lane_index(), job.size - 1)));
  const unsigned peers = __match_any_sync(whole_warp, bin / narrow_counters::per_word);
  const int meetings = __syncthreads_count(bin < job.bin_count && (peers & ((1U << lane_index()) - 1)) != 0 ? 1 : 0);
  if (plan.home == bins_home::global_memory) {
    return meetings * many_bins_tuning::samples_per_meeting_in_global_memory < block_size();
  }
  // Windows of L2 gain nothing if most samples are in one of them.
  const bool shares_window = bin / plan.size == detail::shuffle(bin, lane_index() + 1) / plan.size;
  return meetings * many_bins_tuning::samples_per_meeting < block_size() &&
         (plan.home == bins_home::narrow_counters || 3 * __syncthreads_count(shares_window ? 1 : 0) < 2 * block_size());
}

// Neighbouring blocks read the same samples, and each counts one window.
template <class Block, class Job, class Rule>
__device__ void count_narrowly(const Job& job, const Rule& rule, const many_bins_plan& plan) {
  const unsigned first_bin = block_index() % plan.windows * plan.size;
  const narrow_counters counters{shared_array<unsigned>(),
                                 min_of(plan.size, static_cast<unsigned>(job.bin_count) - first_bin)};
  const auto add = [&](unsigned slot, int amount) {
    job.adder(job.sums + (first_bin + slot), detail::convert<typename Job::sum_type>(amount));
  };
  counters.clear();
  const share part{block_index() / plan.windows, block_count() / plan.windows};
  detail::for_each_bin<Block>(job, rule, part,
                              [&](unsigned bin, unsigned /*one*/) { counters.increment(bin - first_bin, add); });
  counters.hand_in(add);
}

template <class Partial>
struct kept_bin {
  unsigned bin;
  Partial sum;
};

// Takes the samples of one window. Bin b can live only in slot b % slot_count, and the first to claim a slot keeps it.
template <class Block, class Job, class Rule, class Partial>
__device__ void add_with_kept_bins(const Job& job, const Rule& rule, unsigned first_bin, unsigned window_size,
                                   unsigned slot_count, const Partial& zero) {
  constexpr unsigned none = UINT32_MAX;
  kept_bin<Partial>* const table = shared_array<kept_bin<Partial>>();
  for (unsigned slot = threadIdx.x; slot < slot_count; slot += Block::threads) {
    table[slot] = {none, zero};
  }
  __syncthreads();

  const atomic_adder<Partial> add_privately{job.adder.locks};
  detail::for_each_bin<Block>(job, rule, share{block_index(), block_count()}, [&](unsigned bin, const Partial& weight) {
    detail::merge_equal_bins(job, bin - first_bin < window_size ? bin : none, weight, [&](const Partial& total) {
      kept_bin<Partial>& slot = table[bin & (slot_count - 1)];
      const unsigned owner = atomicCAS(&slot.bin, none, bin);
      if (owner == bin || owner == none) {
        add_privately(detail::address_of(slot.sum), total);
      } else {
        job.add(bin, total);
      }
    });
  });
  __syncthreads();

  // Each block starts at another slot, or all would queue for the same lines of L2.
  for (unsigned i = threadIdx.x; i < slot_count; i += Block::threads) {
    const kept_bin<Partial>& slot = table[(i + block_index() * Block::threads) & (slot_count - 1)];
    if (slot.bin != none) {
      job.add(slot.bin, slot.sum);
    }
  }
  __syncthreads();
}

template <class Block, class Job, class Rule>
__global__ void __launch_bounds__(Block::threads)
    many_bins_kernel(Job job, Rule rule, many_bins_plan plan, unsigned slot_count, typename Job::partial_type zero) {
  if ((plan.home != bins_home::kept_bins || plan.windows > 1) && !detail::suits_samples(plan, job, rule)) {
    plan = many_bins_plan::usual(job.bin_count);
  }
  if (plan.home == bins_home::kept_bins) {
    for (int window = 0; window < plan.windows; ++window) {
      detail::add_with_kept_bins<Block>(job, rule, window * plan.size, plan.size, slot_count, zero);
    }
  } else if (plan.home == bins_home::narrow_counters) {
    if constexpr (!Job::is_weighted) {
      detail::count_narrowly<Block>(job, rule, plan);
    }
  } else if constexpr (atomic_adder<typename Job::sum_type>::in_hardware) {
    detail::for_each_bin<Block>(job, rule, share{block_index(), block_count()}, [&](unsigned bin, const auto& weight) {
      if (bin < plan.size) {
        job.add(bin, weight);
      }
    });
  }
}

template <class Job>
many_bins_plan plan_for_scattered(const gpu_call& call, const Job& job) {
  using tuning = many_bins_tuning;
  using sum = typename Job::sum_type;
  const auto plan = [&](bins_home home, index_t windows) {
    return many_bins_plan{home, static_cast<int>(windows), static_cast<unsigned>(divide_up(job.bin_count, windows))};
  };
  const index_t counters_per_block = call.max_shared_bytes() / size_of<unsigned> * narrow_counters::per_word;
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

// The kept bins take up to `most_bytes` of shared memory.
template <class Block, class Job, class Bins>
void add_to_many_bins(gpu_call& call, const Job& job, const Bins& bins, const many_bins_plan& plan,
                      std::size_t most_bytes) {
  using partial = typename Job::partial_type;
  unsigned slot_count = 1;
  while (2 * sizeof(kept_bin<partial>) * slot_count <= most_bytes) {
    slot_count *= 2;
  }
  const bool is_narrow = plan.home == bins_home::narrow_counters;
  const std::size_t bytes = is_narrow ? call.max_shared_bytes() : slot_count * sizeof(kept_bin<partial>);
  const int resident =
      call.multiprocessors() * (2 * bytes <= static_cast<std::size_t>(call.max_shared_bytes()) ? 2 : 1);
  const int blocks_per_share = is_narrow ? plan.windows : 1;
  const index_t blocks = index_t{job.share_count(Block::threads, resident / blocks_per_share)} * blocks_per_share;
  bins_access::with_rule<typename Job::sample_type>(bins, [&](auto rule) {
    detail::launch(call, detail::many_bins_kernel<Block, Job, decltype(rule)>, {blocks, Block::threads, bytes}, job,
                   rule, plan, slot_count, zero<partial>());
  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
