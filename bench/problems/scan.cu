// The inclusive sums of the elements, in their own type.
#include "contenders.cuh"
#include "operators.cuh"
#include "sums.cuh"

#include <gpuprim/scan.cuh>
#include <gpuprim/segmented.cuh>

#include <cub/device/device_scan.cuh>
#include <thrust/scan.h>
#include <thrust/transform_scan.h>

namespace bench {
namespace {

template <class T, class Result, class Sum>
struct is_chunk_scanned {
  chunked_elements<T> input;
  const Sum* before;
  const Result* out;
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

// Sum is the running sum that checks a Result.
template <class T, class Result, class Sum>
problem checked_scan_problem(const workload& work, const memory& elements) {
  problem task;
  task.first = elements;
  task.out = output_for<Result>(work);
  task.in_place = work.twist == variant::in_place;
  const chunked_elements<T> input{elements.data<T>(), work.size};
  task.is_right = [=, out = task.out.data<Result>(), before = from_host(sums_before_chunks<Sum>(input))](side where) {
    const is_chunk_scanned<T, Result, Sum> check{input, before.template data<Sum>(), out, rounding_rate(work, where)};
    return all_indices(input.chunk_count(), check);
  };
  return task;
}

template <class T>
const T* input_at(const operands& at, bool in_place) {
  return in_place ? at.result<T>() : at.x<T>();
}

// Peers add in the type of their input.
template <class Result, class T>
auto peer_input(const T* elements) {
  if constexpr (std::is_same_v<T, Result>) {
    return as_summands(elements);
  } else {
    return thrust::make_transform_iterator(elements, converted_to<Result>{});
  }
}

template <class T, class Result, class Op>
contender cub_scan(int64_t size, bool in_place) {
  return cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, peer_input<Result>(input_at<T>(at, in_place)),
                                          at.result<Result>(), Op{}, static_cast<int>(size));
  });
}

template <class T, class Result = T, class Op = cuda::std::plus<>, class Sum = running_sum<Result>>
problem typed_scan_problem(const workload& work, const memory& elements) {
  problem task = checked_scan_problem<T, Result, Sum>(work, elements);
  const int64_t size = work.size;
  const bool in_place = task.in_place;

  add_policies(task, [=](const auto& policy, const operands& at) {
    const T* const first = input_at<T>(at, in_place);
    gpuprim::inclusive_scan(policy, first, first + size, at.result<Result>(), Op{});
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    const auto first = peer_input<Result>(input_at<T>(at, in_place));
    thrust::inclusive_scan(policy, first, first + size, at.result<Result>(), Op{});
  });
  if (suits_cub(work)) {
    task.contenders.push_back(cub_scan<T, Result, Op>(size, in_place));
  }
  return task;
}

problem whole_scan_problem(const workload& work) {
  const int64_t size = work.size;
  problem task = checked_scan_problem<float, float, running_sum<float>>(work, input_for<float>(work));
  task.contenders = {
      {"tuned", false, side::gpu,
       [=](const operands& at) { gpuprim::inclusive_scan(at.x<float>(), at.x<float>() + size, at.result<float>()); }},
      {"Thrust", true, side::gpu,
       [=](const operands& at) {
         thrust::inclusive_scan(thrust::device, at.x<float>(), at.x<float>() + size, at.result<float>());
       }},
      {"CUB", true, side::gpu, [cub = cub_scan<float, float, cuda::std::plus<>>(size, false)](const operands& at) {
         cub.run(at);
         check_cuda(cudaStreamSynchronize(nullptr));
       }}};
  return task;
}

struct negated {
  __host__ __device__ float operator()(float x) const { return -x; }
};

struct negated_sum : running_sum<float> {
  using running_sum<float>::add;
  __host__ __device__ void add(float value) { running_sum<float>::add(-value); }
};

problem transform_scan_problem(const workload& work) {
  const int64_t size = work.size;
  problem task = checked_scan_problem<float, float, negated_sum>(work, input_for<float>(work));
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::transform_inclusive_scan(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), negated{},
                                      cuda::std::plus<>{});
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::transform_inclusive_scan(policy, at.x<float>(), at.x<float>() + size, at.result<float>(), negated{},
                                     cuda::std::plus<>{});
  });
  return task;
}

struct is_offset_right {
  const std::uint32_t* counts;
  const std::uint32_t* offsets;

  __host__ __device__ bool operator()(int64_t i) const {
    return offsets[i] == (i > 0 ? offsets[i - 1] + counts[i - 1] : 0);
  }
};

problem offsets_problem(const workload& work) {
  using count = std::uint32_t;
  const int64_t size = work.size;
  problem task;
  task.first = input_for<count>(work);
  task.out = array_of<count>(size + 1);
  task.is_right = [=, check = is_offset_right{task.first.data<count>(), task.out.data<count>()}](side) {
    return all_indices(size + 1, check);
  };
  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::offsets_from_counts(policy, at.x<count>(), at.x<count>() + size, at.result<count>());
  });
  add_thrust(task, [=](const auto& policy, const operands& at) {
    thrust::inclusive_scan(policy, at.x<count>(), at.x<count>() + size, at.result<count>() + 1, cuda::std::plus<>{});
  });
  publish_from(task, task.contenders.size() - 1, std::make_shared<count>(0));
  return task;
}

} // namespace

problem scan_problem(const workload& work) {
  if (work.kind != primitive::scan) {
    return work.kind == primitive::transform_scan ? transform_scan_problem(work) : offsets_problem(work);
  }
  switch (work.twist) {
  case variant::affine:
    return typed_scan_problem<affine<float>, affine<float>, compose, running_map<float>>(work,
                                                                                         random_maps<float>(work.size));
  case variant::own_operator:
    return typed_scan_problem<float, float, own_plus>(work, input_for<float>(work));
  case variant::widening:
    return typed_scan_problem<std::uint8_t, std::uint32_t>(work, input_for<std::uint8_t>(work));
  case variant::whole_call:
    return whole_scan_problem(work);
  default:
    return with_element_type(work.type, [&](auto value) {
      return typed_scan_problem<decltype(value)>(work, input_for<decltype(value)>(work));
    });
  }
}

} // namespace bench
