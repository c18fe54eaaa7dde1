// The two kinds of scan, and the step from one element to the next that all strategies share.
#pragma once

#include <gpuprim/device/storage.cuh>

namespace gpuprim::detail {

// A run-time choice, so that both kinds share their kernels. An exclusive scan always has an init.
enum class scan_kind : std::uint8_t { inclusive, exclusive };

template <class T>
maybe<T> maybe_from(const T* init) {
  return init != nullptr ? maybe<T>{*init, true} : maybe<T>{};
}

// Takes `element` into `running`, and gives the output for its position.
template <class T, class Op>
__device__ T scan_step(maybe<T>& running, const T& element, scan_kind kind, const Op& op) {
  const T before = running.value;
  running.append(element, op);
  return kind == scan_kind::exclusive ? before : running.value;
}

} // namespace gpuprim::detail
