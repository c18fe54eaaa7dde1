// Permute under any policy. What is left of the axes once they are merged is often a batch of matrices, which the
// policy transposes. Anything else is a transform between iterators that work out each element's place.
#pragma once

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/runtime/strided_view.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/transpose.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The input's and the output's strides for the same axes: merged, and in the order of the output's memory.
struct permutation {
  any_axes from;
  any_axes to;
  std::size_t rank = 0;

  permutation(const any_axes& in, const any_axes& out) : from(in), to(out) {
    detail::sort_axes(to, from);
    rank = detail::merge_axes(to, from);
  }

  [[nodiscard]] std::optional<matrix_shape> as_matrices() const {
    const auto last_three = [](const any_axes& list) {
      return axis_list<3>{list[most_axes - 3], list[most_axes - 2], list[most_axes - 1]};
    };
    return rank <= 3 ? std::optional(detail::shape_of(last_three(from), last_three(to))) : std::nullopt;
  }
};

template <class Strategy, class Call, class In, class Out>
void permute_by_transform(Strategy strategy, Call& call, In in, Out out, const permutation& moved) {
  detail::run_transform(strategy, call, detail::size_of_axes(moved.to), detail::mapped_output(out, moved.to),
                        identity{}, detail::mapped_input(in, moved.from));
}

// There is at least one element.
template <class Strategy, class Call, class In, class Out>
void run_permute(Strategy strategy, Call& call, In in, Out out, const permutation& moved) {
  if (const std::optional<matrix_shape> shape = moved.as_matrices()) {
    detail::run_transpose(strategy, call, in, out, *shape);
  } else {
    detail::permute_by_transform(strategy, call, in, out, moved);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
