// Weights added up by 32-bit keys. No library has this, so the peer is the kernel that users write: an atomic for each
// field of each weight.
#pragma once

#include "bin_sums.cuh"

#include <gpuprim/histogram.cuh>

namespace bench {

template <class Weight>
struct add_weight {
  const int* keys;
  const Weight* weights;
  Weight* sums;

  __host__ __device__ void operator()(int64_t i) const { add_atomically(sums + keys[i], weights[i]); }
};

template <class Weight>
problem weighted_problem(const workload& work) {
  const int64_t size = work.size;
  const int64_t bins = work.bins;
  problem task;
  task.first = array_from<int>(size, random_bin(work), input_offset(work));
  task.second = array_from<Weight>(size, {}, 2 * input_offset(work));
  task.out = array_of<Weight>(bins);
  task.bound = limit::read;
  task.is_right = [=, out = task.out, expected = expected_sums<Weight>(work, random_value<Weight>{})](side) {
    return all_indices(bins, are_equal<Weight>{out.data<Weight>(), expected.template data<Weight>()});
  };

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::weighted_histogram(policy, at.x<int>(), at.x<int>() + size, at.y<Weight>(), gpuprim::index_bins(bins),
                                at.result<Weight>());
  });
  task.contenders.push_back({"atomics", true, default_side(), [=](const operands& at) {
                               for_each_index(bins, store_made<Weight, always<Weight>>{at.result<Weight>(), {}});
                               for_each_index(size,
                                              add_weight<Weight>{at.x<int>(), at.y<Weight>(), at.result<Weight>()});
                             }});
  return task;
}

} // namespace bench
