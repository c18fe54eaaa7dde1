// The survey's element types, operators and iterators.
#pragma once

#include "../problems/bin_sums.cuh"
#include "../problems/operators.cuh"
#include "family.hpp"

#include <cuda/std/functional>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/tuple.h>

namespace bench {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = unsigned long long; // as atomicAdd spells it

// A number below 2^32 that is never a multiple of the prime, so that no product collapses to zero.
struct residue {
  static constexpr u32 prime = 4'294'967'291;
  u32 value = 1;
};

// Welford's count, mean and sum of squared deviations.
struct moments {
  float count = 0;
  float mean = 0;
  float squares = 0;

  moments() = default;
  __host__ __device__ explicit moments(float sample) : count(1), mean(sample) {}
};

// In the survey, + of these types is their associative operation, and a value-initialised one is its identity.
__host__ __device__ inline residue operator+(residue a, residue b) {
  return {static_cast<u32>(u64{a.value} * b.value % residue::prime)};
}

template <class T>
__host__ __device__ affine<T> operator+(const affine<T>& a, const affine<T>& b) {
  return compose{}(a, b);
}

__host__ __device__ inline moments operator+(moments a, const moments& b) {
  const float count = a.count + b.count;
  const float step = b.mean - a.mean;
  const float share = count > 0 ? b.count / count : 0;
  a.squares += b.squares + step * step * a.count * share;
  a.mean += step * share;
  a.count = count;
  return a;
}

__host__ __device__ inline bool operator==(residue a, residue b) { return a.value == b.value; }

template <class T>
__host__ __device__ bool operator==(const affine<T>& a, const affine<T>& b) {
  return a.scale == b.scale && a.shift == b.shift;
}

// Up to rounding. The count is exact below 2^24.
__host__ __device__ inline bool operator==(const moments& a, const moments& b) {
  return fabsf(a.count - b.count) <= (a.count < 0x1p24F ? 0 : 1e-4F * a.count) && fabsf(a.mean - b.mean) <= 1e-3F &&
         fabsf(a.squares - b.squares) <= 1e-2F * a.count;
}

template <>
struct random_value<residue> {
  __host__ __device__ residue operator()(std::uint64_t counter) const {
    return {static_cast<u32>(random_bits(counter) % (residue::prime - 1) + 1)};
  }
};

template <class T>
struct random_value<affine<T>> {
  __host__ __device__ affine<T> operator()(std::uint64_t counter) const {
    return {static_cast<T>(random_bits(2 * counter) | 1U), static_cast<T>(random_bits(2 * counter + 1))};
  }
};

template <>
struct type_name<residue> {
  static std::string get() { return "products modulo a prime"; }
};

template <>
struct type_name<moments> {
  static std::string get() { return "Welford's moments"; }
};

template <class T>
struct type_name<affine<T>> {
  static std::string get() { return "affine maps of " + type_name<T>::get(); }
};

using standard_plus = cuda::std::plus<>;

// No library knows whether this commutes.
struct users_plus {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return static_cast<T>(a + b);
  }
};

// The three kinds of input below have the same members. Each reads `arrays` arrays of `stored`, which lie one after
// another, and gives values of `value`.

template <class T>
struct direct {
  using stored = T;
  using value = T;
  static constexpr int arrays = 1;

  static std::string details() { return ""; }
  static const T* over(const T* elements, int64_t /*size*/) { return elements; }
};

template <class Stored, class Value = Stored>
struct transformed {
  using stored = Stored;
  using value = Value;
  static constexpr int arrays = 1;

  __host__ __device__ Value operator()(const Stored& element) const { return static_cast<Value>(element); }

  static std::string details() { return "transformed to " + type_name<Value>::get(); }
  static auto over(const Stored* elements, int64_t /*size*/) {
    return thrust::make_transform_iterator(elements, transformed{});
  }
};

template <class T>
struct zipped {
  using stored = T;
  using value = T;
  static constexpr int arrays = 2;

  __host__ __device__ T operator()(const thrust::tuple<T, T>& pair) const {
    return static_cast<T>(thrust::get<0>(pair) + thrust::get<1>(pair));
  }

  static std::string details() { return "zipped"; }
  static auto over(const T* elements, int64_t size) {
    return thrust::make_transform_iterator(thrust::make_zip_iterator(elements, elements + size), zipped{});
  }
};

template <class Input>
memory random_input(const workload& work) {
  return array_from<typename Input::stored>(Input::arrays * work.size, {}, input_offset(work));
}

template <class Input>
auto start_of(const operands& at, int64_t size) {
  return Input::over(at.x<typename Input::stored>(), size);
}

template <class Input, class Op = standard_plus>
survey_case case_of(problem (*make)(const workload&), std::string details = "") {
  using stored = typename Input::stored;
  const bool hides_plus = std::is_arithmetic_v<typename Input::value> && std::is_same_v<Op, users_plus>;
  for (const std::string& more : {Input::details(), std::string(hides_plus ? "own operator" : "")}) {
    details += (details.empty() || more.empty() ? "" : ", ") + more;
  }
  return {type_name<stored>::get(), Input::arrays * static_cast<int64_t>(sizeof(stored)), details, make};
}

// For contenders whose atomics would queue for seconds, in a workload that takes others well under a millisecond.
inline void leave_out(problem& task, const std::vector<std::string>& names) {
  const auto is_named = [&](const contender& one) { return std::count(names.begin(), names.end(), one.name) > 0; };
  task.contenders.erase(std::remove_if(task.contenders.begin(), task.contenders.end(), is_named),
                        task.contenders.end());
}

inline constexpr unsigned longest_queue = 1U << 22U; // of atomics on one address: milliseconds at the least

} // namespace bench
