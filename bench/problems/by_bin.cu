// reduce_by_bin: a minimum, a small struct under a user's operator, and exact sums.
#include "by_bin.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

namespace bench {
namespace {

// The nearest that CUB has: its sums repeat, but they are not exact. It writes only the bins that have samples, so it
// gets a row only if all have.
void add_sort_and_reduce(problem& task, const workload& work) {
  const auto size = static_cast<int>(work.size);
  const auto key_bits = static_cast<int>(std::ceil(std::log2(work.bins)));
  const memory keys = array_of<int>(size);
  const memory values = array_of<float>(size);
  const memory runs = array_of<int>(work.bins + 1);
  const contender sort = cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, at.x<unsigned>(), keys.data<unsigned>(), at.y<float>(),
                                           values.data<float>(), size, 0, std::max(key_bits, 1));
  });
  const contender reduce = cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.data<const int>(), runs.data<int>() + 1,
                                          values.data<const float>(), at.result<float>(), runs.data<int>(),
                                          cuda::std::plus<>{}, size);
  });
  add_if_right(task, {"CUB", true, side::gpu, [=](const operands& at) {
                        sort.run(at);
                        reduce.run(at);
                      }});
}

problem by_bin_problem(const workload& work) {
  if (is_for(work, "exact_sum_by_bin")) {
    problem task = exact_by_bin_problem(work);
    if (suits_cub(work)) {
      add_sort_and_reduce(task, work);
    }
    return task;
  }
  return work.twist == variant::pairs ? pairs_by_bin_problem(work) : minimum_by_bin_problem(work);
}

const unit by_bin_unit("by_bin", {}, by_bin_problem);

} // namespace
} // namespace bench
