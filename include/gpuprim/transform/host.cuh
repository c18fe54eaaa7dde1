// Transform on the host: one loop. It wins when the data is already there and is touched only once.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {

template <class Out, class Op, class... Ins>
void run_transform(host_strategy /*strategy*/, host_call& /*call*/, const device_size& size, Out out, Op op,
                   Ins... ins) {

  for (index_t i = 0, end = size.now(); i < end; ++i) {
    detail::store(out, i, op(detail::load(ins, i)...));
  }
}

} // namespace gpuprim::detail
