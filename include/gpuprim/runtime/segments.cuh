// The two ways to cut a range into segments.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim {
namespace detail {

struct segments_access;

// Offsets may hold anything, so whatever is derived from them is clamped before it reaches memory.
template <class Offsets>
struct offset_bounds {
  static constexpr bool may_be_empty = true;

  index_t size;
  index_t count;
  Offsets offsets;
  device_size limit = {}; // which may turn out below `size`

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ offset_bounds now() const { return {limit.clamp(size), count, offsets}; }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ index_t offset(index_t segment) const {
    return detail::convert<index_t>(detail::load(offsets, segment));
  }

  // As in equal_bounds. If the offsets fall, the distances wrap around, and are capped all the same.
  struct near_ends {
    Offsets ends;
    index_t position;
    unsigned most;

    [[nodiscard]] __device__ int checked(int ahead) const {
      return static_cast<int>(
          min_of<std::uint64_t>(detail::convert<std::uint64_t>(detail::load(ends, ahead)) - position, most));
    }
    [[nodiscard]] __device__ int unchecked(int ahead) const {
      return static_cast<int>(
          min_of(detail::convert<unsigned>(detail::load(ends, ahead)) - static_cast<unsigned>(position), most));
    }
  };

  [[nodiscard]] __device__ near_ends ends_from(index_t segment, index_t position, int most) const {
    return {offsets + (segment + 1), position, static_cast<unsigned>(most)};
  }

  // The last of the segments from `low` up to `high` that starts at or before `position`.
  [[nodiscard]] __host__ __device__ index_t search(index_t position, index_t low, index_t high) const {
    while (high - low > 1) {
      const index_t middle = low + (high - low) / 2;
      (offset(middle) <= position ? low : high) = middle;
    }
    return low;
  }

  [[nodiscard]] __host__ __device__ index_t segment_at(index_t position) const { return search(position, 0, count); }
};

template <class Bounds>
device_size elements_in_range(const Bounds& segments) {
  return segments.limit.at_most(segments.size);
}

template <class Bounds>
__host__ __device__ index_t clamped_offset(const Bounds& segments, index_t segment) {
  return min_of(max_of<index_t>(segments.offset(segment), 0), segments.size);
}

} // namespace detail

/// Segments of `length` elements each. The last may be shorter.
class equal_segments {
public:
  template <class Length, class = std::enable_if_t<!std::is_class_v<Length>>>
  explicit equal_segments(Length length) : length_(detail::checked_count("the length of equal_segments", length, 1)) {}

private:
  friend struct detail::segments_access;

  detail::index_t length_;
};

/// k segments between the k + 1 rising offsets [first, last), which must be in the same kind of memory as the elements,
/// and outlive the call. Bad offsets on the GPU give an unspecified result, but never an access out of bounds.
template <class Offsets>
class offset_segments {
  static_assert(std::is_integral_v<detail::value_t<Offsets>>, "gpuprim: the offsets of segments must be integers");

public:
  offset_segments(Offsets first, Offsets last)
      : count_(detail::checked_count("the count of offsets", detail::checked_size(first, last), 1) - 1),
        offsets_(detail::as_input(first)) {
    detail::region_of("offsets", first, count_ + 1);
  }

private:
  friend struct detail::segments_access;

  detail::index_t count_;
  detail::input_t<Offsets> offsets_;
};

namespace detail {

struct segments_access {
  static equal_bounds bounds_of(const equal_segments& segments, const device_size& size) {
    const index_t length = min_of(segments.length_, max_of<index_t>(size.most(), 1));
    return {size.most(), divide_up(size.most(), length), length, size};
  }

  template <class Offsets>
  static offset_bounds<input_t<Offsets>> bounds_of(const offset_segments<Offsets>& segments, const device_size& size) {
    return {size.most(), segments.count_, segments.offsets_, size};
  }
};

template <class Segments, class = void>
inline constexpr bool has_bounds_v = false;
template <class Segments>
inline constexpr bool
    has_bounds_v<Segments, std::void_t<decltype(segments_access::bounds_of(std::declval<const Segments&>(), 0))>> =
        true;

template <class Segments>
constexpr bool are_segments() {
  static_assert(has_bounds_v<Segments>, "gpuprim: this call takes segments, and not raw offsets or a length: write "
                                        "offset_segments(offsets, offsets + count + 1) or equal_segments(length)");
  return has_bounds_v<Segments>;
}

inline region memory_of(const equal_bounds& /*segments*/) { return {}; }

template <class Offsets>
region memory_of(const offset_bounds<Offsets>& segments) {
  return detail::region_of("offsets", segments.offsets, segments.count + 1);
}

// Only the host can check offsets without waiting.
template <class Bounds>
void require_rising_offsets(const Bounds& segments) {
  for (index_t s = 0; Bounds::may_be_empty && s <= segments.count; ++s) {
    const index_t least = s > 0 ? segments.offset(s - 1) : 0;
    if (segments.offset(s) < least || segments.offset(s) > segments.size) {
      detail::refuse("offsets must rise within the " + std::to_string(segments.size) + " elements, but offsets[" +
                     std::to_string(s) + "] is " + std::to_string(segments.offset(s)));
    }
  }
}

} // namespace detail
} // namespace gpuprim
