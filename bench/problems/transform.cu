// out = 2x + y.
#include "contenders.cuh"
#include "samples.cuh"

#include <gpuprim/transform.cuh>

#include <cub/version.cuh>
#include <thrust/transform.h>

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#include <cuda/functional>
#endif

namespace bench {
namespace {

// Doubling is exact, so the result does not depend on whether the compiler fuses the two steps.
struct saxpy {
  template <class T>
  __host__ __device__ T operator()(T x, T y) const {
    using wide = std::conditional_t<std::is_same_v<T, __half>, float, T>;
    return convert<T>(2 * convert<wide>(x) + convert<wide>(y));
  }
};

template <class T>
struct is_saxpy {
  const T* x;
  const T* y;
  const T* out;

  __host__ __device__ bool operator()(int64_t i) const {
    if constexpr (is_floating_v<T>) {
      const auto expected = convert<double>(saxpy{}(x[i], y[i]));
      return convert<double>(out[i]) == expected || (std::isnan(expected) && std::isnan(convert<double>(out[i])));
    } else {
      return out[i] == saxpy{}(x[i], y[i]);
    }
  }
};

// Lets Thrust and CUB take their fastest kernels, which copy the arguments.
auto saxpy_for_peers() {
#if CUB_VERSION >= 200800
  return cuda::proclaim_copyable_arguments(saxpy{});
#else
  return saxpy{};
#endif
}

template <class T>
problem typed_transform_problem(const workload& work) {
  const int64_t size = work.size;
  problem task;
  task.first = input_for<T>(work, 0);
  task.second = input_for<T>(work, 1);
  task.out = output_for<T>(work);
  task.is_right = [size, check = is_saxpy<T>{task.first.data<T>(), task.second.data<T>(), task.out.data<T>()}](side) {
    return all_indices(size, check);
  };

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::transform(policy, at.x<T>(), at.x<T>() + size, at.y<T>(), at.result<T>(), saxpy{});
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::transform(policy, at.x<T>(), at.x<T>() + size, at.y<T>(), at.result<T>(), saxpy_for_peers());
  });
#if CUB_VERSION >= 200800
  if (suits_cub(work)) {
    task.contenders.push_back({"CUB", true, side::gpu, [=](const operands& at) {
                                 check_cuda(cub::DeviceTransform::Transform(cuda::std::make_tuple(at.x<T>(), at.y<T>()),
                                                                            at.result<T>(), static_cast<int>(size),
                                                                            saxpy_for_peers()));
                               }});
  }
#endif
  return task;
}

problem transform_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) { return typed_transform_problem<decltype(value)>(work); });
}

const unit transform_unit("transform", built_element, transform_problem);

} // namespace
} // namespace bench
