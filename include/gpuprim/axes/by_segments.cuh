// Reduce and scan along axes under any policy. Iterators lay the lines end to end, and then they are equal segments.
#pragma once

#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/segmented.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

inline equal_bounds segments_of(const strided_lines& lines) {
  return {lines.count() * lines.length(), lines.count(), lines.length()};
}

template <class T, class In>
struct with_place_in_line {
  In in;
  index_t length;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(index_t index) const { return T(detail::load(in, index), index % length); }
};

// There is at least one element.
template <class Strategy, class Call, class Element, class Unary, class Out, class T, class Op>
void run_reduce_along(Strategy strategy, Call& call, const Element* data, const strided_lines& lines, Unary unary,
                      Out out, const T& init, Op op) {
  constexpr bool on_host = is_host_call_v<Call>;
  const auto totals = [&] {
    if constexpr (std::is_same_v<Unary, with_index>) {
      const auto elements = detail::mapped_input(detail::carried<on_host>(data), lines.line_by_line());
      return detail::computed_by<T>(with_place_in_line<T, std::decay_t<decltype(elements)>>{elements, lines.length()});
    } else {
      return detail::mapped_input(detail::transformed<on_host, T>(data, unary), lines.line_by_line());
    }
  }();
  detail::run_segmented_reduce(strategy, call, totals, detail::segments_of(lines), out, init, op);
}

template <class Strategy, class Call, class In, class Out, class T, class Op>
void run_scan_along(Strategy strategy, Call& call, In in, const strided_lines& from, Out out, const strided_lines& to,
                    const T* init, scan_kind kind, Op op) {
  detail::run_segmented_scan(strategy, call, detail::mapped_input(in, from.line_by_line()), detail::segments_of(from),
                             detail::mapped_output(out, to.line_by_line()), init, kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
