// Keys on the host: the plain reduce or scan of each run.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Calls visit(begin, size) for each run, once its end is known, so that the output may overwrite its keys.
template <class Runs, class Visit>
void for_each_run(const Runs& runs, Visit visit) {
  const index_t size = runs.size.now();
  for (index_t begin = 0, end = 1; end <= size; ++end) {
    if (end == size || runs.is_head(end)) {
      visit(begin, end - begin);
      begin = end;
    }
  }
}

template <class In, class Runs, class Out, class T, class Op>
void run_scan_by_key(host_strategy strategy, host_call& call, In in, const Runs& runs, Out out, const T* init,
                     scan_kind kind, Op op) {
  detail::for_each_run(runs, [&](index_t begin, index_t size) {
    detail::run_scan(strategy, call, detail::source_of<T>(in + begin), size, out + begin, init, kind, op);
  });
}

template <class In, class Runs, class Outputs, class Op>
void run_reduce_by_key(host_strategy strategy, host_call& call, In values, const Runs& runs, const Outputs& out,
                       Op op) {
  using accumulator = typename Op::value_type;
  index_t count = 0;
  detail::for_each_run(runs, [&](index_t begin, index_t size) {
    detail::store(out.keys, count, detail::load(runs.keys, begin));
    detail::run_reduce(strategy, call, detail::source_of<accumulator>(values + (begin + 1)), size - 1,
                       out.values + count, detail::convert<accumulator>(detail::load(values, begin)), op);
    ++count;
  });
  detail::store(out.count, 0, count);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
