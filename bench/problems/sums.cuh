// The reference for reduce and scan: a serial sum, in chunks so that the GPU can work it out.
#pragma once

#include "elements.cuh"

#include <gpuprim/operators.cuh>

#include <thrust/iterator/transform_iterator.h>

#include <cfloat>
#include <cmath>

namespace bench {

template <class To>
struct converted_to {
  template <class From>
  __host__ __device__ To operator()(From value) const {
    return convert<To>(value);
  }
};

// Peers would add halves in half precision, so they read them as floats.
template <class T>
auto as_summands(const T* elements) {
  if constexpr (std::is_same_v<T, __half>) {
    return thrust::make_transform_iterator(elements, converted_to<float>{});
  } else {
    return elements;
  }
}

// How many roundings at the size of the running sum a float result may have had, for each element.
inline double rounding_rate(const workload& work, side computed_on) {
  constexpr double in_parallel = 1.0 / 64;
  const bool adds_up_exactly = work.data == nullptr && work.spread == distribution::uniform;
  return adds_up_exactly ? 0 : computed_on == side::host ? 1 : in_parallel;
}

template <class T, bool Floating = is_floating_v<T>>
struct running_sum {
  T sum = 0;

  __host__ __device__ void add(T value) { sum = static_cast<T>(sum + value); }
  __host__ __device__ void add(const running_sum& chunk) { add(chunk.sum); }

  [[nodiscard]] __host__ __device__ bool allows(T result, double /*rounding_rate*/) const { return result == sum; }
};

template <class T>
struct running_sum<T, true> {
  double sum = 0;
  double count = 0;
  double magnitudes = 0;   // of the elements
  double partial_sums = 0; // at least the sum of their magnitudes

  __host__ __device__ void add(T value) {
    const auto x = convert<double>(value);
    add(running_sum{x, 1, std::fabs(x), std::fabs(x)});
  }

  __host__ __device__ void add(const running_sum& chunk) {
    partial_sums += chunk.count * std::fabs(sum) + chunk.partial_sums;
    sum += chunk.sum;
    count += chunk.count;
    magnitudes += chunk.magnitudes;
  }

  template <class Result>
  [[nodiscard]] __host__ __device__ bool allows(Result result, double rounding_rate) const {
    constexpr bool is_double = std::is_same_v<T, double>;
    constexpr double tree_depth = 64;
    if (!(magnitudes < (is_double ? DBL_MAX : FLT_MAX))) { // NaN, infinity or overflow: the order decides
      return true;
    }
    const double error = rounding_rate == 0 ? 0
                                            : (is_double ? DBL_EPSILON : FLT_EPSILON) *
                                                  (tree_depth * magnitudes + rounding_rate * partial_sums);
    const auto rounded = [](double value) { return convert<double>(convert<Result>(value)); };
    return rounded(sum - error) <= convert<double>(result) && convert<double>(result) <= rounded(sum + error);
  }
};

inline constexpr int64_t chunk_size = 2048;

template <class T>
struct chunked_elements {
  const T* elements;
  int64_t size;

  [[nodiscard]] int64_t chunk_count() const { return (size + chunk_size - 1) / chunk_size; }
  [[nodiscard]] __host__ __device__ int64_t end_of(int64_t chunk) const {
    return size / chunk_size > chunk ? (chunk + 1) * chunk_size : size;
  }
};

template <class T, class Sum>
struct sum_chunk {
  chunked_elements<T> input;
  Sum* totals;

  __host__ __device__ void operator()(int64_t chunk) const {
    Sum total;
    for (int64_t i = chunk * chunk_size; i < input.end_of(chunk); ++i) {
      total.add(input.elements[i]);
    }
    totals[chunk] = total;
  }
};

// The sum before each chunk, and last the sum of all.
template <class Sum, class T>
std::vector<Sum> sums_before_chunks(chunked_elements<T> input) {
  const memory totals = array_of<Sum>(input.chunk_count());
  for_each_index(input.chunk_count(), sum_chunk<T, Sum>{input, totals.data<Sum>()});
  std::vector<Sum> before(1);
  for (const Sum& total : to_host<Sum>(totals)) {
    before.push_back(before.back());
    before.back().add(total);
  }
  return before;
}

} // namespace bench
