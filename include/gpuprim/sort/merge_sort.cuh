// The tuned merge sort: tiles are sorted in shared memory (tile_sort.cuh), and then merged in passes (merge_pass.cuh).
// A segment takes only the passes that its own length needs.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/block_merge.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/job.cuh>
#include <gpuprim/sort/merge_pass.cuh>
#include <gpuprim/sort/tile_sort.cuh>
#include <gpuprim/sort/tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The host's bounds on a tiling.
struct tile_bounds {
  index_t tiles;
  index_t pieces;
  index_t longest; // segment
  bool are_exact;  // if not, there may be far fewer tiles, and so blocks take several each
};

// It takes its scratch when it is made, and writes nothing before run().
template <class Job>
class merge_sort {
public:
  using tuning = merge_tuning<Job>;
  static constexpr int planning_threads = 128;
  static constexpr int planning_threads_per_multiprocessor = 512; // beyond this, teams shrink
  static constexpr int blocks_per_multiprocessor = 4 * tuning::resident_blocks;

  merge_sort(gpu_call& call, const tile_bounds& most)
      : call_(call), most_(most), passes_(detail::merge_passes_for<tuning::size>(most.longest)),
        plans_(call, passes_ > 0 ? most.pieces + 1 : 0) {}

  template <class Tiles>
  void run(const Job& job, const Tiles& tiles, side from, bool overlaps_previous) const {
    auto* const disorder = passes_ > 0 ? reinterpret_cast<unsigned*>(plans_.data() + most_.pieces) : nullptr;
    detail::launch(call_, tile_sort_kernel<Job, Tiles>,
                   {blocks(most_.tiles), tuning::threads, sizeof(tile_sort_storage<Job>), overlaps_previous}, job,
                   tiles, from, disorder);

    const merge_plans plans{plans_.data(), disorder};
    const index_t lanes_for_each = call_.multiprocessors() * planning_threads_per_multiprocessor / (2 * most_.pieces);
    const int team_bits = log2_of(static_cast<int>(min_of<index_t>(lanes_for_each, warp_size / 2)));
    const index_t planning_blocks = blocks(divide_up(2 * most_.pieces << team_bits, planning_threads));
    // The tile that will follow in a block's place: that of a new block, or its own next one.
    const auto ahead =
        static_cast<int>(most_.are_exact ? call_.multiprocessors() * tuning::resident_blocks : blocks(most_.pieces));
    for (int pass = 0; pass < passes_; ++pass) {
      detail::launch(call_, plan_merge_kernel<Job, Tiles>, {planning_blocks, planning_threads, 0, true}, job, tiles,
                     pass, team_bits, plans);
      detail::launch(call_, merge_kernel<Job, Tiles>,
                     {blocks(most_.pieces), tuning::threads, sizeof(merge_pass_storage<Job>), true}, job, tiles, pass,
                     ahead, plans);
    }
  }

private:
  [[nodiscard]] index_t blocks(index_t wanted) const {
    return min_of(wanted, most_.are_exact ? max_blocks : index_t{call_.multiprocessors()} * blocks_per_multiprocessor);
  }

  gpu_call& call_;
  tile_bounds most_;
  int passes_;
  scratch<planned_merge> plans_;
};

// An empty list of tiles, in scratch.
template <int TileSize>
class tile_list_scratch {
public:
  using list = tile_list<TileSize>;

  tile_list_scratch(gpu_call& call, index_t capacity) : entries_(call, capacity + 1), capacity_(capacity) {
    static_assert(sizeof(typename list::totals) <= sizeof(typename list::entry));
    call.clear(entries_.data(), sizeof(typename list::totals));
  }

  [[nodiscard]] list get() const {
    return {reinterpret_cast<typename list::totals*>(entries_.data()), entries_.data() + 1, capacity_};
  }

private:
  scratch<typename list::entry> entries_;
  index_t capacity_;
};

template <class Job>
void sort_lone_tile(const gpu_call& call, const Job& job, const whole_range& all) {
  using tiles = whole_tiles<merge_tuning<Job>::size>;
  detail::launch(call, tile_sort_kernel<Job, tiles>, {1, merge_tuning<Job>::threads, sizeof(tile_sort_storage<Job>)},
                 job, tiles{all}, side::input, static_cast<unsigned*>(nullptr));
}

template <class Job>
void sort_tiles_and_merge(gpu_call& call, const Job& job, const whole_range& all) {
  const whole_tiles<merge_tuning<Job>::size> tiles{all};
  merge_sort<Job>(call, {tiles.count(), tiles.count(), all.size, all.limit.is_known()})
      .run(job, tiles, side::input, false);
}

template <class Job>
void sort_tiles_and_merge(gpu_call& call, const Job& job, const equal_bounds& segments) {
  const auto tiles = equal_tiles<merge_tuning<Job>::size>::of(segments);
  merge_sort<Job>(call, {tiles.count(), tiles.count(), segments.length, segments.limit.is_known()})
      .run(job, tiles, side::input, false);
}

template <class Job, class Offsets>
void sort_offset_segments(gpu_call& call, const Job& job, const offset_bounds<Offsets>& segments, index_t longest) {
  constexpr int size = merge_tuning<Job>::size;
  using window = list_window<size, offset_bounds<Offsets>>;
  const index_t windows = divide_up(segments.size, window::length);
  const tile_list_scratch<size> list(call, windows * window::most_tiles);
  const merge_sort<Job> sort(call, {windows * window::most_tiles, 2 * windows, longest, false});
  detail::for_each_index(call, windows, window{list.get(), segments});
  sort.run(job, listed_tiles<size, offset_bounds<Offsets>>{list.get(), segments}, side::input, true);
}

// A short_offset_bounds is passed on as its base, so that it needs no kernels of its own.
template <class Job, class Bounds>
void sort_tiles_and_merge(gpu_call& call, const Job& job, const Bounds& segments) {
  detail::sort_offset_segments(call, job, segments, detail::longest_of(segments));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
