// reduce_by_bin on 32-bit keys. As for weights, the peer is the kernel that users write, with an atomic for each field.
#pragma once

#include "weighted_histogram.cuh"

namespace bench {

// The bits of positive floats rise with them.
struct keep_smallest {
  const int* keys;
  const int* bits;
  int* smallest;

  __host__ __device__ void operator()(int64_t i) const {
#ifdef __CUDA_ARCH__
    atomicMin(smallest + keys[i], bits[i]);
#else
    smallest[keys[i]] = std::min(smallest[keys[i]], bits[i]);
#endif
  }
};

struct random_positive {
  __host__ __device__ float operator()(int64_t i) const { return static_cast<float>(random_bits(i) >> 40U); }
};

inline problem minimum_by_bin_problem(const workload& work) {
  constexpr float above_all = 0x1p24F;
  const int64_t size = work.size;
  const int64_t bins = work.bins;
  problem task;
  task.first = array_from<int>(size, random_bin(work), input_offset(work));
  task.second = array_from<float>(size, random_positive{}, 2 * input_offset(work));
  task.out = array_of<float>(bins);
  task.bound = limit::read;
  const auto with_atomics = [=](const operands& at) {
    for_each_index(bins, store_made<float, always<float>>{at.result<float>(), {above_all}});
    for_each_index(size, keep_smallest{at.x<int>(), at.y<int>(), at.result<int>()});
  };
  const memory expected = array_of<float>(bins);
  with_atomics({task.first.data(), task.second.data(), expected.data()});
  task.is_right = [=, out = task.out](side) {
    return all_indices(bins, are_equal<float>{out.data<float>(), expected.data<float>()});
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::reduce_by_bin(policy, at.x<int>(), at.x<int>() + size, at.y<float>(), gpuprim::index_bins(bins),
                           at.result<float>(), above_all, gpuprim::minimum{});
  });
  task.contenders.push_back({"atomics", true, default_side(), with_atomics});
  return task;
}

struct add_fields {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

// For an operator that adds.
template <class T, class Op>
problem totals_by_bin_problem(const workload& work, Op op) {
  problem task = checked_weights_problem<T>(work);
  add_policies(task, [=, size = work.size, bins = work.bins](const auto& policy, const operands& at) {
    gpuprim::reduce_by_bin(policy, at.x<int>(), at.x<int>() + size, at.y<T>(), gpuprim::index_bins(bins),
                           at.result<T>(), T{}, op);
  });
  return task;
}

inline problem pairs_by_bin_problem(const workload& work) {
  problem task = totals_by_bin_problem<fields<float, 2>>(work, gpuprim::commutative(add_fields{}));
  add_atomics<fields<float, 2>>(task, work);
  return task;
}

// Atomics are not exact, so they are no peer.
inline problem exact_by_bin_problem(const workload& work) {
  return totals_by_bin_problem<float>(work, gpuprim::exact_plus{});
}

} // namespace bench
