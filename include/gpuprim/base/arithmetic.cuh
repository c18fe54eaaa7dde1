// The index type, the hardware's fixed sizes, and a little integer and address arithmetic.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
#error "gpuprim needs compute capability 7.5 or later: compile with -arch=native, or -arch=sm_75 and up"
#endif

namespace gpuprim::detail {

using index_t = std::int64_t;
using signed_128 = __int128_t;
using unsigned_128 = __uint128_t;

inline constexpr int warp_size = 32;
inline constexpr int widest_access = 16; // bytes that one thread loads or stores in one instruction
inline constexpr int sector_bytes = 32;  // the least that global memory reads or writes at once
inline constexpr int line_bytes = 128;   // of a cache line

template <class T>
inline constexpr int size_of = static_cast<int>(sizeof(T));

// How many neighbours one access can move, with none cut in two.
template <class T>
inline constexpr int elements_per_access = widest_access % sizeof(T) == 0 ? widest_access / size_of<T> : 1;

// The unsigned integer of so many bytes, but of at most four.
template <std::size_t Bytes>
using small_word_t =
    std::conditional_t<Bytes == 1, std::uint8_t, std::conditional_t<Bytes == 2, std::uint16_t, unsigned>>;

template <class T>
__host__ __device__ constexpr T min_of(T a, T b) {
  return b < a ? b : a;
}

template <class T>
__host__ __device__ constexpr T max_of(T a, T b) {
  return a < b ? b : a;
}

template <class T, class Divisor>
__host__ __device__ constexpr T divide_up(T value, Divisor divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <class T, class Multiple>
__host__ __device__ constexpr T round_up(T value, Multiple multiple) {
  return divide_up(value, multiple) * multiple;
}

// The largest power of two that divides `value`, up to the power of two `limit`.
__host__ __device__ constexpr int power_of_two_factor(int value, int limit) { return min_of(value & -value, limit); }

// Rounded down.
__host__ __device__ constexpr int log2_of(int value) {
  int bits = 0;
  while (value >> (bits + 1) > 0) {
    ++bits;
  }
  return bits;
}

// The least power of two that is no less than `value` is 1 << this.
__host__ __device__ constexpr int log2_rounded_up(index_t value) {
  int bits = 0;
  while (index_t{1} << bits < value) {
    ++bits;
  }
  return bits;
}

// std::gcd would need <numeric>, which is slow to compile.
template <class T>
__host__ __device__ constexpr T greatest_common_divisor(T a, T b) {
  while (b != 0) {
    const T rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// How many elements of `element_bytes` fit in `bytes`, but at least one.
__host__ __device__ constexpr int elements_in(int bytes, int element_bytes) { return max_of(1, bytes / element_bytes); }

// Like std::addressof, which device code cannot call.
template <class T>
__host__ __device__ T* address_of(T& value) {
  return __builtin_addressof(value);
}

__host__ __device__ inline bool is_aligned(const void* pointer, std::size_t alignment) {
  return reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0;
}

} // namespace gpuprim::detail
