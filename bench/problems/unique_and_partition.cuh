// unique_copy and partition_copy. gpuprim and CUB leave their counts on the GPU.
#pragma once

#include "ported.cuh"

#include <gpuprim/select.cuh>

#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/count.h>
#include <thrust/partition.h>
#include <thrust/unique.h>

namespace bench {

// With no length, the runs grow from 1.
template <class T>
struct key_of_run {
  int64_t length;

  [[nodiscard]] __host__ __device__ int64_t run_of(int64_t i) const {
    return length > 0 ? i / length : static_cast<int64_t>(std::sqrt(static_cast<double>(i)));
  }
  __host__ __device__ T operator()(int64_t i) const { return keyed<T>::of(static_cast<double>(run_of(i) % 127)); }
};

// Where a policy leaves its count.
struct count_cells {
  memory on_gpu = array_of<int>(1);
  std::shared_ptr<int> on_host = std::make_shared<int>();

  [[nodiscard]] int* of(const gpuprim::any_policy& /*policy*/) const { return on_gpu.data<int>(); }
  [[nodiscard]] int* of(const gpuprim::host_policy& /*policy*/) const { return on_host.get(); }
};

template <class T>
problem unique_problem(const workload& work) {
  const auto size = static_cast<int>(work.size);
  const count_cells count;
  problem task;
  task.first = array_from<T>(size, key_of_run<T>{work.length}, input_offset(work));
  task.out = array_of<T>(key_of_run<T>{work.length}.run_of(size - 1) + 1);
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::unique_copy_into(policy, at.x<T>(), at.x<T>() + size, at.result<T>(), count.of(policy));
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::unique_copy(policy, at.x<T>(), at.x<T>() + size, at.result<T>());
  });
  expect_result_of_last(task);
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceSelect::Unique(scratch, bytes, at.x<T>(), at.result<T>(), count.on_gpu.data<int>(), size);
    }));
  }
  return task;
}

// CUB writes the rejected elements backwards from the end.
template <class T>
struct is_in_either_order {
  const T* found;
  const T* expected;
  int64_t kept;
  int64_t size;
  bool is_backwards;

  __host__ __device__ bool operator()(int64_t i) const {
    return found[is_backwards && i >= kept ? size - 1 - (i - kept) : i] == expected[i];
  }
};

template <class T>
problem partition_problem(const workload& work) {
  const auto size = static_cast<int>(work.size);
  const key_below<T> accepts{static_cast<double>(work.keep)};
  const count_cells count;
  problem task;
  task.first = array_from<T>(size, drawn_key<T>{work.spread, size, 100}, input_offset(work));
  task.out = array_of<T>(size + 1); // even an output that gets nothing needs a place of its own
  int64_t kept = 0;
  problem counting;
  add_thrust(counting, [&](const auto& policy, const operands& at) {
    kept = thrust::count_if(policy, at.x<T>(), at.x<T>() + size, accepts);
  });
  counting.contenders.back().run(task.addresses());

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::partition_copy_into(policy, at.x<T>(), at.x<T>() + size, at.result<T>() + (kept > 0 ? 0 : size),
                                 at.result<T>() + kept, count.of(policy), accepts);
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::stable_partition_copy(policy, at.x<T>(), at.x<T>() + size, at.result<T>(), at.result<T>() + kept, accepts);
  });
  task.contenders.back().run(task.addresses());
  const memory expected = array_of<T>(size + 1);
  task.out.copy_to(expected.data());
  task.is_right = [=, out = task.out](side) {
    const auto holds = [&](bool is_backwards) {
      return all_indices(size, is_in_either_order<T>{out.data<T>(), expected.data<T>(), kept, size, is_backwards});
    };
    return holds(false) || holds(true);
  };
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DevicePartition::If(scratch, bytes, at.x<T>(), at.result<T>(), count.on_gpu.data<int>(), size,
                                      accepts);
    }));
    task.note = "CUB writes the rejected elements in reverse order.";
  }
  return task;
}

} // namespace bench
