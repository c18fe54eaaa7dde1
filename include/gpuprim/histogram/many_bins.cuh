// The kernel of the tuned histogram for more bins than a few windows of shared memory hold. many_bins_plan.cuh says
// which of its ways a call takes.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/block_rule.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/kept_bins.cuh>
#include <gpuprim/histogram/many_bins_plan.cuh>
#include <gpuprim/histogram/narrow_counters.cuh>
#include <gpuprim/histogram/neighbours.cuh>
#include <gpuprim/histogram/split.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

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

// The same with plain counters, as under shared_memory. Any blocks beyond the last whole set of windows stay idle.
template <class Block, class Job, class Rule>
__device__ void count_plainly(const Job& job, const Rule& rule, const many_bins_plan& plan) {
  const share part{block_index() / plan.windows, block_count() / plan.windows};
  if (part.index < part.count) {
    const unsigned first_bin = block_index() % plan.windows * plan.size;
    const unsigned own_bins = min_of(plan.size, static_cast<unsigned>(job.bin_count) - first_bin);
    const private_bins<unsigned> window{shared_array<unsigned>(), threadIdx.x, Block::threads, {}};
    window.clear(own_bins + 1, 0);
    detail::for_each_bin<Block>(
        job, rule, part, [&](unsigned bin, unsigned one) { window.add(min_of(bin - first_bin, own_bins), one); });
    window.for_each_used(own_bins, 0, [&](unsigned slot, unsigned count) { job.add(first_bin + slot, count); });
  }
}

template <class Block, class Job, class Rule>
__device__ void add_to_global_bins(const Job& job, const Rule& rule) {
  // With an odd number of items, neighbouring lanes have neighbouring samples.
  using striped = block_config<Block::threads, 11>;
  const auto bin_count = static_cast<unsigned>(job.bin_count);
  detail::for_each_bin<striped>(job, rule, share{block_index(), block_count()}, [&](unsigned bin, auto weight) {
    if (detail::merge_neighbouring_lanes<!Job::is_weighted>(bin, bin_count, weight)) {
      job.add(bin, weight);
    }
  });
}

// Any table of edges lies `table_offset` bytes into shared memory.
template <class Block, class Job, class Rule>
__global__ void __launch_bounds__(Block::threads)
    many_bins_kernel(Job job, Rule unprepared, unsigned table_offset, many_bins_plan planned, unsigned slot_count,
                     typename Job::partial_type zero) {
  using adder = atomic_adder<typename Job::sum_type>;
  const auto& rule = detail::prepare_rule(unprepared, shared_array<unsigned char>() + table_offset);
  __syncthreads();
  const many_bins_plan plan = planned.home == bins_home::split && adder::needs_locks
                                  ? detail::revised_for_locks(planned, job, rule)
                                  : detail::revised(planned, job, rule);
  wait_for_previous_kernel();
  if (planned.summary != nullptr && block_index() == 0) {
    planned.summary->start(plan.home != bins_home::split);
  }
  if (plan.home == bins_home::kept_bins) {
    for (int window = 0; window < plan.windows; ++window) {
      detail::add_with_kept_bins<Block>(job, rule, window * plan.size, plan.size, slot_count, zero);
    }
  } else if (plan.home == bins_home::narrow_counters) {
    if constexpr (!Job::is_weighted) {
      detail::count_narrowly<Block>(job, rule, plan);
    }
  } else if (plan.home == bins_home::plain_counters) {
    if constexpr (!Job::is_weighted) {
      detail::count_plainly<Block>(job, rule, plan);
    }
  } else if (plan.home == bins_home::global_memory) {
    if constexpr (adder::in_hardware) {
      detail::add_to_global_bins<Block>(job, rule);
    }
  }
}

template <class Block, class Job, class Bins>
void add_to_many_bins(gpu_call& call, const Job& job, const Bins& bins, split_summary* of_split = nullptr) {
  using partial = typename Job::partial_type;
  constexpr bool has_table = has_numbers_as_edges_v<Bins, typename Job::sample_type>;
  // What is left of the multiprocessor's memory is cache for the edges.
  const int most_bytes = has_table ? many_bins_tuning::bytes_beside_edges : call.max_shared_bytes();
  const int table_bytes = min_of(int{many_bins_tuning::most_table_bytes}, call.max_shared_bytes() - most_bytes);
  many_bins_plan plan = detail::first_plan(call, job, most_bytes, of_split);
  const bool is_narrow = plan.home == bins_home::narrow_counters;
  const unsigned slot_count = 1U << log2_of(most_bytes / kept_bin_bytes<partial>);
  const unsigned bin_bytes = is_narrow ? most_bytes : slot_count * kept_bin_bytes<partial>;
  const int blocks_per_share = is_narrow ? plan.windows : 1;
  const index_t blocks =
      index_t{job.share_count(Block::threads, call.multiprocessors() / blocks_per_share)} * blocks_per_share;
  plan.plain_windows = is_narrow && !has_table ? detail::plain_windows_for(call, job, blocks) : 0;
  detail::with_far_rule(call, job, bins, table_bytes, [&](const auto& rule, std::size_t rule_bytes) {
    detail::launch(call, detail::many_bins_kernel<Block, Job, std::decay_t<decltype(rule)>>,
                   {blocks, Block::threads, bin_bytes + rule_bytes, job.is_being_cleared}, job, rule, bin_bytes, plan,
                   slot_count, zero<partial>());
  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
