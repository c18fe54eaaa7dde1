// How a warp finds the segment at a position. Equal segments need only a division. Offsets are searched, with one probe
// for each lane in every round.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

// For each search, the last index below `count` for which holds(search, index), or else 0.
// Several searches advance together, so that their loads are in flight at once.
template <int Searches, class Condition>
__device__ raw_array<index_t, Searches> warp_search(index_t count, Condition holds) {
  raw_array<index_t, Searches> low;
  for (int search = 0; search < Searches; ++search) {
    low[search] = 0;
  }
  for (index_t step = count; step > 1;) {
    step = divide_up(step, warp_size);
    bool is_below[Searches];
#pragma unroll
    for (int search = 0; search < Searches; ++search) {
      const index_t probe = low[search] + lane_index() * step;
      const bool holds_there = holds(search, min_of(probe, count - 1));
      is_below[search] = holds_there && lane_index() > 0 && probe < count;
    }
#pragma unroll
    for (int search = 0; search < Searches; ++search) {
      low[search] += __popc(__ballot_sync(whole_warp, is_below[search] ? 1 : 0)) * step;
    }
  }
  return low;
}

__device__ inline index_t warp_segment_at(const equal_bounds& segments, index_t position) {
  return segments.segment_at(position);
}

template <class Offsets>
__device__ index_t warp_segment_at(const offset_bounds<Offsets>& segments, index_t position) {
  return detail::warp_search<1>(
      segments.count, [&](int /*search*/, index_t segment) { return segments.offset(segment) <= position; })[0];
}

// Work is divided in steps, as in merge path. Each element (x) is a step. If segments may be empty, the end of each (|)
// is a step too, so that a warp cannot get a huge number of them:
//
//   x x x | | x x x x x | x x
//   [ one warp ][ the next  ]
template <class Bounds>
__host__ __device__ index_t steps_to(index_t position, index_t segment) {
  return position + (Bounds::may_be_empty ? segment : 0);
}

// How far the work has come after some steps: the next element, and the segment that is open.
struct path_point {
  index_t position;
  index_t segment;
};

struct path_stretch {
  path_point start;
  path_point end;
};

__device__ inline path_stretch warp_stretch_at(const equal_bounds& segments, index_t steps_before, index_t steps) {
  const auto after = [&](index_t done) {
    return done < segments.size ? path_point{done, segments.segment_at(done)}
                                : path_point{segments.size, segments.count};
  };
  return {after(steps_before), after(steps_before + steps)};
}

template <class Offsets>
__device__ path_stretch warp_stretch_at(const offset_bounds<Offsets>& segments, index_t steps_before, index_t steps) {
  const index_t begin = detail::clamped_offset(segments, 0);
  const index_t end = detail::clamped_offset(segments, segments.count);
  const auto open = detail::warp_search<2>(segments.count + 1, [&](int search, index_t ended) {
    return segments.offset(ended) <= steps_before + search * steps - ended;
  });
  const auto after = [&](index_t done, index_t segment) {
    return path_point{min_of(max_of(done - segment, begin), end), segment};
  };
  return {after(steps_before, open[0]), after(steps_before + steps, open[1])};
}

} // namespace gpuprim::detail
