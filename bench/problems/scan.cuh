// The inclusive sums of the elements, in their own type.
#pragma once

#include "contenders.cuh"
#include "operators.cuh"
#include "sums.cuh"

#include <gpuprim/scan.cuh>

#include <cub/device/device_scan.cuh>
#include <thrust/scan.h>

namespace bench {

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

} // namespace bench
