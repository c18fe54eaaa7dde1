// Segments on the host: the plain reduce or scan of each.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class In, class Bounds, class Out, class T, class Op>
void run_segmented_reduce(host_strategy strategy, host_call& call, In in, const Bounds& given, Out out, const T& init,
                          Op op) {
  const Bounds segments = given.now();
  for (index_t segment = 0; segment < segments.count; ++segment) {
    const index_t begin = segments.offset(segment);
    detail::run_reduce(strategy, call, detail::source_of<T>(in + begin), segments.offset(segment + 1) - begin,
                       out + segment, init, op);
  }
}

template <class In, class Bounds, class Out, class T, class Op>
void run_segmented_scan(host_strategy strategy, host_call& call, In in, const Bounds& given, Out out, const T* init,
                        scan_kind kind, Op op) {
  const Bounds segments = given.now();
  for (index_t segment = 0; segment < segments.count; ++segment) {
    const index_t begin = segments.offset(segment);
    if (const index_t size = segments.offset(segment + 1) - begin; size > 0) {
      detail::run_scan(strategy, call, detail::source_of<T>(in + begin), size, out + begin, init, kind, op);
    }
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
