// The first kernel of the tuned merge sort: a block sorts a tile in shared memory. Each thread sorts its own items, and
// then the runs of 1, 2, 4, ... threads are merged in pairs.
//
// In a group of segments, no element leaves its segment. So of two runs, only the segment across their border is
// merged:
//
//   |a a|b b b : b b|c c c|        only the b's move
//
// If no segment is longer than a thread's items, there are no merges. The threads sort again, half of their items
// further on. Short segments of numbers mostly take a faster way (team_networks.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/team_networks.cuh>
#include <gpuprim/sort/tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct segments_in_tile {
  int longest;
  int count; // up to the last that is not empty
};

template <class Job>
struct tile_sort_storage {
  static constexpr int threads = merge_tuning<Job>::threads;

  merge_storage<Job> tile;
  unsigned heads[threads + 1]; // a bit for each of a thread's items that starts a segment
  segments_in_tile segments;
  tile_place first_heads[threads]; // of the run that starts with this thread
  tile_place last_heads[threads];
  tile_place lefts[threads + 1]; // where in the left run each thread starts
};

// Marks the heads of a group's segments. Gives what this thread has seen of them.
template <class Job, class Bounds>
__device__ segments_in_tile mark_heads(const Bounds& segments, const sort_tile& tile, tile_sort_storage<Job>& shared) {
  using tuning = merge_tuning<Job>;
  if (tile.first_number < 0) {
    return {tile.count, 1};
  }
  index_t longest = 0;
  index_t count = 0;
  for (index_t number = tile.first_number + thread_index(); number < segments.count; number += tuning::threads) {
    const interval segment = detail::interval_of(segments, number);
    if (segment.begin >= tile.first + tile.count) {
      break;
    }
    if (segment.length() > 0 && segment.begin >= tile.first) {
      const auto head = static_cast<unsigned>(segment.begin - tile.first);
      atomicOr(&shared.heads[head / tuning::items], 1U << head % tuning::items);
      longest = max_of(longest, segment.length());
      count = number + 1 - tile.first_number;
    } else if (Bounds::may_be_empty && segments.offset(number + 1) < segments.offset(number)) {
      longest = tuning::size; // the networks of segments that overlap would race
    } else if (number + tuning::threads < segments.count &&
               segments.offset(number + tuning::threads) == segment.begin) {
      // There may be millions of empty segments in a row.
      number +=
          (max_of(segments.segment_at(segment.begin) - number, index_t{1}) - 1) / tuning::threads * tuning::threads;
    }
  }
  return {static_cast<int>(min_of<index_t>(longest, tuning::size)),
          static_cast<int>(min_of<index_t>(count, INT32_MAX))};
}

// Sorts the items from `position` on, but moves none across a head. It swaps neighbours that are out of order, the odd
// and the even pairs in turn. That is stable, needs no indexing of registers, and takes as many turns as the longest
// segment has items.
template <class Job, class OriginAt>
__device__ void sort_items(block_merge<Job>& mine, int position, int end, unsigned heads, int longest,
                           OriginAt origin_at) {
  constexpr int items = merge_tuning<Job>::items;
  if (position >= end) {
    return;
  }
  mine.take_items(position, min_of(end, position + items), origin_at);
  const unsigned joined = ~heads & ((1U << min_of(end - position, items)) - 1);
  const auto swap_pairs = [&](int first) {
#pragma unroll
    for (int item = first; item < items; item += 2) {
      const auto a = mine.keys[item - 1];
      const auto b = mine.keys[item];
      const int origin = mine.origins[item];
      const bool swaps = mine.job.order(b, a) && (joined >> item & 1U) != 0;
      mine.keys[item - 1] = detail::either(swaps, b, a);
      mine.keys[item] = detail::either(swaps, a, b);
      mine.origins[item] = swaps ? mine.origins[item - 1] : origin;
      mine.origins[item - 1] = swaps ? origin : mine.origins[item - 1];
    }
  };
  swap_pairs(1);
#pragma unroll 1
  for (int turn = 1; turn < min_of(longest, items); turn += 2) {
    swap_pairs(2);
    swap_pairs(1);
  }
  mine.put_items(position, end);
}

// A barrier for the threads of two runs that are `width` threads wide. Gives whether any of them votes.
__device__ inline bool meet_and_vote(int width, bool vote) {
  if (2 * width > warp_size) {
    return __syncthreads_count(vote ? 1 : 0) > 0;
  }
  __syncwarp();
  return __any_sync(whole_warp, vote ? 1 : 0) != 0;
}

