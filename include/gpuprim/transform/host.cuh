// Transform on the host: one loop. It wins when the data is already there and is touched only once.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>

namespace gpuprim::detail {

template <class Out, class Op, class... Ins>
void run_transform(host_strategy /*strategy*/, host_call& /*call*/, index_t size, Out out, Op op, Ins... ins) {

  for (index_t i = 0; i < size; ++i) {
    detail::store(out, i, op(detail::load(ins, i)...));
  }
}

} // namespace gpuprim::detail
