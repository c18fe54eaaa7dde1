// Histogram by sample type and bin count.
//
// - Bytes are counted by value (bytes.cuh).
// - Other samples go to private bins, as under shared_memory, while a few windows hold them.
// - With more bins, samples are merged as under warp_shuffle and go to global memory. But each block keeps the first
//   bins that it meets in shared memory. A crowded bin is met early, so few global atomics queue for one address.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/bytes.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct histogram_tuning {
  static constexpr int threads = 1024;
  static constexpr int most_windows = 10;
};

template <class Partial>
struct kept_bin {
  unsigned bin;
  Partial sum;
};

// Bin b can live only in slot b % slot_count, and the first to claim a slot keeps it.
template <class Block, class Job, class Rule>
__global__ void __launch_bounds__(Block::threads)
    caching_histogram_kernel(Job job, Rule rule, unsigned slot_mask, typename Job::partial_type zero) {
  using partial = typename Job::partial_type;
  constexpr unsigned unclaimed = UINT32_MAX;
  kept_bin<partial>* const table = shared_array<kept_bin<partial>>();
  for (unsigned slot = threadIdx.x; slot <= slot_mask; slot += Block::threads) {
    table[slot] = {unclaimed, zero};
  }
  __syncthreads();

  const atomic_adder<partial> add_privately{job.adder.locks};
  detail::for_each_bin<Block>(job, rule, share{block_index(), block_count()}, [&](unsigned bin, const partial& weight) {
    detail::merge_equal_bins(job, bin, weight, [&](const partial& total) {
      kept_bin<partial>& slot = table[bin & slot_mask];
      const unsigned owner = atomicCAS(&slot.bin, unclaimed, bin);
      if (owner == bin || owner == unclaimed) {
        add_privately(detail::address_of(slot.sum), total);
      } else {
        job.add(bin, total);
      }
    });
  });
  __syncthreads();

  for (unsigned slot = threadIdx.x; slot <= slot_mask; slot += Block::threads) {
    if (table[slot].bin != unclaimed) {
      job.add(table[slot].bin, table[slot].sum);
    }
  }
}

template <class Tuning = histogram_tuning, class Config, class Job, class Bins>
void run_histogram(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  using partial = typename Job::partial_type;
  using block = histogram_block<Config, Tuning::threads>;
  constexpr int threads = block::threads;

  if constexpr (sizeof(typename Job::sample_type) == 1 && !Job::is_weighted) {
    detail::count_bytes<block>(
        call, job, bins, job.share_count(threads, call.multiprocessors() * Config::blocks_like(1, Tuning::threads)));
  } else if (job.bin_count > min_of<index_t>(max_of<index_t>(job.size, threads), INT32_MAX)) {
    // Too few samples to pay for private bins.
    detail::run_histogram(warp_shuffle_strategy<Config>{}, call, job, bins);
  } else if (detail::window_count(call, job) <= Tuning::most_windows) {
    detail::run_histogram(shared_memory_strategy<Config>{}, call, job, bins);
  } else {
    unsigned slot_count = 1;
    while (2 * sizeof(kept_bin<partial>) * slot_count <= static_cast<std::size_t>(call.max_shared_bytes())) {
      slot_count *= 2;
    }
    bins_access::with_rule<typename Job::sample_type>(bins, [&](auto rule) {
      detail::launch(
          call, detail::caching_histogram_kernel<block, Job, decltype(rule)>,
          {job.share_count(threads, call.multiprocessors()), threads, slot_count * sizeof(kept_bin<partial>)}, job,
          rule, slot_count - 1, zero<partial>());
    });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
