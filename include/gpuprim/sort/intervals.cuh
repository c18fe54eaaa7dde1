// The parts of a range that are sorted each for itself: all of it, or its segments.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/segments.cuh>

namespace gpuprim::detail {

struct interval {
  index_t begin;
  index_t end;

  [[nodiscard]] __host__ __device__ index_t length() const { return end - begin; }
  [[nodiscard]] __host__ __device__ interval within(const interval& other) const {
    return {max_of(begin, other.begin), min_of(end, other.end)};
  }
};

// A plain sort has one segment. The members are those of equal_bounds.
struct whole_range {
  static constexpr bool may_be_empty = false;
  static constexpr index_t count = 1;

  index_t size;
  device_size limit = {};

  [[nodiscard]] __host__ __device__ whole_range now() const { return {limit.clamp(size)}; }
  [[nodiscard]] __host__ __device__ index_t offset(index_t segment) const { return segment > 0 ? size : 0; }
  [[nodiscard]] __host__ __device__ static index_t segment_at(index_t /*position*/) { return 0; }
};

inline whole_range all_of_size(const device_size& size) { return {size.most(), size}; }

inline region memory_of(const whole_range& /*segments*/) { return {}; }

// Segments by offsets, of which the host knows that none is longer than `longest`.
struct short_offset_bounds : offset_bounds<const index_t*> {
  index_t longest;
};

template <class Bounds>
index_t longest_of(const Bounds& segments) {
  return segments.size;
}
inline index_t longest_of(const equal_bounds& segments) { return segments.length; }
inline index_t longest_of(const short_offset_bounds& segments) { return segments.longest; }

// Even with bad offsets, these two stay within the range.
template <class Bounds>
__host__ __device__ interval interval_between(const Bounds& segments, index_t first, index_t last) {
  const index_t begin = detail::clamped_offset(segments, first);
  return {begin, max_of(begin, detail::clamped_offset(segments, last))};
}

template <class Bounds>
__host__ __device__ interval interval_of(const Bounds& segments, index_t segment) {
  return detail::interval_between(segments, segment, segment + 1);
}

struct found_segment {
  interval elements;
  index_t number;
};

// An element that is in no segment stands alone, with the nearest one's number. The bounds are the nearest offsets that
// the search has seen, so even with bad offsets, all elements of an interval find that same interval.
template <class Bounds>
__host__ __device__ found_segment segment_around(const Bounds& segments, index_t position) {
  if constexpr (Bounds::may_be_empty) {
    interval found{0, segments.size};
    index_t low = 0;
    index_t high = segments.count + 1;
    while (low < high) {
      const index_t middle = low + (high - low) / 2;
      if (const index_t offset = segments.offset(middle); offset <= position) {
        found.begin = max_of(found.begin, offset);
        low = middle + 1;
      } else {
        found.end = min_of(found.end, offset);
        high = middle;
      }
    }
    const index_t number = max_of<index_t>(min_of(low, segments.count) - 1, 0);
    return {number == low - 1 ? found : interval{position, position + 1}, number};
  } else {
    const index_t number = segments.segment_at(position);
    return {detail::interval_of(segments, number), number};
  }
}

template <class Bounds>
__host__ __device__ interval interval_around(const Bounds& segments, index_t position) {
  return detail::segment_around(segments, position).elements;
}

} // namespace gpuprim::detail
