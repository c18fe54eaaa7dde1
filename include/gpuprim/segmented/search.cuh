// A whole warp finding its place among the segments: by arithmetic, or with 32 probes of the offsets in each round.
#pragma once

#include <gpuprim/device/warp.cuh>
#include <gpuprim/segmented/segments.cuh>

namespace gpuprim::detail {

// The last index below `count` for which holds(index), or else 0, which is not asked.
template <class Condition>
__device__ index_t warp_search(index_t count, Condition holds) {
  index_t low = 0;
  for (index_t high = count; high - low > 1;) {
    const index_t step = divide_up(high - low, warp_size);
    const index_t probe = low + lane_index() * step;
    low += __popc(__ballot_sync(whole_warp, lane_index() > 0 && probe < high && holds(probe) ? 1 : 0)) * step;
    high = min_of(low + step, high);
  }
  return low;
}

__device__ inline index_t warp_segment_at(const equal_layout& segments, index_t position) {
  return segments.segment_at(position);
}

template <class Offsets>
__device__ index_t warp_segment_at(const offset_layout<Offsets>& segments, index_t position) {
  return warp_search(segments.count, [&](index_t segment) { return segments.offset(segment) <= position; });
}

// Work is measured in steps. Each element is one, and where segments may be empty, so is each end (merge path):
//
//   x x x | | x x x x x | x x
//   [ one warp ][ the next  ]
template <class Layout>
__host__ __device__ index_t steps_to(index_t position, index_t segment) {
  return position + (Layout::may_be_empty ? segment : 0);
}

// How far the work has come after some steps: the next element, and the segment that is open.
struct path_point {
  index_t position;
  index_t segment;
};

__device__ inline path_point warp_point_after(const equal_layout& segments, index_t steps) {
  return steps < segments.size ? path_point{steps, segments.segment_at(steps)}
                               : path_point{segments.size, segments.count};
}

template <class Offsets>
__device__ path_point warp_point_after(const offset_layout<Offsets>& segments, index_t steps) {
  const index_t begin = clamped_offset(segments, 0);
  const index_t end = clamped_offset(segments, segments.count);
  const index_t segment =
      warp_search(segments.count + 1, [&](index_t ended) { return segments.offset(ended) <= steps - ended; });
  return {min_of(max_of(steps - segment, begin), end), segment};
}

} // namespace gpuprim::detail
