// Reduce on the host: one loop, from left to right. It wins when the data is small and already there.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

template <class Source, class Out, class T, class Op>
void run_reduce(host_strategy /*strategy*/, host_call& /*call*/, Source source, const device_size& size, Out out,
                const T& init, Op op) {
  // Thrust's older placeholders take no temporary, so only an operator that needs one gets one.
  using operand = std::conditional_t<std::is_invocable_v<decltype((op.op)), const T&, T&>, T&, T&&>;
  T total = init;
  for (index_t i = 0, end = size.now(); i < end; ++i) {
    if constexpr (is_exact_sum_v<T>) { // in place, which changes only a few digits
      auto element = detail::load(source.elements, i);
      total.add(source.unary(element));
    } else {
      T element = source.on_host(i);
      total = detail::convert<T>(op.op(std::as_const(total), static_cast<operand>(element)));
    }
  }
  detail::store(out, 0, total);
}

} // namespace gpuprim::detail
