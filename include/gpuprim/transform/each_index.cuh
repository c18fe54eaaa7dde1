// The policy's own transform as a loop over indices, from which other algorithms are built.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/transform/dispatch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// It acts in the output, which a transform writes exactly once.
template <class Action>
struct act_on_index {
  Action action;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t index, index_t /*the same*/) const { action(index); }
};

// If the action works on the elements of one array, pass that as `range`, so that the tiles are aligned to it.
template <class Strategy, class Call, class Action, class Range = absent>
void run_at_each_index(Strategy strategy, Call& call, const device_size& size, const Action& action, Range range = {}) {
  if (size.most() > 0) {
    detail::run_transform(strategy, call, size, detail::sink_into(act_on_index<Action>{action}), identity{},
                          detail::indices_into(range));
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
