// Elements of any size, for every_algorithm.cuh.
#pragma once

#include "every_algorithm.cuh"

namespace test {

// The number stands at both ends, so that a lost part shows.
template <int Bytes>
struct of_size {
  using part = std::conditional_t<Bytes % 4 == 0, unsigned, std::uint8_t>; // nvcc takes minutes over 1,024 parts
  static constexpr int last = Bytes / sizeof(part) - 1;

  part parts[last + 1] = {};

  __host__ __device__ explicit of_size(int number) {
    parts[0] = static_cast<std::uint8_t>(number);
    parts[last] = parts[0];
  }
  [[nodiscard]] __host__ __device__ int get_number() const {
    return parts[0] == parts[last] ? static_cast<int>(parts[0]) : -1;
  }
  __host__ __device__ of_size operator+(const of_size& other) const {
    return of_size(get_number() + other.get_number());
  }
  __host__ __device__ bool operator==(const of_size& other) const { return get_number() == other.get_number(); }
  __host__ __device__ bool operator<(const of_size& other) const { return get_number() < other.get_number(); }
};

// More than two of the largest tiles.
inline int64_t elements_of(int bytes) {
  return std::min<int64_t>(sized(120'000, 8'000'000) / bytes, sized(40'000, 3'000'000));
}

template <int... Bytes>
void check_element_sizes() {
  (check_every_algorithm<of_size<Bytes>>(gpuprim::tuned, place::device, elements_of(Bytes)), ...);
}

} // namespace test
