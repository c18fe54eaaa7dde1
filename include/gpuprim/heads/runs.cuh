// The keys and the outputs of a call by key, as a strategy gets them. A head is the first key of a run.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Keys, class Equal>
struct key_runs {
  device_size size;
  Keys keys;
  Equal equal;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ bool is_head(index_t i) const {
    return i == 0 || !equal(detail::load(keys, i - 1), detail::load(keys, i));
  }
};

template <class KeysOut, class ValuesOut, class CountOut>
struct run_outputs {
  KeysOut keys;
  ValuesOut values;
  CountOut count;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
