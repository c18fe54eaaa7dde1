// The input of a workload: the user's data, or seeded random data made where it is needed.
#pragma once

#include "elements.cuh"

namespace bench {

// SplitMix64 of a counter.
__host__ __device__ inline std::uint64_t random_bits(std::uint64_t counter) {
  std::uint64_t mixed = (counter + 1) * 0x9e3779b97f4a7c15U;
  mixed = (mixed ^ mixed >> 30U) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ mixed >> 27U) * 0x94d049bb133111ebU;
  return mixed ^ mixed >> 31U;
}

// From 0 up to 1.
__host__ __device__ inline double random_fraction(distribution spread, std::uint64_t counter) {
  constexpr int skewed_factors = 4;
  if (spread == distribution::constant) {
    return 0.75;
  }
  double product = 1;
  for (int i = 0; i < (spread == distribution::skewed ? skewed_factors : 1); ++i) {
    product *= 0x1p-53 * static_cast<double>(random_bits(counter * skewed_factors + i) >> 11U);
  }
  return product;
}

// A whole number from 0 up to `levels`, for element `index` of `size`. Under Zipf's law, level k comes about
// 1 / (k + 1) times as often as level 0.
__host__ __device__ inline double random_level(distribution spread, std::uint64_t counter, int64_t index, int64_t size,
                                               double levels) {
  if (spread == distribution::sorted) {
    return std::floor(levels * static_cast<double>(index) / static_cast<double>(size));
  }
  const double fraction = random_fraction(spread, counter);
  return spread == distribution::zipf ? std::fmin(std::floor(std::pow(levels + 1, fraction)), levels) - 1
                                      : std::floor(levels * fraction);
}

// Values are lowest + k * step, for k from 0 up to `levels`.
struct value_grid {
  double lowest;
  double step;
  double levels;
};

template <class T>
struct draw_sample {
  T* samples;
  distribution spread;
  value_grid grid;
  std::uint64_t first_counter;
  int64_t size;

  __host__ __device__ void operator()(int64_t i) const {
    samples[i] = convert<T>(grid.lowest + grid.step * random_level(spread, first_counter + i, i, size, grid.levels));
  }
};

// Floats are sixteenths from -1 to 1. Uniform ones then add up exactly in any order, so that no error can hide.
template <class T>
constexpr value_grid default_grid() {
  return is_floating_v<T> ? value_grid{-1, 1.0 / 16, 33} : value_grid{0, 1, sizeof(T) == 1 ? 256.0 : 32768.0};
}

// `operand` tells the inputs of one workload apart.
template <class T>
memory input_for(const workload& work, int operand = 0, value_grid grid = default_grid<T>()) {
  memory input = array_of<T>(work.size, work.twist == variant::misaligned ? 1 + operand : 0);
  if (work.data != nullptr) {
    input.copy_from(work.data->bytes.data());
  } else {
    for_each_index(work.size, draw_sample<T>{input.data<T>(), work.spread, grid,
                                             static_cast<std::uint64_t>(operand * work.size), work.size});
  }
  return input;
}

template <class T>
memory output_for(const workload& work) {
  return array_of<T>(work.size, work.twist == variant::misaligned ? 3 : 0);
}

} // namespace bench
