// Searches, merges and set operations.
#pragma once

#include "../algorithms/searches.hpp"
#include "ported.cuh"

#include <gpuprim/merge.cuh>
#include <gpuprim/search.cuh>

#if __has_include(<cub/device/device_find.cuh>)
#include <cub/device/device_find.cuh>
#endif
#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>
#endif
#include <thrust/binary_search.h>
#include <thrust/find.h>
#include <thrust/merge.h>
#include <thrust/set_operations.h>

namespace bench {

struct by_key {
  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    return keyed<T>::key_of(a) < keyed<T>::key_of(b);
  }
};

// Each key lies at random in its own share of the levels. Other distributions bend that line.
template <class T>
struct rising_key {
  distribution spread;
  int64_t size;
  double levels;
  std::uint64_t seed;

  __host__ __device__ T operator()(int64_t i) const {
    const double share =
        (static_cast<double>(i) + random_fraction(distribution::uniform, seed + i)) / static_cast<double>(size);
    const double bent = spread == distribution::uniform    ? share
                        : spread == distribution::constant ? 0.75
                        : spread == distribution::sorted   ? 0.5 + share / 2
                                                           : share * share * share * share;
    return keyed<T>::of(std::floor(levels * bent));
  }
};

template <class T>
struct one_until {
  int64_t match;

  __host__ __device__ T operator()(int64_t i) const { return keyed<T>::of(i < match ? 1 : 0); }
};

// The first match is `keep` percent of the way in.
template <class T>
problem find_problem(const workload& work) {
  const int64_t size = work.size;
  const int64_t match = size * work.keep / 100;
  const key_below<T> is_zero{1};
  problem task;
  task.first = array_from<T>(size, one_until<T>{match}, input_offset(work));
  task.out = array_of<int64_t>(1);
  task.bound = limit::read;
  task.other_bytes = -(size - std::min(match + 1, size)) * static_cast<int64_t>(sizeof(T));
  task.is_right = [=, out = task.out](side) { return to_host<int64_t>(out)[0] == match; };
  const auto returned = std::make_shared<int64_t>();
  const auto find = [=, call = BENCH_IN_BOTH(find_if(policy, at.x<T>(), at.x<T>() + size, is_zero))](
                        const auto& policy, const operands& at) { *returned = call(policy, at) - at.x<T>(); };
  add_policies(task, find);
  add_thrust(task, find);
  publish_from(task, 0, returned);
  return task;
}

// The table has `bins` elements.
template <class T>
problem lower_bound_problem(const workload& work) {
  const auto size = static_cast<int>(work.size);
  const auto length = static_cast<int>(work.bins);
  const double levels = key_levels<T>(length);
  problem task;
  task.first = array_from<T>(size, drawn_key<T>{work.spread, size, levels}, input_offset(work));
  if (work.data != nullptr) {
    task.first.copy_from(work.data->bytes.data());
  }
  task.second = array_from<T>(length, rising_key<T>{distribution::uniform, length, levels, 0});
  task.out = array_of<int>(size);
  add_ported(task, BENCH_IN_BOTH(lower_bound(policy, at.y<T>(), at.y<T>() + length, at.x<T>(), at.x<T>() + size,
                                             at.result<int>(), by_key{})));
#if CUB_VERSION >= 300600
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return work.spread == distribution::sorted && work.data == nullptr
                 ? cub::DeviceFind::LowerBoundSortedValues(scratch, bytes, at.y<T>(), length, at.x<T>(), size,
                                                           at.result<int>(), by_key{})
                 : cub::DeviceFind::LowerBound(scratch, bytes, at.y<T>(), length, at.x<T>(), size, at.result<int>(),
                                               by_key{});
    }));
    task.note = work.spread == distribution::sorted ? "CUB is told that the values are sorted." : "";
  }
#endif
  return task;
}

// Numbers take the default order, as they would in a program.
template <class T>
using order_for = std::conditional_t<std::is_arithmetic_v<T>, cuda::std::less<T>, by_key>;

template <class T>
problem two_sorted_ranges(const workload& work) {
  const int64_t first = work.size / 2;
  const double levels = key_levels<T>(first + 1);
  problem task;
  task.first = array_from<T>(first, rising_key<T>{distribution::uniform, first, levels, 0}, input_offset(work));
  task.second = array_from<T>(work.size - first, rising_key<T>{work.spread, work.size - first, levels, 1ULL << 40U});
  return task;
}

template <class T>
problem merge_problem(const workload& work) {
  const auto m = static_cast<int>(work.size / 2);
  const auto n = static_cast<int>(work.size - m);
  problem task = two_sorted_ranges<T>(work);
  task.out = output_for<T>(work);
  add_ported(task, BENCH_IN_BOTH(merge(policy, at.x<T>(), at.x<T>() + m, at.y<T>(), at.y<T>() + n, at.result<T>(),
                                       order_for<T>{})));
#if __has_include(<cub/device/device_merge.cuh>)
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceMerge::MergeKeys(scratch, bytes, at.x<T>(), m, at.y<T>(), n, at.result<T>(), order_for<T>{});
    }));
  }
#endif
  return task;
}

template <class T>
problem set_problem(const workload& work, std::string_view name) {
  const int64_t m = work.size / 2;
  const int64_t n = work.size - m;
  problem task = two_sorted_ranges<T>(work);
  const auto add = [&](std::string_view call, auto run) {
    if (name == call) {
      fit_output<T>(task, m + n, run);
      add_ported(task, run);
    }
  };
#define BENCH_ADD_SET(name)                                                                                            \
  add(#name, BENCH_IN_BOTH(set_##name(policy, at.x<T>(), at.x<T>() + m, at.y<T>(), at.y<T>() + n, at.result<T>(),      \
                                      order_for<T>{})))
  BENCH_ADD_SET(union);
  BENCH_ADD_SET(intersection);
  if constexpr (std::is_same_v<T, int>) { // Thrust builds kernels for each
    BENCH_ADD_SET(difference);
    BENCH_ADD_SET(symmetric_difference);
  }
#undef BENCH_ADD_SET
  return task;
}

} // namespace bench
