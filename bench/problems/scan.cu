// The inclusive sums of the elements, in their own type.
#include "contenders.cuh"
#include "samples.cuh"
#include "sums.cuh"

#include <gpuprim/scan.cuh>

#include <cub/device/device_scan.cuh>
#include <thrust/scan.h>

namespace bench {
namespace {

template <class T, class Sum>
struct is_chunk_scanned {
  chunked_elements<T> input;
  const Sum* before;
  const T* out;
  double rounding_rate;

  __host__ __device__ bool operator()(int64_t chunk) const {
    Sum running = before[chunk];
    bool right = true;
    for (int64_t i = chunk * chunk_size; i < input.end_of(chunk); ++i) {
      running.add(input.elements[i]);
      right &= running.allows(out[i], rounding_rate);
    }
    return right;
  }
};

template <class T>
problem make_problem(const workload& work) {
  using sum = running_sum<T>;
  const int64_t size = work.size;
  problem task;
  task.first = input_for<T>(work);
  task.out = array_of<T>(size);
  const chunked_elements<T> input{task.first.data<T>(), size};
  task.is_right = [=, out = task.out.data<T>(), before = from_host(sums_before_chunks<sum>(input))](side where) {
    return all_indices(input.chunk_count(),
                       is_chunk_scanned<T, sum>{input, before.template data<sum>(), out, rounding_rate(work, where)});
  };

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::inclusive_scan(policy, at.x<T>(), at.x<T>() + size, at.result<T>());
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::inclusive_scan(policy, as_summands(at.x<T>()), as_summands(at.x<T>() + size), at.result<T>());
  });
  if (suits_cub(work)) {
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceScan::InclusiveSum(scratch, bytes, as_summands(at.x<T>()), at.result<T>(),
                                           static_cast<int>(size));
    }));
  }
  return task;
}

} // namespace

problem scan_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) { return make_problem<decltype(value)>(work); });
}

} // namespace bench
