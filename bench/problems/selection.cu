// Picking floats out: those below a bound, or the extremes. The reference is the standard library, on the host.
#include "contenders.cuh"
#include "samples.cuh"

#include <gpuprim/reduce.cuh>
#include <gpuprim/select.cuh>
#include <gpuprim/transform.cuh>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/extrema.h>
#include <thrust/transform.h>

#include <numeric>

namespace bench {
namespace {

struct below {
  float bound;

  __host__ __device__ bool operator()(float x) const { return x < bound; }
};

struct doubled {
  __host__ __device__ float operator()(float x) const { return 2 * x; }
};

// The same for any order of the same floats.
std::uint64_t checksum(const std::vector<std::uint32_t>& bits) {
  return std::accumulate(bits.begin(), bits.end(), std::uint64_t{0},
                         [](std::uint64_t sum, std::uint32_t one) { return sum + random_bits(one); });
}

// The count follows the kept elements.
void add_copies(problem& task, const workload& work, below accepts) {
  const auto size = static_cast<int>(work.size);
  const bool in_order = is_for(work, "copy_if");
  std::vector<float> kept = to_host<float>(task.first);
  kept.erase(std::remove_if(kept.begin(), kept.end(), [&](float x) { return !accepts(x); }), kept.end());
  const auto count = static_cast<int>(kept.size());
  const int room = std::max(count, 1); // even an output that stays empty may not start where the count is
  std::vector<std::uint32_t> expected(room + 1, count);
  std::memcpy(expected.data(), kept.data(), kept.size() * sizeof(float));
  task.out = array_of<float>(room + 1);
  task.is_right = [=, out = task.out](side) {
    auto found = to_host<std::uint32_t>(out);
    std::fill(found.begin() + count, found.end() - 1, 0);
    return in_order ? found == expected : checksum(found) == checksum(expected);
  };

  const auto returned = std::make_shared<int>();
  add_policies(task, [=](const auto& policy, const operands& at) {
    const float* const first = at.x<float>();
    if (in_order) {
      gpuprim::copy_if_into(policy, first, first + size, at.result<float>(), at.result<int>() + room, accepts);
    } else {
      *returned = static_cast<int>(
          gpuprim::unordered_copy_if(policy, first, first + size, at.result<float>(), accepts) - at.result<float>());
    }
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    *returned = static_cast<int>(
        thrust::copy_if(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), accepts) - at.result<float>());
  });
  publish_from(task, in_order ? task.contenders.size() - 1 : 0, returned, room * static_cast<int64_t>(sizeof(float)));
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceSelect::If(scratch, bytes, at.x<float>(), at.result<float>(), at.result<int>() + room, size,
                                   accepts);
    }));
  }
}

struct is_doubled_if {
  const float* in;
  const float* out;
  below accepts;

  __host__ __device__ bool operator()(int64_t i) const {
    return std::isnan(in[i]) || out[i] == (accepts(in[i]) ? doubled{}(in[i]) : in[i]);
  }
};

// The output starts as a copy of the input.
void add_transforms(problem& task, int64_t size, below accepts) {
  task.out = array_of<float>(size);
  task.in_place = true;
  task.is_right = [=, check = is_doubled_if{task.first.data<float>(), task.out.data<float>(), accepts}](side) {
    return all_indices(size, check);
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::transform_if(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), doubled{}, accepts);
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::transform_if(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), doubled{}, accepts);
  });
}

// A count or an index, and for minmax_element a second index.
using answer = std::array<int64_t, 2>;

answer serial_answer(const std::vector<float>& values, const workload& work, below accepts) {
  if (is_for(work, "count_if")) {
    return {std::count_if(values.begin(), values.end(), accepts), 0};
  }
  if (std::any_of(values.begin(), values.end(), [](float x) { return std::isnan(x); })) {
    throw usage_error(work.kind->name + " needs data without NaN, which has no place in the order");
  }
  return {std::max_element(values.begin(), values.end()) - values.begin(),
          is_for(work, "minmax_element") ? std::min_element(values.begin(), values.end()) - values.begin() : 0};
}

void add_searches(problem& task, const workload& work, below accepts) {
  const int64_t size = work.size;
  const bool counts = is_for(work, "count_if");
  const bool finds_both = is_for(work, "minmax_element");
  task.out = array_of<answer>(1);
  task.bound = limit::read;
  task.is_right = [=, out = task.out, expected = serial_answer(to_host<float>(task.first), work, accepts)](side) {
    const answer found = to_host<answer>(out)[0];
    return found[0] == expected[0] && (!finds_both || found[1] == expected[1]);
  };

  const auto returned = std::make_shared<answer>();
  const auto both_from = [](const float* first, const auto& found) {
    return answer{found.second - first, found.first - first};
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    const float* const x = at.x<float>();
    *returned = counts        ? answer{gpuprim::count_if(policy, x, x + size, accepts)}
                : !finds_both ? answer{gpuprim::max_element(policy, x, x + size) - x}
                              : both_from(x, gpuprim::minmax_element(policy, x, x + size));
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    const float* const x = at.x<float>();
    *returned = counts        ? answer{thrust::count_if(policy, x, x + size, accepts)}
                : !finds_both ? answer{thrust::max_element(policy, x, x + size) - x}
                              : both_from(x, thrust::minmax_element(policy, x, x + size));
  });
  publish_from(task, 0, returned);
#if CUB_VERSION >= 200800 // before, its result was a pair with a 32-bit index
  if (suits_cub(work) && is_for(work, "max_element")) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceReduce::ArgMax(scratch, bytes, at.x<float>(), at.result<float>() + 2, at.result<int64_t>(),
                                       size);
    }));
    task.note = "CUB leaves its result on the GPU; the others return theirs.";
  }
#endif
}

problem selection_problem(const workload& work) {
  const below accepts{static_cast<float>(work.keep) / 100};
  problem task;
  task.first = input_for<float>(work, 0, {0, 0x1p-24, 0x1p24});
  if (is_for(work, "copy_if") || is_for(work, "unordered_copy_if")) {
    add_copies(task, work, accepts);
  } else if (is_for(work, "transform_if")) {
    add_transforms(task, work.size, accepts);
  } else {
    add_searches(task, work, accepts);
  }
  return task;
}

const unit selection_unit("selection", {}, selection_problem);

} // namespace
} // namespace bench
