// The sum of all elements, in their own type; float for halves.
#pragma once

#include "contenders.cuh"
#include "operators.cuh"
#include "sums.cuh"

#include <gpuprim/reduce.cuh>

#include <cub/device/device_reduce.cuh>
#include <thrust/reduce.h>

namespace bench {

// Reference is the running sum that checks a Result.
template <class T, class Result, class Reference>
problem checked_reduce_problem(const workload& work, const memory& input) {
  problem task;
  task.first = input;
  task.out = array_of<Result>(1);
  task.bound = limit::read;
  const auto expected = sums_before_chunks<Reference>(chunked_elements<T>{input.data<T>(), work.size}).back();
  task.is_right = [=, out = task.out](side where) {
    return expected.allows(to_host<Result>(out)[0], rounding_rate(work, where));
  };
  return task;
}

template <class T>
contender cub_sum(int64_t size) {
  return cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
    return cub::DeviceReduce::Sum(scratch, bytes, as_summands(at.x<T>()), at.result<gpuprim::accumulator_type_t<T>>(),
                                  static_cast<int>(size));
  });
}

template <class T, class Op = cuda::std::plus<>>
problem sum_problem(const workload& work) {
  using sum = gpuprim::accumulator_type_t<T>;
  const int64_t size = work.size;
  problem task = checked_reduce_problem<T, sum, running_sum<T>>(work, input_for<T>(work));

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::reduce_into(policy, at.x<T>(), at.x<T>() + size, at.result<sum>(), sum{}, Op{});
  });
  const auto returned = std::make_shared<sum>();
  add_thrust(task, [=](const auto& policy, const operands& at) {
    *returned = thrust::reduce(policy, as_summands(at.x<T>()), as_summands(at.x<T>() + size), sum{});
  });
  publish_from(task, task.contenders.size() - 1, returned);
  if (suits_cub(work)) {
    task.contenders.push_back(cub_sum<T>(size));
  }
  return task;
}

} // namespace bench
