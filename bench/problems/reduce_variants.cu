// The suite's departures from the plain reduce, and the inner product.
#include "reduce.cuh"

#include <thrust/inner_product.h>

namespace bench {
namespace {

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

problem reduce_variant_problem(const workload& work) {
  if (work.twist == variant::affine) {
    return affine_problem(work);
  }
  if (work.twist == variant::own_operator) {
    return sum_problem<float, own_plus>(work);
  }
  if (work.twist == variant::whole_call) {
    return whole_reduce_problem(work);
  }
  return inner_product_problem(work);
}

const unit reduce_variants_unit("reduce_variants", {}, reduce_variant_problem);

} // namespace
} // namespace bench
