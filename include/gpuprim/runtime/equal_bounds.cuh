// Segments of one length, as strategies see them. The last may be shorter.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>

namespace gpuprim::detail {

// Segment s is [offset(s), offset(s + 1)).
struct equal_bounds {
  static constexpr bool may_be_empty = false;

  index_t size;
  index_t count;
  index_t length;
  device_size limit = {}; // which may turn out below `size`

  [[nodiscard]] __host__ __device__ equal_bounds now() const {
    const index_t size_now = limit.clamp(size);
    return {size_now, limit.is_known() ? count : divide_up(size_now, length), length};
  }

  [[nodiscard]] __host__ __device__ index_t offset(index_t segment) const { return min_of(segment * length, size); }
  [[nodiscard]] __host__ __device__ index_t segment_at(index_t position) const { return position / length; }

  // Where a segment and those after it end, as distances from a position within it. Distances are capped at `most`.
  // unchecked() is faster, and is for an end that is known to be near.
  struct near_ends {
    int first;
    int step;
    int most;

    [[nodiscard]] __device__ int checked(int ahead) const { return min_of(first + ahead * step, most); }
    [[nodiscard]] __device__ int unchecked(int ahead) const { return checked(ahead); }
  };

  [[nodiscard]] __device__ near_ends ends_from(index_t segment, index_t position, int most) const {
    const auto at_most = [&](index_t distance) { return static_cast<int>(min_of<index_t>(distance, most)); };
    return {at_most((segment + 1) * length - position), at_most(length), at_most(size - position)};
  }
};

} // namespace gpuprim::detail
