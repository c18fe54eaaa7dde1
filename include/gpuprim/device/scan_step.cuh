// The two kinds of scan, and the step from one element to the next that all strategies share.
#pragma once

#include <gpuprim/device/maybe.cuh>

namespace gpuprim::detail {

// A run-time choice, so that both kinds share their kernels. An exclusive scan always has an init.
enum class scan_kind : std::uint8_t { inclusive, exclusive };

// Appends `element` to `running`, and gives the scan's output at that element.
template <class T, class Op>
__device__ T scan_step(maybe<T>& running, const T& element, scan_kind kind, const Op& op) {
  const T before = running.value;
  running.append(element, op);
  return kind == scan_kind::exclusive ? before : running.value;
}

} // namespace gpuprim::detail
