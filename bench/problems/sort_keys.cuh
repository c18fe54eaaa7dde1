// The keys of a sort, and the checks of its result.
#pragma once

#include "../algorithm.hpp"
#include "fields.cuh"
#include "samples.cuh"

#include <numeric>

namespace bench {

// NumPy's order for numbers. Records go by their first field.
struct reference_order {
  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    if constexpr (is_floating_v<T>) {
      return !std::isnan(convert<double>(a)) && !(convert<double>(a) >= convert<double>(b));
    } else {
      return a < b;
    }
  }

  template <class Field, int Count>
  __host__ __device__ bool operator()(const fields<Field, Count>& a, const fields<Field, Count>& b) const {
    return a.at[0] < b.at[0];
  }
};

enum class key_pattern : std::uint8_t { drawn, bounded, reversed, nearly_sorted, few_distinct, morton_codes };

// Uniform integers fill their whole range, and uniform floats stand for normal ones.
template <class T>
struct draw_key {
  distribution spread;
  key_pattern pattern;
  std::uint64_t bound;
  int64_t size;

  __host__ __device__ T operator()(int64_t i) const {
    switch (pattern) {
    case key_pattern::bounded:
      return convert<T>(random_bits(i) % bound);
    case key_pattern::reversed:
      return rising(size - 1 - i);
    case key_pattern::nearly_sorted:
      return rising(random_bits(i) % 100 == 0 ? static_cast<int64_t>(random_bits(~i) % size) : i);
    case key_pattern::few_distinct:
      return any(random_bits(i) % 16);
    case key_pattern::morton_codes:
      return convert<T>(on_a_saddle(i));
    default:
      return spread == distribution::sorted    ? rising(i)
             : spread == distribution::uniform ? any(i)
                                               : any(static_cast<int64_t>(random_level(spread, i, i, size, 0x1p24)));
    }
  }

private:
  static constexpr int bits = 8 * sizeof(T);

  __host__ __device__ static T any(std::uint64_t counter) {
    if constexpr (is_floating_v<T>) { // Box and Muller
      return convert<T>(std::sqrt(-2 * std::log(1 - random_fraction(distribution::uniform, 2 * counter))) *
                        std::cos(2 * M_PI * random_fraction(distribution::uniform, 2 * counter + 1)));
    } else {
      return convert<T>(random_bits(counter));
    }
  }

  [[nodiscard]] __host__ __device__ T rising(int64_t i) const {
    return convert<T>(std::ldexp(static_cast<double>(i) / static_cast<double>(size), bits - 1));
  }

  // The interleaved bits of a random point of the surface z = x * y.
  __host__ __device__ static std::uint64_t on_a_saddle(int64_t i) {
    const double x = random_fraction(distribution::uniform, 2 * i);
    const double y = random_fraction(distribution::uniform, 2 * i + 1);
    const double point[] = {x, y, x * y};
    std::uint64_t code = 0;
    for (int bit = 0; bit < bits / 3 * 3; ++bit) {
      code = 2 * code + static_cast<std::uint64_t>(std::ldexp(point[bit % 3], bit / 3 + 1)) % 2;
    }
    return code;
  }
};

template <class Field, int Count>
struct draw_key<fields<Field, Count>> : draw_key<Field> {
  __host__ __device__ fields<Field, Count> operator()(int64_t i) const {
    fields<Field, Count> record = random_value<fields<Field, Count>>{}(i);
    record.at[0] = draw_key<Field>::operator()(i);
    return record;
  }
};

template <class T>
memory keys_to_sort(const workload& work) {
  if (work.data != nullptr) {
    const memory keys = array_of<T>(work.size);
    keys.copy_from(work.data->bytes.data());
    return keys;
  }
  const bool is_bounded = work.twist == variant::below_thousand || work.twist == variant::below_million;
  draw_key<T> draw{};
  draw.spread = work.spread;
  draw.pattern = is_bounded                             ? key_pattern::bounded
                 : work.twist == variant::reversed      ? key_pattern::reversed
                 : work.twist == variant::nearly_sorted ? key_pattern::nearly_sorted
                 : work.twist == variant::few_distinct  ? key_pattern::few_distinct
                 : work.twist == variant::morton_codes  ? key_pattern::morton_codes
                                                        : key_pattern::drawn;
  draw.bound = work.twist == variant::below_thousand ? 1000 : 1'000'000;
  draw.size = work.size;
  return array_from<T>(work.size, draw, input_offset(work));
}

// The same for any order of the same elements within each segment.
template <class T, class SegmentAt>
struct checksum_of_chunk {
  static constexpr int64_t length = 256;

  const T* elements;
  int64_t size;
  SegmentAt segment_at;

  __host__ __device__ std::uint64_t operator()(int64_t chunk) const {
    std::uint64_t sum = 0;
    for (int64_t i = chunk * length; i < size && i < (chunk + 1) * length; ++i) {
      std::uint64_t hash = segment_at(i);
      for (std::size_t byte = 0; byte < sizeof(T); ++byte) {
        hash = random_bits(hash + reinterpret_cast<const unsigned char*>(elements + i)[byte]);
      }
      sum += hash;
    }
    return sum;
  }
};

template <class T, class SegmentAt>
std::uint64_t sort_checksum(const T* elements, int64_t size, SegmentAt segment_at) {
  using chunk = checksum_of_chunk<T, SegmentAt>;
  const auto sums =
      to_host<std::uint64_t>(array_from<std::uint64_t>(size / chunk::length + 1, chunk{elements, size, segment_at}));
  return std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
}

struct in_one_segment {
  __host__ __device__ int operator()(int64_t /*index*/) const { return 0; }
};

template <class T, class SegmentAt>
struct is_in_place_after_sort {
  const T* in;
  const T* sorted;
  const std::uint32_t* origins; // the values, if there are any
  int64_t size;
  SegmentAt segment_at;

  __host__ __device__ bool operator()(int64_t i) const {
    const reference_order less;
    if (origins != nullptr &&
        (origins[i] >= size || less(in[origins[i]], sorted[i]) || less(sorted[i], in[origins[i]]))) {
      return false;
    }
    return i == 0 || segment_at(i - 1) != segment_at(i) || less(sorted[i - 1], sorted[i]) ||
           (!less(sorted[i], sorted[i - 1]) && (origins == nullptr || origins[i - 1] < origins[i]));
  }
};

template <class T, class SegmentAt>
bool is_sort_right(const is_in_place_after_sort<T, SegmentAt>& check) {
  return all_indices(check.size, check) && sort_checksum(check.in, check.size, check.segment_at) ==
                                               sort_checksum(check.sorted, check.size, check.segment_at);
}

} // namespace bench
