// The sum of all elements, in their own type; float for halves.
#include "contenders.cuh"
#include "samples.cuh"
#include "sums.cuh"

#include <gpuprim/reduce.cuh>

#include <cub/device/device_reduce.cuh>
#include <thrust/reduce.h>

namespace bench {
namespace {

template <class T>
problem make_problem(const workload& work) {
  using sum = gpuprim::accumulator_type_t<T>;
  const int64_t size = work.size;
  problem task;
  task.first = input_for<T>(work);
  task.out = array_of<sum>(1);
  task.bound = limit::read;
  const auto expected = sums_before_chunks<running_sum<T>>(chunked_elements<T>{task.first.data<T>(), size}).back();
  task.is_right = [=, out = task.out](side where) {
    return expected.allows(to_host<sum>(out)[0], rounding_rate(work, where));
  };

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::reduce_into(policy, at.x<T>(), at.x<T>() + size, at.result<sum>());
  });

  const auto returned = std::make_shared<sum>();
  add_thrust(task, [=](const auto& policy, const operands& at) {
    *returned = thrust::reduce(policy, as_summands(at.x<T>()), as_summands(at.x<T>() + size), sum{});
  });
  task.contenders.back().publish = [=, out = task.out](const operands& /*at*/) { out.copy_from(returned.get()); };

  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceReduce::Sum(scratch, bytes, as_summands(at.x<T>()), at.result<sum>(), static_cast<int>(size));
    }));
  }
  return task;
}

} // namespace

problem reduce_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) { return make_problem<decltype(value)>(work); });
}

} // namespace bench
