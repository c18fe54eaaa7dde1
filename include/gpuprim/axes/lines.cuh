// An array as a set of lines. A line is what one reduce or one scan takes: the elements that differ only along the
// chosen axes. The other axes lead from line to line.
//
//   2 x 3, along axis 0      a b c      three lines, of length 2
//                            a b c
#pragma once

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/runtime/strided_view.cuh>

namespace gpuprim::detail {

inline index_t size_of_axes(const any_axes& list) { return strided_view<most_axes>{list, {}}.size(); }

// The same extents, with no gaps and in row-major order.
inline any_axes dense_axes(any_axes list) {
  index_t stride = 1;
  for (std::size_t i = most_axes; i-- > 0;) {
    list[i].stride = list[i].extent > 1 ? stride : 0;
    stride *= list[i].extent;
  }
  return list;
}

// Each axis keeps its place in one of the two lists.
struct strided_lines {
  any_axes across;
  any_axes along;

  strided_lines(const any_axes& all, unsigned chosen_set) {
    for (std::size_t i = 0; i < most_axes; ++i) {
      ((chosen_set >> i & 1U) != 0 ? along : across)[i] = all[i];
    }
  }

  [[nodiscard]] index_t count() const { return detail::size_of_axes(across); }
  [[nodiscard]] index_t length() const { return detail::size_of_axes(along); }

  // All elements, one line after the other.
  [[nodiscard]] any_axes line_by_line() const {
    any_axes all;
    std::size_t next = 0;
    for (const any_axes& list : {across, along}) {
      for (const axis& each : list) {
        if (each.extent != 1) {
          all[next++] = each;
        }
      }
    }
    return all;
  }

  // Whether that is their order in memory, with no gaps.
  [[nodiscard]] bool are_dense_rows() const {
    any_axes all = line_by_line();
    return detail::merge_axes(all) == 1 && all.back().stride == 1;
  }

  // Whether the innermost axis of `across` takes shorter steps in memory than that of `along`. Both must be merged.
  [[nodiscard]] bool are_columns() const { return reach_of(across.back().stride) < reach_of(along.back().stride); }
};

// Lines along one axis, as a kernel sees them.
struct line_layout {
  index_map starts;
  index_t stride;
  bool are_columns;

  explicit line_layout(const strided_lines& merged)
      : starts(merged.across), stride(merged.along.back().stride), are_columns(merged.are_columns()) {}
};

} // namespace gpuprim::detail
