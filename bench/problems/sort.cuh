// Sorts in place. The keys are put back before each call, untimed. CUB's radix sorts read the input, and write the same
// output. A peer whose order of NaN is another is left out.
#pragma once

#include "contenders.cuh"
#include "sort_keys.cuh"

#include <gpuprim/sort.cuh>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace bench {

template <class T, class SegmentAt = in_one_segment>
problem keys_in_place(const workload& work, SegmentAt segment_at = {}) {
  problem task;
  task.first = keys_to_sort<T>(work);
  task.out = array_of<T>(work.size, input_offset(work));
  task.restore = [in = task.first](const memory& out) { in.copy_to(out.data()); };
  const is_in_place_after_sort<T, SegmentAt> check{task.first.data<T>(), task.out.data<T>(), nullptr, work.size,
                                                   segment_at};
  task.is_right = [=](side) { return is_sort_right(check); };
  if (std::is_floating_point_v<T> && work.data == nullptr && work.spread == distribution::uniform) {
    task.note = "The keys are normal, and not uniform.";
  }
  return task;
}

template <class T, class Less = gpuprim::default_less>
problem sort_problem(const workload& work) {
  problem task = keys_in_place<T>(work);
  const int64_t size = work.size;
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::sort(policy, at.result<T>(), at.result<T>() + size, Less{});
  });
  if (suits_cub(work)) {
    add_if_right(
        task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
          if constexpr (std::is_same_v<Less, gpuprim::default_less>) {
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, at.x<T>(), at.result<T>(), static_cast<int>(size));
          } else {
            return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, at.result<T>(), static_cast<int>(size), Less{});
          }
        }));
  }
  return task;
}

struct own_position {
  __host__ __device__ std::uint32_t operator()(int64_t index) const { return static_cast<std::uint32_t>(index); }
};

// The values are the keys' positions, and follow them in the output.
template <class T>
problem sort_by_key_problem(const workload& work) {
  using value = std::uint32_t;
  const int64_t size = work.size;
  const int64_t values_at = (size * static_cast<int64_t>(sizeof(T)) + 255) / 256 * 256;
  const auto values_in = [=](void* out) { return reinterpret_cast<value*>(static_cast<char*>(out) + values_at); };
  problem task;
  task.first = keys_to_sort<T>(work);
  task.second = array_from<value>(size, own_position{});
  task.out = memory(values_at + task.second.bytes());
  task.restore = [=, keys = task.first, values = task.second](const memory& out) {
    keys.copy_to(out.data());
    values.copy_to(values_in(out.data()));
  };
  const is_in_place_after_sort<T, in_one_segment> check{
      task.first.data<T>(), task.out.data<T>(), values_in(task.out.data()), size, {}};
  task.is_right = [=](side) { return is_sort_right(check); };

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::sort_by_key(policy, at.result<T>(), at.result<T>() + size, values_in(at.out));
  });
  if (suits_cub(work)) {
    add_if_right(task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
                   return cub::DeviceRadixSort::SortPairs(scratch, bytes, at.x<T>(), at.result<T>(), at.y<value>(),
                                                          values_in(at.out), static_cast<int>(size));
                 }));
  }
  return task;
}

// What a user writes for floats.
struct users_less {
  __host__ __device__ bool operator()(float a, float b) const { return a < b; }
};

} // namespace bench
