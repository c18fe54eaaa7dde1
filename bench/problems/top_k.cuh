// The k greatest. The check counts how many keys lie on either side of the result.
#pragma once

#include "sort.cuh"

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#endif
#include <thrust/iterator/counting_iterator.h>

namespace bench {

struct keys_around {
  static constexpr int64_t length = 256; // of the chunk that each counts

  const float* keys;
  int64_t size;
  float bound;

  __host__ __device__ fields<int64_t, 2> operator()(int64_t chunk) const {
    fields<int64_t, 2> counts{};
    for (int64_t i = chunk * length; i < size && i < (chunk + 1) * length; ++i) {
      counts.at[0] += reference_order{}(keys[i], bound) ? 1 : 0;
      counts.at[1] += reference_order{}(bound, keys[i]) ? 1 : 0;
    }
    return counts;
  }

  // How many are less, and how many greater.
  [[nodiscard]] fields<int64_t, 2> count() const {
    const auto parts = to_host<fields<int64_t, 2>>(array_from<fields<int64_t, 2>>(size / length + 1, *this));
    return std::accumulate(parts.begin(), parts.end(), fields<int64_t, 2>{});
  }
};

struct is_key_at_index {
  const int* key_bits;
  const int* found; // the bits of k values, and then their indices
  int64_t size;
  int64_t k;

  __host__ __device__ bool operator()(int64_t i) const {
    return found[k + i] >= 0 && found[k + i] < size && key_bits[found[k + i]] == found[i];
  }
};

// In any order, since that of CUB is none.
inline bool are_greatest(const memory& keys, const memory& out, int64_t size, int64_t k) {
  std::vector<float> values = to_host<float>(out.front(out.bytes() / 2));
  std::vector<int> indices = to_host<int>(out);
  std::sort(values.begin(), values.end(), reference_order{});
  std::sort(indices.begin() + k, indices.end());
  const auto above_least = values.end() - std::upper_bound(values.begin(), values.end(), values[0], reference_order{});
  return all_indices(k, is_key_at_index{keys.data<int>(), out.data<int>(), size, k}) &&
         std::adjacent_find(indices.begin() + k, indices.end()) == indices.end() &&
         keys_around{keys.data<float>(), size, values[0]}.count().at[1] == above_least;
}

inline problem on_keys_to_read(const workload& work) {
  problem task;
  task.first = keys_to_sort<float>(work);
  task.bound = limit::read;
  return task;
}

inline problem top_k_problem(const workload& work) {
  problem task = on_keys_to_read(work);
  const auto size = static_cast<int>(work.size);
  const auto k = static_cast<int>(work.top);
  task.out = array_of<float>(int64_t{2} * k);
  task.is_right = [=, keys = task.first, out = task.out](side) { return k == 0 || are_greatest(keys, out, size, k); };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::top_k(policy, at.x<float>(), at.x<float>() + size, k, at.result<float>(), at.result<int>() + k);
  });
#if __has_include(<cub/device/device_topk.cuh>)
  if (suits_cub(work)) {
    add_if_right(task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
                   namespace execution = cuda::execution;
                   return cub::DeviceTopK::MaxPairs(scratch, bytes, at.x<float>(), at.result<float>(),
                                                    thrust::counting_iterator<int>(0), at.result<int>() + k, size, k,
                                                    execution::require(execution::determinism::not_guaranteed,
                                                                       execution::output_ordering::unsorted));
                 }));
    task.note = "The result of CUB is in no order, and may differ from run to run.";
  }
#endif
  return task;
}

} // namespace bench
