// One pass of a tuned merge, in two kernels. The first finds which parts of two runs make each tile of their merge. In
// the second, a block brings those parts to shared memory, and merges them. If there are few tiles, the second kernel
// also does the work of the first.
//
// A Pass has now(), which a kernel calls first, and then count() and at(i), which gives a merge_task.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// One tile of the output.
struct merge_task {
  run_pair<index_t> runs;
  index_t first;
  int length;       // may be zero
  int later_passes; // which decide the sides
};

// A tile that the first kernel has made ready for the second.
struct planned_merge {
  tile_source source; // has no elements if the tile's segment is finished
  index_t first;
  index_t later_passes;
};

struct merge_plans {
  planned_merge* plans; // null if each block makes its own
  // Unless it is null, it becomes 1 if the comparator turns out to be no order. Tiles are then moved as they are.
  unsigned* disorder;
};

// left_at for a team of lanes, each of which probes one place in every round. The whole warp calls this.
template <int TileSize, class Keys, class Order>
__device__ index_t team_left_at(const run_pair<index_t>& runs, index_t position, const Keys& keys, const Order& order,
                                int team_bits) {
  const int member = lane_index() & ((1 << team_bits) - 1);
  const unsigned team = ((1U << (1 << team_bits)) - 1) << (lane_index() - member);
  index_t low = runs.least_left(position);
  index_t high = runs.most_left(position);
  while (__any_sync(whole_warp, low < high)) {
    // A team probes the ends of as many equal steps as it has lanes, and a single lane probes the middle.
    const index_t step = detail::in_whole_tiles<TileSize>(((high - low - 1) >> max_of(team_bits, 1)) + 1);
    const index_t probe = low + (member + 1) * step - 1;
    const bool is_taken = low < high && probe < high && runs.is_taken(probe, position, keys, order);
    const int taken = __popc(__ballot_sync(whole_warp, is_taken ? 1 : 0) & team);
    low += taken * step;
    high = low < high && taken < 1 << team_bits ? min_of(high, low + step - 1) : high;
  }
  return low;
}

// Two teams search for each tile, one for either end. Large teams wait less often, but read far more. A whole warp
// calls this, with neighbouring ranks. One lane for each tile calls take(its number, its plan, whether that is
// possible).
template <class Job, class Pass, class Take>
__device__ void plan_tiles(const Job& job, const Pass& pass, index_t rank, int team_bits, Take take) {
  const index_t number = rank >> (team_bits + 1);
  const auto [runs, first, length, later] = pass.at(min_of(number, pass.count() - 1));
  const bool seeks_end = (rank >> team_bits & 1) != 0;
  const column_side<typename Job::keys_type> keys{job.keys, detail::side_before(later + 1)};
  const index_t left =
      detail::team_left_at<merge_tuning<Job>::size>(runs, first + (seeks_end ? length : 0), keys, job.order, team_bits);
  const index_t from_left = detail::shuffle(left, lane_index() + (1 << team_bits)) - left;
  if (number < pass.count() && rank == number << (team_bits + 1)) {
    const index_t possible = min_of<index_t>(max_of<index_t>(from_left, 0), length);
    take(number, planned_merge{{left, runs.right_at(first, left), static_cast<int>(possible), length}, first, later},
         possible == from_left);
  }
}

template <class Job, class Pass>
__global__ void plan_merge_kernel(Job job, Pass planned, int team_bits, merge_plans out) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  const Pass pass = planned.now();
  for (index_t rank = grid_rank(); (rank - lane_index()) >> (team_bits + 1) < pass.count(); rank += grid_size()) {
    detail::plan_tiles(job, pass, rank, team_bits, [&](index_t number, const planned_merge& plan, bool is_possible) {
      out.plans[number] = plan;
      if (!is_possible && out.disorder != nullptr) {
        *out.disorder = 1;
      }
    });
  }
}

// Whether blocks must agree that the comparator is no order.
template <class Job>
__host__ __device__ bool heeds_disorder(const merge_plans& plans) {
  return !Job::order_type::is_by_bits && plans.disorder != nullptr;
}

// The whole block plans its only tile, which includes a barrier. To tell of disorder, it plans all the others too.
template <class Job, class Pass>
__device__ bool plan_and_find_disorder(const Job& job, const Pass& pass, int team_bits, bool plans_all,
                                       planned_merge& mine) {
  bool is_disorderly = false;
  if (plans_all ? warp_index() * warp_size >> (team_bits + 1) < pass.count() : warp_index() == 0) {
    detail::plan_tiles(job, pass, plans_all ? thread_index() : block_index() * warp_size + lane_index(), team_bits,
                       [&](index_t number, const planned_merge& plan, bool is_possible) {
                         is_disorderly = plans_all && !is_possible;
                         if (number == block_index()) {
                           mine = plan;
                         }
                       });
  }
  return __syncthreads_count(is_disorderly ? 1 : 0) > 0;
}

