// The tuned merge sort: tiles are sorted in shared memory (tile_sort.cuh), and then merged in passes (merge_pass.cuh).
// A segment takes only the passes that its own length needs.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_pass.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/by_merging.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/tile_sort.cuh>
#include <gpuprim/sort/tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The host's bounds on a tiling.
struct tile_bounds {
  index_t tiles;
  index_t pieces;
  index_t longest; // segment
  bool are_exact;
};

// The pieces of the segments that are still longer than their sorted runs.
template <int TileSize, class Tiles>
struct sort_pass {
  Tiles tiles;
  int pass;

  [[nodiscard]] __device__ sort_pass now() const { return {tiles.now(), pass}; }
  [[nodiscard]] __device__ index_t count() const { return tiles.piece_count(pass); }

  [[nodiscard]] __device__ merge_task at(index_t piece) const {
    const sort_tile tile = tiles.piece_at(piece);
    const int later = detail::merge_passes_for<TileSize>(tile.segment.length()) - 1 - pass;
    if (later < 0 || tile.count == 0) {
      return {{tile.first, tile.first, tile.first}, tile.first, 0, later};
    }
    return {detail::pair_around(tile.first, tile.segment, index_t{TileSize} << pass), tile.first, tile.count, later};
  }
};

// It takes its scratch when it is made, and writes nothing before run().
template <class Job>
class merge_sort {
public:
  using tuning = merge_tuning<Job>;

  merge_sort(gpu_call& call, const tile_bounds& most)
      : call_(call), most_(most), passes_(detail::merge_passes_for<tuning::size>(most.longest)),
        plans_(call, passes_ > 0 ? most.pieces + 1 : 0) {}

  template <class Tiles>
  void run(const Job& job, const Tiles& tiles, side from, bool overlaps_previous) const {
    auto* const disorder = passes_ > 0 ? reinterpret_cast<unsigned*>(plans_.data() + most_.pieces) : nullptr;
    detail::launch(call_, tile_sort_kernel<Job, Tiles>,
                   {tile_count{most_.tiles, most_.are_exact}.blocks<Job>(call_), tuning::threads,
                    sizeof(tile_sort_storage<Job>), overlaps_previous},
                   job, tiles, from, disorder);
    for (int pass = 0; pass < passes_; ++pass) {
      detail::launch_merge_pass(call_, job, sort_pass<tuning::size, Tiles>{tiles, pass},
                                {most_.pieces, most_.are_exact}, {plans_.data(), disorder}, true);
    }
  }

private:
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
  using tiles = listed_tiles<size, offset_bounds<Offsets>>;
  if (segments.size <= size) {
    merge_sort<Job>(call, {1, 0, segments.size, true}).run(job, tiles{{}, segments}, side::input, false);
    return;
  }
  const index_t windows = divide_up(segments.size, window::length);
  const tile_list_scratch<size> list(call, windows * window::most_tiles);
  const merge_sort<Job> sort(call, {windows * window::most_tiles, 2 * windows, longest, false});
  detail::for_each_index(call, windows, window{list.get(), segments, longest});
  sort.run(job, tiles{list.get(), segments}, side::input, true);
}

// A short_offset_bounds is passed on as its base, so that it needs no kernels of its own.
template <class Job, class Bounds>
void sort_tiles_and_merge(gpu_call& call, const Job& job, const Bounds& segments) {
  detail::sort_offset_segments(call, job, segments, detail::longest_of(segments));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