template <bool HasGroups, class Job>
__device__ void merge_runs_in_tile(block_merge<Job>& mine, tile_sort_storage<Job>& shared, int count, int width) {
  constexpr int items = merge_tuning<Job>::items;
  const int first_thread = thread_index() & ~(2 * width - 1);
  const int middle_thread = first_thread + width;
  // NOLINTNEXTLINE(misc-const-correctness): it may change below
  run_pair<int> runs{first_thread * items, middle_thread * items, min_of((middle_thread + width) * items, count)};
  detail::meet_and_vote(width, false);
  if constexpr (HasGroups) {
    runs.begin = max_of<int>(runs.begin, shared.last_heads[first_thread]);
    runs.end = min_of<int>(runs.end, shared.first_heads[middle_thread]);
  }
  const int position = runs.begin + (thread_index() - first_thread) * items;
  bool merges = runs.middle < runs.end && position < runs.end; // NOLINT(misc-const-correctness): it may change below

  [[maybe_unused]] int left_after = 0;
  if (merges) {
    const int left = runs.left_at(position, shared.tile.keys, mine.job.order);
    shared.lefts[thread_index()] = static_cast<tile_place>(left);
    left_after = mine.merge(runs, position, left, [&](int place) { return shared.tile.origins[place]; });
  }
  detail::meet_and_vote(width, false);
  if constexpr (!Job::order_type::is_by_bits) {
    // If the comparator is no order, a thread may not end where the next one starts. The runs then stay as they are.
    const bool has_next = merges && position + items < runs.end;
    merges = !detail::meet_and_vote(width, has_next && shared.lefts[thread_index() + 1] != left_after) && merges;
  }
  if (merges) {
    mine.put_items(position, runs.end);
  }
  if (HasGroups && thread_index() == first_thread) {
    shared.first_heads[first_thread] = min_of(shared.first_heads[first_thread], shared.first_heads[middle_thread]);
    shared.last_heads[first_thread] = max_of(shared.last_heads[first_thread], shared.last_heads[middle_thread]);
  }
}

// For segments that are no longer than a thread's items. Each then spans at most three halves of those.
template <class Job>
__device__ void sort_shifted_items(block_merge<Job>& mine, tile_sort_storage<Job>& shared, int count, int longest) {
  constexpr int items = merge_tuning<Job>::items;
  constexpr int half = items / 2;
  const int turns = longest > half + 1 ? 2 : 1;
#pragma unroll 1
  for (int turn = 0; turn < turns; ++turn) {
    const int shift = turn == 0 ? half : 0;
    const unsigned heads = shared.heads[thread_index()] >> shift | shared.heads[thread_index() + 1] << (items - shift);
    __syncthreads();
    detail::sort_items(mine, mine.my_first() + shift, count, heads, longest,
                       [&](int place) { return shared.tile.origins[place]; });
  }
}

// Raises a maximum in shared memory, with one atomic for the warp.
__device__ inline void raise_to_most(int& of_block, int mine) {
  const int of_warp = warp_group::reduce(mine, warp_size, combiner<int, standard_operator<operation::maximum>, true>{});
  if (lane_index() == 0) {
    atomicMax(&of_block, of_warp);
  }
}

template <class Job, class Tiles>
__device__ void sort_staged_tile(block_merge<Job>& mine, tile_sort_storage<Job>& shared,
                                 [[maybe_unused]] const Tiles& tiles, const sort_tile& tile) {
  using tuning = merge_tuning<Job>;
  if constexpr (Tiles::has_groups) {
    const segments_in_tile seen = detail::mark_heads(tiles.segments, tile, shared);
    detail::raise_to_most(shared.segments.longest, seen.longest);
    detail::raise_to_most(shared.segments.count, seen.count);
    __syncthreads();
    const int longest = shared.segments.longest;
    if constexpr (detail::fits_networks<Job>()) {
      if (tile_networks<Job>{shared.tile, tile}.try_sort(tiles.segments, shared.segments.count, longest)) {
        return;
      }
    }
    const unsigned heads = shared.heads[thread_index()];
    const int first = mine.my_first();
    shared.first_heads[thread_index()] =
        static_cast<tile_place>(heads != 0 ? first + __ffs(static_cast<int>(heads)) - 1 : tuning::size);
    shared.last_heads[thread_index()] =
        static_cast<tile_place>(heads != 0 ? first + 31 - __clz(static_cast<int>(heads)) : 0);
    detail::sort_items(mine, first, tile.count, heads, longest, own_place{});
    if (longest <= tuning::items) {
      detail::sort_shifted_items(mine, shared, tile.count, longest);
      return;
    }
  } else {
    detail::sort_items(mine, mine.my_first(), tile.count, 0, tuning::items, own_place{});
  }
#pragma unroll 1
  for (int width = 1; width * tuning::items < tile.count; width *= 2) {
    detail::merge_runs_in_tile<Tiles::has_groups>(mine, shared, tile.count, width);
  }
}

// A piece goes to the side from which its merge passes end at home. `disorder` is for those passes, and is cleared
// here.
template <class Job, class Tiles>
__global__ void __launch_bounds__(merge_tuning<Job>::threads, detail::resident_blocks_of<merge_tuning<Job>>())
    tile_sort_kernel(Job job, Tiles planned, side from, unsigned* disorder) {
  using tuning = merge_tuning<Job>;
  auto& shared = shared_storage<tile_sort_storage<Job>>();
  wait_for_previous_kernel();
  let_next_kernel_start();
  if (disorder != nullptr && grid_rank() == 0) {
    *disorder = 0;
  }

  const Tiles tiles = planned.now();
  for (index_t number = block_index(); number < tiles.count(); number += block_count()) {
    const sort_tile tile = tiles.at(number);
    const tile_source source{tile.first, tile.first + tile.count, tile.count, tile.count};
    block_merge<Job> mine{job, shared.tile};
    if constexpr (Tiles::has_groups) {
      shared.heads[thread_index()] = 0;
      if (thread_index() == 0) {
        shared.heads[tuning::threads] = 0;
        shared.segments = {};
      }
    }
    mine.stage_keys(from, source);
    detail::sort_staged_tile(mine, shared, tiles, tile);
    const int passes = detail::merge_passes_for<tuning::size>(tile.segment.length());
    mine.write_out(from, source, detail::side_before(passes), tile.first);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
