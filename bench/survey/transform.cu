// The survey's transforms: x + x, which for a residue is its square.
#include "inputs.cuh"

#include <gpuprim/transform.cuh>

#include <thrust/transform.h>

namespace bench {
namespace {

template <class T>
struct with_itself {
  __host__ __device__ T operator()(const T& x) const { return users_plus{}(x, x); }
};

template <class T, class In>
struct is_with_itself {
  In in;
  const T* out;

  __host__ __device__ bool operator()(int64_t i) const { return out[i] == with_itself<T>{}(in[i]); }
};

template <class Input>
survey_case transform_case() {
  return case_of<Input>([](const workload& work) {
    using T = typename Input::value;
    const int64_t size = work.size;
    problem task;
    task.first = random_input<Input>(work);
    task.out = output_for<T>(work);
    const auto first = start_of<Input>(task.addresses(), size);
    task.is_right = [=, out = task.out.data<T>()](side) {
      return all_indices(size, is_with_itself<T, std::decay_t<decltype(first)>>{first, out});
    };
    add_policies(task, [=](const auto& policy, const operands& at) {
      gpuprim::transform(policy, first, first + size, at.result<T>(), with_itself<T>{});
    });
    add_thrust(task, [=](const auto& policy, const operands& at) {
      thrust::transform(policy, first, first + size, at.result<T>(), with_itself<T>{});
    });
    return task;
  });
}

std::vector<survey_case> transform_cases() {
  return {transform_case<direct<u8>>(),
          transform_case<direct<u16>>(),
          transform_case<direct<residue>>(),
          transform_case<transformed<u8, float>>(),
          transform_case<transformed<double, float>>(),
          transform_case<zipped<float>>(),
          transform_case<direct<fields<u8, 3>>>(),
          transform_case<direct<fields<float, 3>>>(),
          transform_case<direct<fields<double, 5>>>(),
          transform_case<direct<fields<u32, 25>>>()};
}

const family transform_family("transform", transform_cases);

} // namespace
} // namespace bench
