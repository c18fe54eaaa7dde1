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

// Random keys and weights, an output and its check, but no contenders yet.
template <class Weight>
problem checked_weights_problem(const workload& work) {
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
  return task;
}

template <class Weight>
void add_atomics(problem& task, const workload& work) {
  task.contenders.push_back({"atomics", true, default_side(), [size = work.size, bins = work.bins](const operands& at) {
                               for_each_index(bins, store_made<Weight, always<Weight>>{at.result<Weight>(), {}});
                               for_each_index(size,
                                              add_weight<Weight>{at.x<int>(), at.y<Weight>(), at.result<Weight>()});
                             }});
}

template <class Weight>
problem weighted_problem(const workload& work) {
  problem task = checked_weights_problem<Weight>(work);
  add_policies(task, [size = work.size, bins = work.bins](const auto& policy, const operands& at) {
    gpuprim::weighted_histogram(policy, at.x<int>(), at.x<int>() + size, at.y<Weight>(), gpuprim::index_bins(bins),
                                at.result<Weight>());
  });
  add_atomics<Weight>(task, work);
  return task;
}

} // namespace bench