template <class Job>
struct merge_pass_storage {
  merge_storage<Job> tile;
  tile_place lefts[merge_tuning<Job>::threads + 1]; // as in tile_sort.cuh
  planned_merge own_plan;
};

template <class Job, class Pass>
__global__ void __launch_bounds__(merge_tuning<Job>::threads, detail::resident_blocks_of<merge_tuning<Job>>())
    merge_kernel(Job job, Pass planned, int team_bits, int ahead, merge_plans in) {
  auto& shared = shared_storage<merge_pass_storage<Job>>();
  wait_for_previous_kernel();
  let_next_kernel_start();
  const index_t count = planned.now().count();
  if (block_index() >= count) {
    return;
  }
  const bool is_disorderly = in.plans != nullptr
                                 ? in.disorder != nullptr && *in.disorder != 0
                                 : detail::plan_and_find_disorder(job, planned.now(), team_bits,
                                                                  detail::heeds_disorder<Job>(in), shared.own_plan);

  for (index_t number = block_index(); number < count; number += block_count()) {
    const planned_merge plan = in.plans != nullptr ? in.plans[number] : shared.own_plan;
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
      mine.prefetch_keys(from, in.plans[number + ahead].source);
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

// If the host knows only a bound, there may be far fewer tiles, and so blocks take several each.
struct tile_count {
  index_t most;
  bool is_exact;

  template <class Job>
  [[nodiscard]] index_t blocks(const gpu_call& call) const {
    constexpr int per_multiprocessor = 4 * merge_tuning<Job>::resident_blocks;
    return min_of(most, is_exact ? max_blocks : index_t{call.multiprocessors()} * per_multiprocessor);
  }
};

// Whether the tiles are so few that their blocks plan them, and no plans are stored.
template <class Job>
bool blocks_plan_tiles(const gpu_call& call, const tile_count& tiles, bool plans_all) {
  using tuning = merge_tuning<Job>;
  constexpr int smallest_team = 4;
  const int most = plans_all ? tuning::threads / (2 * smallest_team) : call.multiprocessors() * tuning::resident_blocks;
  return tiles.most <= min_of<index_t>(tiles.blocks<Job>(call), most);
}

template <class Job, class Pass>
void launch_merge_pass(const gpu_call& call, const Job& job, const Pass& pass, const tile_count& tiles,
                       const merge_plans& plans, bool overlaps_previous) {
  using tuning = merge_tuning<Job>;
  constexpr int largest_team = warp_size / 2;
  constexpr int planning_threads = 128;
  constexpr int planning_threads_per_multiprocessor = 512; // beyond this, teams shrink
  constexpr int ahead_per_multiprocessor = 2;
  const auto team_bits_for = [&](index_t threads) {
    return log2_of(static_cast<int>(min_of<index_t>(threads / (2 * tiles.most), largest_team)));
  };
  const index_t blocks = tiles.blocks<Job>(call);
  const auto merge = [&](int team_bits, index_t ahead, const merge_plans& given, bool overlaps) {
    detail::launch(call, merge_kernel<Job, Pass>, {blocks, tuning::threads, sizeof(merge_pass_storage<Job>), overlaps},
                   job, pass, team_bits, static_cast<int>(ahead), given);
  };

  const bool plans_all = detail::heeds_disorder<Job>(plans);
  if (detail::blocks_plan_tiles<Job>(call, tiles, plans_all)) {
    merge(plans_all ? team_bits_for(tuning::threads) : log2_of(largest_team), blocks, {nullptr, plans.disorder},
          overlaps_previous);
    return;
  }
  const int team_bits = team_bits_for(call.multiprocessors() * planning_threads_per_multiprocessor);
  const tile_count planning{divide_up(2 * tiles.most << team_bits, planning_threads), tiles.is_exact};
  detail::launch(call, plan_merge_kernel<Job, Pass>,
                 {planning.blocks<Job>(call), planning_threads, 0, overlaps_previous}, job, pass, team_bits, plans);
  // A block prefetches a tile that will start soon: that of a new block, or its own next one.
  merge(0, tiles.is_exact ? call.multiprocessors() * ahead_per_multiprocessor : blocks, plans, true);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
