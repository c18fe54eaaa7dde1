// Structs of any size, and values that add up exactly in any order, so that a check needs no tolerance.
#pragma once

#include "samples.cuh"

namespace bench {

template <class Field, int Count>
struct fields {
  Field at[Count];

  friend __host__ __device__ fields operator+(fields a, const fields& b) {
    for (int i = 0; i < Count; ++i) {
      a.at[i] += b.at[i];
    }
    return a;
  }

  friend __host__ __device__ bool operator==(const fields& a, const fields& b) {
    bool same = true;
    for (int i = 0; i < Count; ++i) {
      same &= a.at[i] == b.at[i];
    }
    return same;
  }
};

template <class T>
struct type_name {
  static std::string get() {
    return (is_floating_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u") + std::to_string(8 * sizeof(T));
  }
};

template <class Field, int Count>
struct type_name<fields<Field, Count>> {
  static std::string get() { return type_name<Field>::get() + "[" + std::to_string(Count) + "]"; }
};

// Floats are whole numbers from -2 to 2. They cancel, so their sums stay far below 2^24. Integers wrap.
template <class T>
struct random_value {
  __host__ __device__ T operator()(std::uint64_t counter) const {
    const std::uint64_t bits = random_bits(counter);
    return is_floating_v<T> ? convert<T>(static_cast<int>(bits % 5) - 2) : convert<T>(bits);
  }
};

template <class Field, int Count>
struct random_value<fields<Field, Count>> {
  __host__ __device__ fields<Field, Count> operator()(std::uint64_t counter) const {
    fields<Field, Count> drawn{};
    for (int i = 0; i < Count; ++i) {
      drawn.at[i] = random_value<Field>{}(counter * Count + i);
    }
    return drawn;
  }
};

template <class T, class Make>
struct store_made {
  T* out;
  Make make;

  __host__ __device__ void operator()(int64_t i) const { out[i] = make(i); }
};

// make(0), make(1), ..., which start `offset` elements after a well-aligned address.
template <class T, class Make = random_value<T>>
memory array_from(int64_t size, Make make = {}, int64_t offset = 0) {
  memory made = array_of<T>(size, offset);
  for_each_index(size, store_made<T, Make>{made.data<T>(), make});
  return made;
}

inline int64_t input_offset(const workload& work) { return work.twist == variant::misaligned ? 1 : 0; }

} // namespace bench
