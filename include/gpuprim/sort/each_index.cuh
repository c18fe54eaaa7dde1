// The policy's own transform as a loop over indices, from which the sorts of any policy are built.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/sort/job.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// It acts in the output, which a transform writes exactly once.
template <class Action>
struct act_on_index {
  Action action;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t index, index_t /*the same*/) const { action(index); }
};

template <class Strategy, class Call, class Action>
void at_each_index(Strategy strategy, Call& call, const device_size& size, const Action& action) {
  if (size.most() > 0) {
    detail::run_transform(strategy, call, size, detail::sink_into(act_on_index<Action>{action}), identity{}, indices());
  }
}

template <class Job>
struct move_unchanged {
  Job job;
  side from;
  side to;
  const bool* only_if = nullptr;

  __host__ __device__ void operator()(index_t index) const {
    if (only_if == nullptr || *only_if) {
      job.move(from, index, to, index);
    }
  }
};

template <class Strategy, class Call, class Job>
void bring_home(Strategy strategy, Call& call, const Job& job, side from) {
  if (!job.is_home(from)) {
    detail::at_each_index(strategy, call, job.size, move_unchanged<Job>{job, from, side::home});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
