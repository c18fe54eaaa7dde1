// Element types and operators that show up a wrong order, a stray operand or a lost byte.
#pragma once

#include "random.hpp"

#include <cuda_runtime.h>

namespace test {

template <class Make>
auto tabulated(std::int64_t size, Make make) {
  return random().vector_of(size, [&, i = std::int64_t{0}]() mutable { return make(i++); });
}

// x -> scale * x + shift, modulo 2^32. Odd scales lose no information, so any two swapped maps change the result.
struct affine {
  unsigned scale;
  unsigned shift;

  bool operator==(const affine& other) const { return scale == other.scale && shift == other.shift; }
};

struct compose {
  __host__ __device__ affine operator()(const affine& first, const affine& second) const {
    return {second.scale * first.scale, second.scale * first.shift + second.shift};
  }
};

inline std::vector<affine> random_maps(random& generator, std::int64_t size) {
  return generator.vector_of(size, [&] {
    return affine{static_cast<unsigned>(generator.bits()) | 1U, static_cast<unsigned>(generator.bits())};
  });
}

struct interval {
  int begin;
  int end;
  int broken;
};

// Counts every pair of operands that are not neighbours, even one whose result is thrown away.
struct join {
  int* strays;

  __host__ __device__ interval operator()(const interval& left, const interval& right) const {
    const bool neighbours = left.begin < left.end && left.end == right.begin && right.begin < right.end;
    if (!neighbours) {
      *strays = 1;
    }
    return {left.begin, right.end, left.broken | right.broken | (neighbours ? 0 : 1)};
  }
};

struct interval_from {
  __host__ __device__ interval operator()(int start) const { return {start, start + 1, 0}; }
};

inline std::vector<interval> unit_intervals(std::int64_t size) {
  std::vector<interval> intervals(size);
  for (int i = 0; i < size; ++i) {
    intervals[i] = {i, i + 1, 0};
  }
  return intervals;
}

template <class Part, int Count>
struct record {
  Part parts[Count];
};

struct add_parts {
  template <class Part, int Count>
  __host__ __device__ record<Part, Count> operator()(const record<Part, Count>& a, const record<Part, Count>& b) const {
    record<Part, Count> sum = a;
    for (int i = 0; i < Count; ++i) {
      sum.parts[i] += b.parts[i];
    }
    return sum;
  }
};

// The exact serial references.

template <class T, class Element, class Op>
T serial_fold(const std::vector<Element>& values, T total, Op op) {
  for (const Element& value : values) {
    total = static_cast<T>(op(total, static_cast<T>(value)));
  }
  return total;
}

template <class T, class Element, class Op>
std::vector<T> serial_inclusive_scan(const std::vector<Element>& values, Op op) {
  std::vector<T> prefixes;
  prefixes.reserve(values.size());
  for (const Element& value : values) {
    prefixes.push_back(prefixes.empty() ? static_cast<T>(value)
                                        : static_cast<T>(op(prefixes.back(), static_cast<T>(value))));
  }
  return prefixes;
}

// init, then every prefix that starts with it: one more than there are values.
template <class T, class Op>
std::vector<T> serial_prefixes(std::vector<T> values, T init, Op op) {
  values.insert(values.begin(), init);
  return serial_inclusive_scan<T>(values, op);
}

template <class T>
std::vector<T> serial_transpose(const std::vector<T>& matrix, std::int64_t rows, std::int64_t cols) {
  std::vector<T> turned = matrix;
  for (std::int64_t i = 0; i < rows * cols; ++i) {
    turned[i % cols * rows + i / cols] = matrix[i];
  }
  return turned;
}

} // namespace test
