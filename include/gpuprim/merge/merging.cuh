// A merge is one pass of the merge sort. Under any policy, each thread of its transform writes a few outputs
// (ordering/merge_path.cuh). Under `tuned`, each block writes a tile (ordering/merge_pass.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/merge/columns.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_pass.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Of one thread's part of the merged order. The host has only one thread.
template <class Call>
index_t stretch_length(const two_sizes& sizes) {
  return is_host_call_v<Call> ? sizes.most() : 16;
}

template <class Job>
struct merge_one_stretch {
  Job job;
  two_sizes sizes;
  index_t length;

  __host__ __device__ void operator()(index_t stretch) const {
    const run_pair<index_t> runs = sizes.runs_now();
    detail::merge_serially(job, runs, min_of(stretch * length, runs.end), min_of((stretch + 1) * length, runs.end),
                           side::input, side::home);
  }
};

template <int TileSize>
struct only_pass {
  two_sizes sizes;
  run_pair<index_t> runs = {};

  [[nodiscard]] __device__ only_pass now() const { return {sizes, sizes.runs_now()}; }
  [[nodiscard]] __device__ index_t count() const { return divide_up(runs.end, TileSize); }

  [[nodiscard]] __device__ merge_task at(index_t tile) const {
    return {runs, tile * TileSize, static_cast<int>(min_of<index_t>(runs.end - tile * TileSize, TileSize)), 0};
  }
};

template <class Strategy, class Call, class Job>
void run_merge(Strategy strategy, Call& call, const Job& job, const two_sizes& sizes) {
  if constexpr (is_tuned_v<Strategy> && Job::widest_bytes <= largest_merged_bytes) {
    constexpr int tile_size = merge_tuning<Job>::size;
    const tile_count tiles{divide_up(sizes.most(), tile_size), sizes.are_known()};
    const scratch<planned_merge> plans(call, detail::blocks_plan_tiles<Job>(call, tiles, false) ? 0 : tiles.most);
    detail::launch_merge_pass(call, job, only_pass<tile_size>{sizes}, tiles, {plans.data(), nullptr}, false);
  } else {
    const index_t length = stretch_length<Call>(sizes);
    detail::run_at_each_index(strategy, call, divide_up(sizes.most(), length),
                              merge_one_stretch<Job>{job, sizes, length});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
