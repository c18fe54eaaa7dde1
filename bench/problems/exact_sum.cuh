// Sums under exact_plus. No peer is exact, so they are timed against the limit alone.
#pragma once

#include "contenders.cuh"
#include "fields.cuh"

#include <gpuprim/reduce.cuh>

#include <cstring>

namespace bench {

// Finite numbers with any exponents. Those of the second half cancel those of the first, and a last one or two are 1.
template <class T>
struct cancelling_number {
  int64_t size;

  [[nodiscard]] __host__ __device__ int64_t pairs() const { return (size - 1) / 2; }

  __host__ __device__ T operator()(int64_t i) const {
    if (i >= 2 * pairs()) {
      return 1;
    }
    constexpr std::uint64_t lowest_exponent_bit = std::uint64_t{1} << (sizeof(T) == 8 ? 52U : 23U);
    const std::uint64_t bits = random_bits(i % pairs()) & ~lowest_exponent_bit;
    T number;
    std::memcpy(&number, &bits, sizeof number);
    return i < pairs() ? number : -number;
  }
};

template <class T>
problem exact_sum_problem(const workload& work) {
  const cancelling_number<T> numbers{work.size};
  problem task;
  task.first = array_from<T>(work.size, numbers, input_offset(work));
  task.out = array_of<T>(1);
  task.bound = limit::read;
  task.is_right = [=, out = task.out](side) {
    return to_host<T>(out)[0] == static_cast<T>(numbers.size - 2 * numbers.pairs());
  };
  add_policies(task, [size = work.size](const auto& policy, const operands& at) {
    gpuprim::reduce_into(policy, at.x<T>(), at.x<T>() + size, at.result<T>(), T{}, gpuprim::exact_plus{});
  });
  return task;
}

} // namespace bench
