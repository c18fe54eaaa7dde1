// How segments and keys run under any GPU policy. A head is the first element of a segment, or of a run of equal keys.
// Each element gets a mark that says whether it is one, and the policy's own scan then runs with an operator that
// restarts at the heads. The marks are made first, so the output may overwrite the keys.
//
// Cost: a byte of scratch for each element, and a scan of wider totals. The lengths of the segments hardly matter.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/segment_total.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// `outside` is for an element in no segment. One more mark follows the last element. It is never `inside`, so that it
// ends the last segment.
enum class mark : std::uint8_t { inside, head, outside };

__device__ inline bool ends_segment(const mark* marks, index_t index) {
  return marks[index] != mark::outside && marks[index + 1] != mark::inside;
}

// The input of that scan. If there is an init, it is folded into each head.
template <class In, class T, class Op>
struct marked_element {
  In in;
  const mark* marks;
  maybe<T> init;
  Op op;

  __device__ segment_total<T, index_t> operator()(index_t i) const {
    if (marks[i] == mark::outside) { // as a segment of its own, it never reaches the operator
      return {blank<T>(), 1};
    }
    const T element = detail::convert<T>(detail::load(in, i));
    const bool is_head = marks[i] == mark::head;
    return {is_head && init.present ? op(init.value, element) : element, is_head ? 1 : 0};
  }
};

// Calls take(i, the scan's result at i) for every element.
template <class Strategy, class In, class T, class Op, class Take>
void scan_marked(Strategy strategy, gpu_call& call, In in, const mark* marks, const device_size& size, const T* init,
                 scan_kind kind, Op op, Take take) {
  using total = segment_total<T, index_t>;

  const auto elements = detail::computed_by<total>(marked_element<In, T, Op>{in, marks, detail::maybe_from(init), op});
  const total nothing{blank<T>(), 0};
  detail::run_scan(strategy, call, detail::source_of<total>(elements), size, detail::sink_into(take),
                   kind == scan_kind::exclusive ? &nothing : nullptr, kind,
                   combiner<total, restart_at_heads<Op>, false>{{op}});
}

template <class Out, class T>
struct store_prefix {
  Out out;
  const mark* marks;
  maybe<T> at_heads; // the init of an exclusive scan

  __device__ void operator()(index_t i, const segment_total<T, index_t>& prefix) const {
    if (marks[i] == mark::head && at_heads.present) {
      detail::store(out, i, at_heads.value);
    } else if (marks[i] != mark::outside) {
      detail::store(out, i, prefix.value);
    }
  }
};

// Writes every element's result.
template <class Strategy, class In, class Out, class T, class Op>
void scan_marked_into(Strategy strategy, gpu_call& call, In in, const mark* marks, const device_size& size, Out out,
                      const T* init, scan_kind kind, Op op) {
  detail::scan_marked(
      strategy, call, in, marks, size, init, kind, op,
      store_prefix<Out, T>{out, marks, detail::maybe_from(kind == scan_kind::exclusive ? init : nullptr)});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
