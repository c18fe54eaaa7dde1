// The k greatest, of all or in segments, and the median.
#include "top_k.cuh"

#include "segment_sums.cuh"

namespace bench {
namespace {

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

problem segmented_top_k_problem(const workload& work) {
  problem task = on_keys_to_read(work);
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
  return task;
}

problem median_problem(const workload& work) {
  problem task = on_keys_to_read(work);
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
  return task;
}

problem query_problem(const workload& work) {
  return (is_for(work, "top_k")       ? top_k_problem
          : is_for(work, "nth_value") ? median_problem
                                      : segmented_top_k_problem)(work);
}

const unit top_k_unit("top_k", {}, query_problem);

} // namespace
} // namespace bench
