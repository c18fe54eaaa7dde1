// One pass of the tuned merge sort, in two kernels. The first finds which parts of two runs make each tile of their
// merge. In the second, a block brings those parts to shared memory, and merges them.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/sort/block_merge.cuh>
#include <gpuprim/sort/by_merging.cuh>
#include <gpuprim/sort/job.cuh>
#include <gpuprim/sort/merge_path.cuh>
#include <gpuprim/sort/tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A tile that the first kernel has made ready for the second.
struct planned_merge {
  tile_source source; // has no elements if the tile's segment is finished
  index_t first;
  index_t later_passes;
};

struct merge_plans {
  planned_merge* plans;
  unsigned* disorder; // becomes 1 if the comparator turns out to be no order; tiles are then moved as they are
};

// left_at for a team of lanes, each of which probes one place in every round. The whole warp calls this.
template <class Keys, class Order>
__device__ index_t team_left_at(const run_pair<index_t>& runs, index_t position, const Keys& keys, const Order& order,
                                int team_bits) {
  const int member = lane_index() & ((1 << team_bits) - 1);
  const unsigned team = ((1U << (1 << team_bits)) - 1) << (lane_index() - member);
  index_t low = runs.least_left(position);
  index_t high = runs.most_left(position);
  while (__any_sync(whole_warp, low < high)) {
    // A team probes the ends of as many equal steps as it has lanes, and a single lane probes the middle.
    const index_t step = ((high - low - 1) >> max_of(team_bits, 1)) + 1;
    const index_t probe = low + (member + 1) * step - 1;
    const bool is_taken = low < high && probe < high && runs.is_taken(probe, position, keys, order);
    const int taken = __popc(__ballot_sync(whole_warp, is_taken ? 1 : 0) & team);
    low += taken * step;
    high = low < high && taken < 1 << team_bits ? min_of(high, low + step - 1) : high;
  }
  return low;
}

// Two teams search for each tile, one for either end. Large teams wait less often, but read far more.
template <class Job, class Tiles>
__global__ void plan_merge_kernel(Job job, Tiles planned, int pass, int team_bits, merge_plans out) {
  constexpr int size = merge_tuning<Job>::size;
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Tiles tiles = planned.now();
  const index_t count = tiles.piece_count(pass);

  for (index_t rank = grid_rank(); (rank - lane_index()) >> (team_bits + 1) < count; rank += grid_size()) {
    const index_t number = rank >> (team_bits + 1);
    const sort_tile tile = tiles.piece_at(min_of(number, count - 1));
    const int later = detail::merge_passes_for<size>(tile.segment.length()) - 1 - pass;
    const bool takes_part = later >= 0 && tile.count > 0;
    const auto runs = takes_part ? detail::pair_around(tile.first, tile.segment, index_t{size} << pass)
                                 : run_pair<index_t>{tile.first, tile.first, tile.first};
    const int length = takes_part ? tile.count : 0;

    const bool seeks_end = (rank >> team_bits & 1) != 0;
    const column_side<typename Job::keys_type> keys{job.keys, detail::side_before(later + 1)};
    const index_t left = detail::team_left_at(runs, tile.first + (seeks_end ? length : 0), keys, job.order, team_bits);
    const index_t from_left = detail::shuffle(left, lane_index() + (1 << team_bits)) - left;
    if (number < count && rank == number << (team_bits + 1)) {
      const bool is_possible = detail::is_possible_stretch(from_left, length);
      out.plans[number] = {
          {left, runs.right_at(tile.first, left), is_possible ? static_cast<int>(from_left) : 0, length},
          tile.first,
          later};
      if (!is_possible) {
        *out.disorder = 1;
      }
    }
  }
}

template <class Job>
struct merge_pass_storage {
  merge_storage<Job> tile;
  tile_place lefts[merge_tuning<Job>::threads + 1]; // as in tile_sort.cuh
};

template <class Job, class Tiles>
__global__ void __launch_bounds__(merge_tuning<Job>::threads, detail::resident_blocks_of<merge_tuning<Job>>())
    merge_kernel(Job job, Tiles planned, int pass, int ahead, merge_plans in) {
  auto& shared = shared_storage<merge_pass_storage<Job>>();
  wait_for_previous_kernel();
  let_next_kernel_start();
  const index_t count = planned.now().piece_count(pass);
  const bool is_disorderly = *in.disorder != 0;

  for (index_t number = block_index(); number < count; number += block_count()) {
    const planned_merge plan = in.plans[number];
    const int length = plan.source.count;
    if (length == 0) {
      continue;
    }
    const tile_source source =
        is_disorderly ? tile_source{plan.first, plan.first + length, length, length} : plan.source;
    const side from = detail::side_before(plan.later_passes + 1);
    block_merge<Job> mine{job, shared.tile};
    mine.stage_keys(from, source);
    if (thread_index() == 0 && number + ahead < count) {
      const tile_source later = in.plans[number + ahead].source;
      job.keys.read(from, [&](auto keys) {
        detail::prefetch(keys + later.left, later.left_count);
        detail::prefetch(keys + later.right, later.count - later.left_count);
      });
    }

    const run_pair<int> runs{0, source.left_count, length};
    const int position = mine.my_first();
    [[maybe_unused]] int left_after = 0;
    if (position < length) {
      const int left = runs.left_at(position, shared.tile.keys, job.order);
      shared.lefts[thread_index()] = static_cast<tile_place>(left);
      left_after = mine.merge(runs, position, left, own_place{});
    }
    __syncthreads();
    if constexpr (!Job::order_type::is_by_bits) {
      if (__syncthreads_count(position + mine.items < length && shared.lefts[thread_index() + 1] != left_after) > 0) {
        mine.take_items(position, length, own_place{});
        __syncthreads();
      }
    }
    mine.put_items(position, length);
    mine.write_out(from, source, detail::side_before(plan.later_passes), plan.first);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
