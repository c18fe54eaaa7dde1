// The sum of all elements, in their own type; float for halves.
#include "contenders.cuh"
#include "operators.cuh"
#include "sums.cuh"

#include <gpuprim/reduce.cuh>

#include <cub/device/device_reduce.cuh>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>

namespace bench {
namespace {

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

// No peer keeps the order of the operands.
problem affine_problem(const workload& work) {
  using map = affine<std::uint32_t>;
  problem task =
      checked_reduce_problem<map, map, running_map<std::uint32_t>>(work, random_maps<std::uint32_t>(work.size));
  add_policies(task, [size = work.size](const auto& policy, const operands& at) {
    gpuprim::reduce_into(policy, at.x<map>(), at.x<map>() + size, at.result<map>(), map{}, compose{});
  });
  return task;
}

problem whole_reduce_problem(const workload& work) {
  const int64_t size = work.size;
  problem task = checked_reduce_problem<float, float, running_sum<float>>(work, input_for<float>(work));
  const auto returned = std::make_shared<float>();
  const auto enter = [&](const std::string& name, const call& run) {
    task.contenders.push_back({name, name != "tuned", side::gpu, run});
    publish_from(task, task.contenders.size() - 1, returned);
  };
  enter("tuned", [=](const operands& at) { *returned = gpuprim::reduce(at.x<float>(), at.x<float>() + size); });
  enter("Thrust",
        [=](const operands& at) { *returned = thrust::reduce(thrust::device, at.x<float>(), at.x<float>() + size); });
  enter("CUB", [=, cub = cub_sum<float>(size), out = task.out](const operands& at) {
    cub.run(at);
    out.copy_to(returned.get());
  });
  return task;
}

struct multiply_at {
  const float* x;
  const float* y;
  float* products;

  __host__ __device__ void operator()(int64_t i) const { products[i] = x[i] * y[i]; }
};

// The second factors are -1, 0 or 1, so that the products add up as exactly as the first factors do.
problem inner_product_problem(const workload& work) {
  const int64_t size = work.size;
  const memory x = input_for<float>(work);
  const memory y = input_for<float>(work, 1, {-1, 1, 3});
  const memory products = array_of<float>(size);
  for_each_index(size, multiply_at{x.data<float>(), y.data<float>(), products.data<float>()});
  problem task = checked_reduce_problem<float, float, running_sum<float>>(work, products);
  task.first = x;
  task.second = y;

  const auto returned = std::make_shared<float>();
  add_policies(task, [=](const auto& policy, const operands& at) {
    *returned = gpuprim::inner_product(policy, at.x<float>(), at.x<float>() + size, at.y<float>(), 0.F);
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    *returned = thrust::inner_product(policy, at.x<float>(), at.x<float>() + size, at.y<float>(), 0.F);
  });
  publish_from(task, 0, returned);
  return task;
}

} // namespace

problem reduce_problem(const workload& work) {
  if (work.kind == primitive::inner_product) {
    return inner_product_problem(work);
  }
  switch (work.twist) {
  case variant::affine:
    return affine_problem(work);
  case variant::own_operator:
    return sum_problem<float, own_plus>(work);
  case variant::whole_call:
    return whole_reduce_problem(work);
  default:
    return with_element_type(work.type, [&](auto value) { return sum_problem<decltype(value)>(work); });
  }
}

} // namespace bench
