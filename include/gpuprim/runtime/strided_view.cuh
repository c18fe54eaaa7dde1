// An mdspan of any rank as the library sees it: its memory, and an extent and a stride for each axis.
// An mdspan is recognised by its members, so one from any library will do.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/checks.cuh>

#include <array>
#include <string>
#include <utility>

namespace gpuprim::detail {

struct axis {
  index_t extent = 1;
  index_t stride = 0; // in elements; 0 wherever the extent is 1
};

// The outermost axis comes first.
template <std::size_t Rank>
using axis_list = std::array<axis, Rank>;

template <std::size_t Rank>
struct strided_view {
  axis_list<Rank> axes;
  region memory; // from the first element to the last

  [[nodiscard]] index_t size() const {
    index_t product = 1;
    for (const axis& along : axes) {
      product = along.extent == 0 || product == 0
                    ? 0
                    : static_cast<index_t>(min_of(signed_128{product} * along.extent, signed_128{INT64_MAX}));
    }
    return product; // INT64_MAX if it overflows
  }
};

template <class Span>
std::string describe_extents(const Span& span) {
  std::string text;
  for (std::size_t i = 0; i < Span::rank(); ++i) {
    text += (i > 0 ? " x " : "") + std::to_string(span.extent(i));
  }
  return text;
}

// If Rank is above the mdspan's own, the further axes come last and have one element each.
template <std::size_t Rank, class Span>
strided_view<Rank> checked_view(const char* name, const Span& span) {
  using element = typename Span::element_type;
  static_assert(Span::is_always_strided() && std::is_same_v<typename Span::reference, element&> &&
                    std::is_convertible_v<typename Span::data_handle_type, element*>,
                "gpuprim: an mdspan must have a strided layout over plain memory");
  constexpr std::size_t rank = min_of<std::size_t>(Span::rank(), Rank);
  strided_view<Rank> view;
  for (std::size_t i = 0; i < rank; ++i) {
    view.axes[i].extent = detail::checked_count({"an extent of ", name}, span.extent(i));
  }
  const index_t size = view.size();
  signed_128 last = 0;
  for (std::size_t i = 0; i < rank && size > 0 && size < INT64_MAX; ++i) {
    if (axis& along = view.axes[i]; along.extent > 1) {
      along.stride = detail::checked_count({"a stride of ", name}, span.stride(i));
      last += signed_128{along.extent - 1} * along.stride;
    }
  }
  if (size == INT64_MAX || last >= INT64_MAX) {
    detail::refuse(std::string(name) + " is " + detail::describe_extents(span) + ", which overflows");
  }
  view.memory =
      detail::region_of(name, static_cast<element*>(span.data_handle()), size > 0 ? static_cast<index_t>(last) + 1 : 0);
  return view;
}

// Orders axes by their steps through memory. A stride of zero counts as the longest, since it never leads to a
// neighbour.
inline index_t reach_of(index_t stride) { return stride > 0 ? stride : INT64_MAX; }

// The next two work on several lists at once, such as an input's and an output's, which have the same extents.

// Puts the axes in the order in which they lie in `lead`'s memory, for work whose order does not matter. The smallest
// reach comes last.
template <std::size_t Rank, class... Others>
void sort_axes(axis_list<Rank>& lead, Others&... others) {
  for (std::size_t next = 1; next < Rank; ++next) {
    for (std::size_t i = next; i > 0 && reach_of(lead[i - 1].stride) < reach_of(lead[i].stride); --i) {
      std::swap(lead[i - 1], lead[i]);
      (std::swap(others[i - 1], others[i]), ...);
    }
  }
}

// Describes the same elements, in the same order, with as few axes as possible. Two neighbours become one if, in every
// list, a step along the outer is a whole walk along the inner:
//
//   extents 2 3 4, strides 20 4 1   ->   extents 1 2 12, strides 0 20 1
//
// Gives the number of axes that are left. They come last, and those before them have one element.
template <std::size_t Rank, class... Others>
std::size_t merge_axes(axis_list<Rank>& lead, Others&... others) {
  std::size_t inner = Rank; // the outermost axis kept so far
  for (std::size_t i = Rank; i-- > 0;) {
    const auto continues = [&](const axis_list<Rank>& axes) {
      return axes[i].stride == signed_128{axes[inner].extent} * axes[inner].stride;
    };
    if (lead[i].extent == 1) {
      continue;
    }
    const bool joins = inner < Rank && (continues(lead) && ... && continues(others));
    inner -= joins ? 0 : 1;
    const auto move = [&](axis_list<Rank>& axes) {
      const axis outer = std::exchange(axes[i], axis{});
      axes[inner] = joins ? axis{outer.extent * axes[inner].extent, axes[inner].stride} : outer;
    };
    (move(lead), ..., move(others));
  }
  return Rank - inner;
}

} // namespace gpuprim::detail
