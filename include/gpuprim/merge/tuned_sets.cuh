// The set operations in a single pass. A small kernel first finds where each tile starts in the two inputs. A block
// then stages its tile as the merge does, each thread walks its own stretch, and look-back places what they keep.
//
// Cost: one read of the keys, and one read and one write of what is kept.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/merge/columns.cuh>
#include <gpuprim/merge/set_walk.cuh>
#include <gpuprim/merge/sets_by_scan.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/single_pass/look_back.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A tile may end one element late.
template <class Job>
inline constexpr int set_tile_size = merge_tuning<Job>::size - 1;

template <class Job>
struct find_tile_start {
  Job job;
  two_sizes sizes;
  set_walk<index_t>* starts;

  __device__ void operator()(index_t tile) const {
    const run_pair<index_t> runs = sizes.runs_now();
    const column_side<typename Job::keys_type> keys{job.keys, side::input};
    starts[tile] =
        set_walk<index_t>::at<set_tile_size<Job>>(runs, min_of(tile * set_tile_size<Job>, runs.end), keys, job.order);
  }
};

template <class Job>
struct set_storage {
  using block = block_group<int, merge_tuning<Job>::threads>;

  merge_storage<Job> tile;
  typename block::storage warp_counts;
  index_t kept_before;
  int index;
};

template <class Job>
__global__ void __launch_bounds__(merge_tuning<Job>::threads, detail::resident_blocks_of<merge_tuning<Job>>())
    set_kernel(Job job, two_sizes sizes, set_rule rule, set_result result, const set_walk<index_t>* starts,
               status_memory memory) {
  using tuning = merge_tuning<Job>;
  auto& shared = shared_storage<set_storage<Job>>();
  wait_for_previous_kernel();
  const auto tiles = static_cast<int>(divide_up(max_of<index_t>(sizes.runs_now().end, 1), set_tile_size<Job>));
  if (block_index() >= tiles) {
    return;
  }

  // 1. Take the next tile, and stage it.
  const int index = detail::take_tile(memory, shared.index, tiles, [](int /*probable*/) {});
  const set_walk<index_t> start = starts[index];
  const index_t left_count = starts[index + 1].left - start.left;
  const index_t count = left_count + starts[index + 1].right - start.right;
  const bool is_possible = detail::is_possible_stretch(left_count, count) && count <= tuning::size;
  const run_pair<int> runs{0, is_possible ? static_cast<int>(left_count) : 0,
                           is_possible ? static_cast<int>(count) : 0};
  block_merge<Job> mine{job, shared.tile};
  mine.stage_keys(side::input, {start.left, start.right, runs.middle, runs.end});

  // 2. Walk, and remember what is kept.
  auto at = set_walk<int>::at(runs, min_of(mine.my_first(), runs.end), shared.tile.keys, job.order);
  const int my_end = min_of(mine.my_first() + tuning::items, runs.end);
  unsigned kept = 0;
#pragma unroll
  for (int item = 0; item < tuning::items; ++item) {
    if (at.position(runs) < my_end) {
      const set_step<int> step = at.step(runs, rule, shared.tile.keys, job.order);
      mine.origins[item] = step.source;
      mine.keys[item] = shared.tile.keys[step.source];
      kept |= step.is_kept ? 1U << item : 0;
    }
  }

  // 3. Count, tell the later tiles, and move what is kept to the front.
  const auto counted = typename set_storage<Job>::block{shared.warp_counts}.scan(__popc(kept), tuning::threads, plus{});
  const tile_status_array<index_t> counts{memory};
  if (thread_index() == 0 && tiles > 1) {
    counts.publish(index, index == 0 ? tile_state::prefix : tile_state::aggregate, counted.total);
  }
  int place = counted.before.present ? counted.before.value : 0;
#pragma unroll
  for (int item = 0; item < tuning::items; ++item) {
    if ((kept >> item & 1U) != 0) {
      mine.put_item(item, place++);
    }
  }

  // 4. Learn what came before, and write.
  if (warp_index() == 0) {
    const index_t before = index > 0 ? count_look_back<64>{counts}.count_before(index, counted.total) : 0;
    if (lane_index() == 0) {
      shared.kept_before = before;
      if (index == tiles - 1) {
        *result.count = before + counted.total;
      }
    }
  }
  __syncthreads();
  const index_t before = shared.kept_before;
  const auto written = static_cast<int>(min_of<index_t>(counted.total, max_of<index_t>(result.room - before, 0)));
#pragma unroll 4
  for (int i = thread_index(); i < written; i += tuning::threads) {
    detail::store(job.keys.out + before, i, shared.tile.keys[i]);
    if constexpr (Job::has_values) {
      const int origin = shared.tile.origins[i];
      job.values.move(side::input, origin < runs.middle ? start.left + origin : start.right + (origin - runs.middle),
                      side::home, before + i);
    }
  }
}

template <class Config, class Job>
void run_set_operation(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const two_sizes& sizes,
                       const set_rule& rule, const set_result& result) {
  if constexpr (Job::widest_bytes > largest_merged_bytes) {
    detail::run_set_operation(warp_shuffle_strategy<Config>{}, call, job, sizes, rule, result);
  } else {
    const index_t tiles = divide_up(sizes.most(), set_tile_size<Job>);
    const scratch<set_walk<index_t>> starts(call, tiles + 1);
    const status_scratch statuses(call, tiles > 1 ? tiles * tile_status_array<index_t>::bytes_each : 0);
    detail::for_each_index(call, tiles + 1, find_tile_start<Job>{job, sizes, starts.data()});
    detail::launch(call, set_kernel<Job>, {tiles, merge_tuning<Job>::threads, sizeof(set_storage<Job>), true}, job,
                   sizes, rule, result, static_cast<const set_walk<index_t>*>(starts.data()), statuses.get());
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
