// Checks that strided views do not overlap. They throw std::invalid_argument.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/strided_view.cuh>

namespace gpuprim::detail {

// Two blocks of one larger array may lie between each other's rows. Their memory then repeats with a period, within
// which each keeps to a window of its own. The axes whose strides have at least `least_bytes` make the period, and the
// others make the windows.
template <std::size_t Rank>
bool interleave(const strided_view<Rank>& a, const strided_view<Rank>& b, index_t least_bytes) {
  index_t period = 0;
  const auto window_of = [&](const strided_view<Rank>& view) {
    const auto element_bytes = static_cast<index_t>(view.memory.element_bytes);
    index_t window = element_bytes;
    for (const axis& along : view.axes) {
      if (along.stride * element_bytes >= least_bytes) {
        period = greatest_common_divisor(period, along.stride * element_bytes);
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

template <std::size_t Rank>
void require_views_apart(const strided_view<Rank>& output, const strided_view<Rank>& input) {
  for (const strided_view<Rank>& view : {output, input}) {
    for (const axis& along : view.axes) {
      if (detail::interleave(output, input, along.stride * static_cast<index_t>(view.memory.element_bytes))) {
        return;
      }
    }
  }
  detail::require_apart(output.memory, input.memory);
}

// An output's elements must not overlap each other either: each axis must step over all that the smaller ones span.
template <std::size_t Rank>
void require_distinct_elements(const strided_view<Rank>& output) {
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
