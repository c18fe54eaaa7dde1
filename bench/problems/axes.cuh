// The calls along axes. Thrust and CUB have none, so they get iterators that lay the lines end to end.
#pragma once

#include "array_lines.cuh"
#include "contenders.cuh"

#include <gpuprim/axes.cuh>

#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>

namespace bench {

template <class Function>
auto tabulated(Function function) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), function);
}

struct start_of_line {
  int length;

  __host__ __device__ int operator()(int line) const { return line * length; }
};

struct line_of_element {
  int length;

  __host__ __device__ int operator()(int index) const { return index / length; }
};

template <class T, class Result, class Op = cuda::std::plus<>>
problem reduce_along_problem(const workload& work, const memory& input) {
  problem task = line_sums_problem<T, Result>(work, input, false);
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::reduce_along(policy, as_array(at.x<T>(), work.extents), gpuprim::axes(work.axes.begin(), work.axes.end()),
                          at.result<Result>(), Result{}, Op{});
  });
  if (suits_cub(work)) {
    const array_lines lines(work);
    const auto starts = tabulated(start_of_line{static_cast<int>(lines.along.size)});
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      const auto elements = thrust::make_permutation_iterator(at.x<T>(), tabulated(lines));
      return cub::DeviceSegmentedReduce::Reduce(
          scratch, bytes, thrust::make_transform_iterator(elements, converted_to<Result>{}), at.result<Result>(),
          static_cast<int>(lines.across.size), starts, starts + 1, Op{}, Result{});
    }));
  }
  return task;
}

template <class T, class Op = cuda::std::plus<>>
problem scan_along_problem(const workload& work, const memory& input) {
  problem task = line_sums_problem<T, T>(work, input, true);
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::inclusive_scan_along(policy, as_array(at.x<T>(), work.extents), work.axes[0],
                                  as_array(at.result<T>(), work.extents), Op{});
  });
  const array_lines lines(work);
  const auto keys = tabulated(line_of_element{static_cast<int>(lines.along.size)});
  add_thrust(task, [=, size = static_cast<int>(work.size)](const auto& policy, const operands& at) {
    thrust::inclusive_scan_by_key(policy, keys, keys + size,
                                  thrust::make_permutation_iterator(at.x<T>(), tabulated(lines)),
                                  thrust::make_permutation_iterator(at.result<T>(), tabulated(lines)));
  });
  return task;
}

// No element may beat the one that was found, and none before it may equal it. NaN beats every number.
template <class T>
struct respects_largest {
  array_lines lines;
  const T* elements;
  const int* found;

  __host__ __device__ bool operator()(int64_t i) const {
    const int64_t line = i % lines.across.size;
    const int64_t place = i / lines.across.size;
    if (found[line] < 0 || found[line] >= lines.along.size) {
      return false;
    }
    const auto value = convert<double>(elements[lines.across(line) + lines.along(place)]);
    const auto best = convert<double>(elements[lines.across(line) + lines.along(found[line])]);
    if (std::isnan(best)) {
      return place >= found[line] || !std::isnan(value);
    }
    return place < found[line] ? value < best : value <= best;
  }
};

template <class T>
problem max_element_along_problem(const workload& work, const memory& input) {
  const array_lines lines(work);
  problem task;
  task.first = input;
  task.out = array_of<int>(lines.across.size);
  task.bound = limit::read;
  task.has_small_output = false;
  task.is_right = [size = work.size, check = respects_largest<T>{lines, input.data<T>(), task.out.data<int>()}](side) {
    return all_indices(size, check);
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::max_element_along(policy, as_array(at.x<T>(), work.extents), work.axes[0], at.result<int>());
  });
  return task;
}

template <class T>
struct is_moved {
  offset_along source;
  const T* in;
  const T* out;

  __host__ __device__ bool operator()(int64_t i) const { return out[i] == in[source(i)]; }
};

// T is compared by its bits.
template <class T>
problem permute_problem(const workload& work, const memory& input) {
  const offset_along source(work, work.axes);
  problem task;
  task.first = input;
  task.out = array_of<T>(work.size);
  task.is_right = [check = is_moved<T>{source, input.data<T>(), task.out.data<T>()}](side) {
    return all_indices(check.source.size, check);
  };
  std::vector<int64_t> order(most_extents);
  std::iota(order.begin(), order.end(), 0);
  std::copy(work.axes.begin(), work.axes.end(), order.begin());
  add_policies(task, [=, turned = std::vector<int64_t>(source.extents, source.extents + source.rank)](
                         const auto& policy, const operands& at) {
    gpuprim::permute(policy, as_array(at.x<T>(), work.extents), as_array(at.result<T>(), turned),
                     gpuprim::axes(order.begin(), order.end()));
  });
  add_thrust(task, [=, size = static_cast<int>(work.size)](const auto& policy, const operands& at) {
    thrust::copy_n(policy, thrust::make_permutation_iterator(at.x<T>(), tabulated(source)), size, at.result<T>());
  });
  return task;
}

} // namespace bench
