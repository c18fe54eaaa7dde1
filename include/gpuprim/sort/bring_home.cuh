// Moving a sort's elements to another side as they are, with the policy's own transform.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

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
    detail::run_at_each_index(strategy, call, job.size, move_unchanged<Job>{job, from, side::home});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
