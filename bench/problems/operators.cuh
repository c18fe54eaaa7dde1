// The operators of the suite's reduce and scan workloads that are not plus.
#pragma once

#include "samples.cuh"

namespace bench {

// No library knows that this commutes.
struct own_plus {
  __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

// x -> scale * x + shift
template <class T>
struct affine {
  T scale = 1;
  T shift = 0;
};

struct compose {
  template <class T>
  __host__ __device__ affine<T> operator()(const affine<T>& first, const affine<T>& second) const {
    return {second.scale * first.scale, second.scale * first.shift + second.shift};
  }
};

// The counterpart of running_sum.
template <class T>
struct running_map {
  affine<T> map;

  __host__ __device__ void add(const affine<T>& next) { map = compose{}(map, next); }
  __host__ __device__ void add(const running_map& chunk) { add(chunk.map); }

  [[nodiscard]] __host__ __device__ bool allows(const affine<T>& result, double /*rounding_rate*/) const {
    return result.scale == map.scale && result.shift == map.shift;
  }
};

// Integer maps have any odd scale. Floating ones only flip the sign, so that they compose exactly.
template <class T>
struct draw_map {
  affine<T>* maps;

  __host__ __device__ void operator()(int64_t i) const {
    const std::uint64_t bits = random_bits(i);
    if constexpr (is_floating_v<T>) {
      maps[i] = {bits >> 63U == 0 ? T{1} : T{-1}, static_cast<T>(bits % 33) / 16 - 1};
    } else {
      maps[i] = {static_cast<T>(bits | 1U), static_cast<T>(bits >> 32U)};
    }
  }
};

template <class T>
memory random_maps(int64_t size) {
  memory maps = array_of<affine<T>>(size);
  for_each_index(size, draw_map<T>{maps.data<affine<T>>()});
  return maps;
}

} // namespace bench
