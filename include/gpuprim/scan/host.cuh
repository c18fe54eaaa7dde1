// Scan on the host: one loop, from left to right. It wins when the data is small and already there.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

template <class Source, class Out, class T, class Op>
void run_scan(host_strategy /*strategy*/, host_call& /*call*/, Source input, const device_size& size, Out out,
              const T* init, scan_kind kind, Op op) {
  // Each element is read before its output is written, since the scan may be in place.
  const auto element = [&](index_t i) { return detail::convert<T>(detail::load(input.elements, i)); };
  const auto combine = [&](const T& a, const T& b) { return detail::convert<T>(op.op(a, b)); };

  const index_t end = size.now();
  if (end == 0) {
    return;
  }
  T running = element(0);
  if (init != nullptr) {
    running = combine(*init, running);
  }
  if (kind == scan_kind::exclusive && init != nullptr) {
    detail::store(out, 0, *init);
    for (index_t i = 1; i < end; ++i) {
      detail::store(out, i, std::exchange(running, combine(running, element(i))));
    }
  } else {
    detail::store(out, 0, running);
    for (index_t i = 1; i < end; ++i) {
      running = combine(running, element(i));
      detail::store(out, i, running);
    }
  }
}

} // namespace gpuprim::detail
