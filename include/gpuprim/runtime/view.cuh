// An mdspan as the library sees it: a pointer and three axes. It is recognised by its members, so any mdspan will do.
#pragma once

#include <gpuprim/runtime/checks.cuh>

#include <array>
#include <numeric>

namespace gpuprim::detail {

struct axis {
  index_t extent = 1;
  index_t stride = 0; // 0 wherever the extent is 1
};

struct view {
  std::array<axis, 3> axes; // those beyond the rank have one element
  region memory;            // from the first element to the last

  [[nodiscard]] index_t size() const { return axes[0].extent * axes[1].extent * axes[2].extent; }
};

template <class Span>
using if_mdspan = std::enable_if_t<std::is_class_v<typename Span::mapping_type>, int>;

template <class Span>
std::string describe_extents(const Span& span) {
  std::string text;
  for (std::size_t i = 0; i < Span::rank(); ++i) {
    text += (i > 0 ? " x " : "") + std::to_string(span.extent(i));
  }
  return text;
}

template <class Span>
view checked_view(const char* name, const Span& span) {
  using element = typename Span::element_type;
  static_assert(Span::rank() == 2 || Span::rank() == 3, "gpuprim: an mdspan must have two or three dimensions");
  static_assert(Span::is_always_strided() && std::is_same_v<typename Span::reference, element&> &&
                    std::is_convertible_v<typename Span::data_handle_type, element*>,
                "gpuprim: an mdspan must have a strided layout over plain memory");
  view result;
  signed_128 size = 1;
  signed_128 last = 0;
  for (std::size_t i = 0; i < Span::rank(); ++i) {
    axis& along = result.axes[i];
    along.extent = detail::checked_count((std::string("an extent of ") + name).c_str(), span.extent(i));
    size = min_of(size * along.extent, signed_128{INT64_MAX});
  }
  for (std::size_t i = 0; i < Span::rank() && size > 0 && size < INT64_MAX; ++i) {
    if (axis& along = result.axes[i]; along.extent > 1) {
      along.stride = detail::checked_count((std::string("a stride of ") + name).c_str(), span.stride(i));
      last += signed_128{along.extent - 1} * along.stride;
    }
  }
  if (size >= INT64_MAX || last >= INT64_MAX) {
    detail::refuse(std::string(name) + " is " + detail::describe_extents(span) + ", which overflows");
  }
  result.memory =
      detail::region_of(name, static_cast<element*>(span.data_handle()), size > 0 ? static_cast<index_t>(last) + 1 : 0);
  return result;
}

// Two blocks of one larger array may lie between each other's rows. That shows as a period, in bytes, within which each
// keeps to a window of its own. The axes with strides of at least `least_stride` make the period, and the rest a
// window.
inline bool interleave(const view& a, const view& b, index_t least_stride) {
  index_t period = 0;
  const auto window_of = [&](const view& one) {
    const auto element_bytes = static_cast<index_t>(one.memory.element_bytes);
    index_t window = element_bytes;
    for (const axis& along : one.axes) {
      if (along.stride * element_bytes >= least_stride) {
        period = std::gcd(period, along.stride * element_bytes);
      } else {
        window += (along.extent - 1) * along.stride * element_bytes;
      }
    }
    return window;
  };
  const index_t a_window = window_of(a);
  const index_t b_window = window_of(b);
  const auto distance = static_cast<index_t>(reinterpret_cast<std::uintptr_t>(b.memory.start) -
                                             reinterpret_cast<std::uintptr_t>(a.memory.start));
  const index_t b_start = period > 0 ? (distance % period + period) % period : 0;
  return b_start >= a_window && b_start + b_window <= period;
}

inline void require_apart(const view& output, const view& input) {
  for (const view& one : {output, input}) {
    for (const axis& along : one.axes) {
      if (detail::interleave(output, input, along.stride * static_cast<index_t>(one.memory.element_bytes))) {
        return;
      }
    }
  }
  detail::require_apart(output.memory, input.memory);
}

// An output's elements must not overlap each other either: each axis steps over all that the smaller ones span.
inline void require_distinct_elements(const view& output) {
  for (const axis& along : output.axes) {
    index_t spanned = 1;
    for (const axis& other : output.axes) {
      spanned += &other != &along && other.stride <= along.stride ? (other.extent - 1) * other.stride : 0;
    }
    if (along.extent > 1 && along.stride < spanned) {
      detail::refuse(output.memory.describe() + " overlaps itself: it has a stride of " + std::to_string(along.stride) +
                     " where it needs at least " + std::to_string(spanned));
    }
  }
}

} // namespace gpuprim::detail
