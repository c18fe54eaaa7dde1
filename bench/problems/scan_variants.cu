// The suite's departures from the plain scan, and what is made from a scan.
#include "scan.cuh"

#include <gpuprim/segmented.cuh>
#include <thrust/transform_scan.h>

namespace bench {
namespace {

problem whole_scan_problem(const workload& work) {
  const int64_t size = work.size;
  problem task = checked_scan_problem<float, float, running_sum<float>>(work, input_for<float>(work));
  task.contenders = {
      {"tuned", false, side::gpu,
       [=](const operands& at) { gpuprim::inclusive_scan(at.x<float>(), at.x<float>() + size, at.result<float>()); }},
      {"Thrust", true, side::gpu,
       [=](const operands& at) {
         thrust::inclusive_scan(thrust::device, at.x<float>(), at.x<float>() + size, at.result<float>());
       }},
      {"CUB", true, side::gpu, [cub = cub_scan<float, float, cuda::std::plus<>>(size, false)](const operands& at) {
         cub.run(at);
         check_cuda(cudaStreamSynchronize(nullptr));
       }}};
  return task;
}

struct negated {
  __host__ __device__ float operator()(float x) const { return -x; }
};

struct negated_sum : running_sum<float> {
  using running_sum<float>::add;
  __host__ __device__ void add(float value) { running_sum<float>::add(-value); }
};

problem transform_scan_problem(const workload& work) {
  const int64_t size = work.size;
  problem task = checked_scan_problem<float, float, negated_sum>(work, input_for<float>(work));
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::transform_inclusive_scan(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), negated{},
                                      cuda::std::plus<>{});
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::transform_inclusive_scan(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), negated{},
                                     cuda::std::plus<>{});
  });
  return task;
}

struct is_offset_right {
  const std::uint32_t* counts;
  const std::uint32_t* offsets;

  __host__ __device__ bool operator()(int64_t i) const {
    return offsets[i] == (i > 0 ? offsets[i - 1] + counts[i - 1] : 0);
  }
};

problem offsets_problem(const workload& work) {
  using count = std::uint32_t;
  const int64_t size = work.size;
  problem task;
  task.first = input_for<count>(work);
  task.out = array_of<count>(size + 1);
  task.is_right = [=, check = is_offset_right{task.first.data<count>(), task.out.data<count>()}](side) {
    return all_indices(size + 1, check);
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::offsets_from_counts(policy, at.x<count>(), at.x<count>() + size, at.result<count>());
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::inclusive_scan(policy, at.x<count>(), at.x<count>() + size, at.result<count>() + 1, cuda::std::plus<>{});
  });
  publish_from(task, task.contenders.size() - 1, std::make_shared<count>(0));
  return task;
}

problem scan_variant_problem(const workload& work) {
  if (work.twist == variant::affine) {
    return typed_scan_problem<affine<float>, affine<float>, compose, running_map<float>>(work,
                                                                                         random_maps<float>(work.size));
  }
  if (work.twist == variant::own_operator) {
    return typed_scan_problem<float, float, own_plus>(work, input_for<float>(work));
  }
  if (work.twist == variant::widening) {
    return typed_scan_problem<std::uint8_t, std::uint32_t>(work, input_for<std::uint8_t>(work));
  }
  if (work.twist == variant::whole_call) {
    return whole_scan_problem(work);
  }
  return is_for(work, "transform_scan") ? transform_scan_problem(work) : offsets_problem(work);
}

const unit scan_variants_unit("scan_variants", {}, scan_variant_problem);

} // namespace
} // namespace bench
