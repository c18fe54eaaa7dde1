// Keys under any GPU policy: mark each key that differs from the one before it, and run the policy's own scan on the
// marked values.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/segment_total.cuh>
#include <gpuprim/heads/marked_scan.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Marks every `stride`th key.
template <class Runs>
struct mark_key {
  Runs runs;
  mark* marks;
  index_t stride;

  __device__ void operator()(index_t i) const {
    marks[i] = i * stride >= runs.size.now() ? mark::outside : runs.is_head(i * stride) ? mark::head : mark::inside;
  }
};

template <class Runs>
void mark_keys(gpu_call& call, const Runs& runs, mark* marks) {
  detail::for_each_index(call, runs.size.after(-1), mark_key<Runs>{runs, marks, 1});
}

template <class Strategy, class In, class Runs, class Out, class T, class Op>
void run_scan_by_key(Strategy strategy, gpu_call& call, In values, const Runs& runs, Out out, const T* init,
                     scan_kind kind, Op op) {
  const scratch<mark> marks(call, runs.size.most() + 1);
  detail::mark_keys(call, runs, marks.data());
  detail::scan_marked_into(strategy, call, values, marks.data(), runs.size, out, init, kind, op);
}

template <class Runs, class Outputs, class T>
struct store_run {
  Runs runs;
  Outputs out;
  const mark* marks;

  __device__ void operator()(index_t i, const segment_total<T, index_t>& prefix) const {
    if (marks[i] == mark::head) {
      detail::store(out.keys, prefix.heads - 1, detail::load(runs.keys, i));
    }
    if (detail::ends_segment(marks, i)) {
      detail::store(out.values, prefix.heads - 1, prefix.value);
    }
    if (i == runs.size.now() - 1) {
      detail::store(out.count, 0, prefix.heads);
    }
  }
};

template <class Strategy, class In, class Runs, class Outputs, class Op>
void run_reduce_by_key(Strategy strategy, gpu_call& call, In values, const Runs& runs, const Outputs& out, Op op) {
  using accumulator = typename Op::value_type;
  const accumulator* const no_init = nullptr;
  const scratch<mark> marks(call, runs.size.most() + 1);
  detail::mark_keys(call, runs, marks.data());
  detail::scan_marked(strategy, call, values, marks.data(), runs.size, no_init, scan_kind::inclusive, op,
                      store_run<Runs, Outputs, accumulator>{runs, out, marks.data()});
  detail::store_zero_if_empty(call, runs.size, out.count);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
