// The k greatest, and the median. The checks count how many keys lie on either side of the result.
#include "segment_sums.cuh"
#include "sort.cuh"

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#endif
#include <thrust/iterator/counting_iterator.h>

namespace bench {
namespace {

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
bool are_greatest(const memory& keys, const memory& out, int64_t size, int64_t k) {
  std::vector<float> values = to_host<float>(out.front(out.bytes() / 2));
  std::vector<int> indices = to_host<int>(out);
  std::sort(values.begin(), values.end(), reference_order{});
  std::sort(indices.begin() + k, indices.end());
  const auto above_least = values.end() - std::upper_bound(values.begin(), values.end(), values[0], reference_order{});
  return all_indices(k, is_key_at_index{keys.data<int>(), out.data<int>(), size, k}) &&
         std::adjacent_find(indices.begin() + k, indices.end()) == indices.end() &&
         keys_around{keys.data<float>(), size, values[0]}.count().at[1] == above_least;
}

void add_top_k(problem& task, const workload& work) {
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
}

// Each result is the key at its index, and has as many before it in its segment as its rank says.
struct is_at_its_rank {
  const float* keys;
  const int* offsets;
  const float* values;
  const int* indices;
  int64_t k;

  __host__ __device__ bool operator()(int64_t place) const {
    const reference_order less;
    const float* const row = keys + offsets[place / k];
    const int length = offsets[place / k + 1] - offsets[place / k];
    const int index = indices[place];
    if (place % k >= length || index < 0 || index >= length) {
      return place % k >= length && index == -1;
    }
    const float value = values[place];
    int64_t before = 0;
    for (int i = 0; i < length; ++i) {
      before += less(value, row[i]) || (i < index && !less(row[i], value)) ? 1 : 0;
    }
    return before == place % k && !less(value, row[index]) && !less(row[index], value);
  }
};

void add_segmented_top_k(problem& task, const workload& work) {
  const std::vector<int> drawn = draw_offsets(work);
  const auto count = static_cast<int64_t>(drawn.size() - 1);
  const int64_t k = std::min(work.top, work.size / count);
  task.description = from_host(drawn);
  task.second = work.cut == segmentation::equal ? memory() : task.description;
  task.out = array_of<float>(2 * count * k);
  task.note = k < work.top ? "k is cut to the segments' mean length, " + std::to_string(k) + "." : "";
  const is_at_its_rank check{task.first.data<float>(), task.description.data<int>(), task.out.data<float>(),
                             task.out.data<int>() + count * k, k};
  task.is_right = [=](side) { return all_indices(count * k, check); };
  add_policies(task, [=](const auto& policy, const operands& at) {
    const auto find_in = [&](const auto& segments) {
      gpuprim::segmented_top_k(policy, at.x<float>(), at.x<float>() + work.size, segments, k, at.result<float>(),
                               at.result<int>() + count * k);
    };
    if (work.cut == segmentation::equal) {
      find_in(gpuprim::equal_segments(work.length));
    } else {
      find_in(gpuprim::offset_segments(at.y<int>(), at.y<int>() + count + 1));
    }
  });
}

void add_median(problem& task, const workload& work) {
  const auto size = static_cast<int>(work.size);
  if (size == 0) {
    throw usage_error("nth_value needs at least one element");
  }
  task.out = array_of<float>(1);
  task.is_right = [=, keys = task.first, out = task.out](side) {
    const auto around = keys_around{keys.data<float>(), size, to_host<float>(out)[0]}.count();
    return around.at[0] <= size / 2 && size / 2 < size - around.at[1];
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::nth_value_into(policy, at.x<float>(), at.x<float>() + size, size / 2, at.result<float>());
  });
  if (suits_cub(work)) {
    const memory sorted = array_of<float>(size);
    contender sort = cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceRadixSort::SortKeys(scratch, bytes, at.x<float>(), sorted.data<float>(), size);
    });
    sort.run = [=, run = sort.run](const operands& at) {
      run(at);
      check_cuda(cudaMemcpyAsync(at.out, sorted.data<float>() + size / 2, sizeof(float), cudaMemcpyDeviceToDevice));
    };
    add_if_right(task, sort);
    task.note = "CUB sorts all keys.";
  }
}

problem top_k_problem(const workload& work) {
  problem task;
  task.first = keys_to_sort<float>(work);
  task.bound = limit::read;
  (is_for(work, "top_k") ? add_top_k : is_for(work, "nth_value") ? add_median : add_segmented_top_k)(task, work);
  return task;
}

const unit top_k_unit("top_k", {}, top_k_problem);

} // namespace
} // namespace bench
