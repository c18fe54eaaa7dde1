// Comparisons and arithmetic that lose nothing, and that give the same on the host and the device under any compiler
// flags. --use_fast_math flushes subnormal floats to zero, so the float steps are spelled out in PTX.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/convert.cuh>

#include <cmath>
#include <cstring>

namespace gpuprim::detail {

template <class T>
__host__ __device__ double to_double(T value) {
#ifdef __CUDA_ARCH__
  if constexpr (is_floating_v<T> && sizeof(T) <= sizeof(float)) {
    double wide = 0;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(detail::convert<float>(value)));
    return wide;
  }
#endif
  return detail::convert<double>(value);
}

__host__ __device__ inline float round_to_float(double value) {
#ifdef __CUDA_ARCH__
  float narrow = 0;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(narrow) : "d"(value));
  return narrow;
#else
  return static_cast<float>(value);
#endif
}

__host__ __device__ inline bool float_less(float a, float b) {
#ifdef __CUDA_ARCH__
  unsigned less = 0;
  asm("set.lt.u32.f32 %0, %1, %2;" : "=r"(less) : "f"(a), "f"(b));
  return less != 0;
#else
  return a < b;
#endif
}

// False for NaN.
__host__ __device__ inline bool float_at_least(float a, float b) {
#ifdef __CUDA_ARCH__
  unsigned at_least = 0;
  asm("set.ge.u32.f32 %0, %1, %2;" : "=r"(at_least) : "f"(a), "f"(b));
  return at_least != 0;
#else
  return a >= b;
#endif
}

// A GPU converts between integers and floating numbers far more slowly than it adds. But in a number just above 2^23,
// or 2^52 for a double, the low bits are the integer. These two take numbers from 0 up to 2^22, or 2^31 for a double.
template <class Real>
__host__ __device__ int round_to_small_int(Real value) {
  const Real shifted = value + (sizeof(Real) == sizeof(float) ? Real{0x1p23} : Real{0x1p52});
  int low_bits = 0;
  ::memcpy(&low_bits, &shifted, sizeof low_bits);
  return sizeof(Real) == sizeof(float) ? low_bits - 0x4b000000 : low_bits;
}

__host__ __device__ inline double small_int_to_double(int value) {
#ifdef __CUDA_ARCH__
  return __dadd_rn(__hiloint2double(0x43300000, value), -0x1p52);
#else
  return value;
#endif
}

// a * b + c, rounded twice.
__host__ __device__ inline double unfused_multiply_add(double a, double b, double c) {
#ifdef __CUDA_ARCH__
  return __dadd_rn(__dmul_rn(a, b), c);
#else
  const volatile double product = a * b;
  return product + c;
#endif
}

// The same, in one step less than converting `a` would take. It is not negative, and `b` is below 2^900.
__host__ __device__ inline double small_int_multiply_add(int a, double b, double c) {
#ifdef __CUDA_ARCH__
  return __dadd_rn(__fma_rn(__hiloint2double(0x43300000, a), b, __dmul_rn(-0x1p52, b)), c);
#else
  return detail::unfused_multiply_add(a, b, c);
#endif
}

template <class T>
__host__ __device__ bool is_nan([[maybe_unused]] T value) {
  if constexpr (is_floating_v<T>) {
    return std::isnan(detail::convert<promoted_t<T>>(value));
  } else {
    return false;
  }
}

// a < b for the numbers themselves, whatever their two types.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class A, class B>
__host__ __device__ bool exact_less(const A& a, const B& b) {
  if constexpr (!is_number_v<A> || !is_number_v<B> || (std::is_integral_v<A> && std::is_same_v<A, B>)) {
    return a < b;
  } else if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    return detail::convert<signed_128>(a) < detail::convert<signed_128>(b);
  } else if constexpr (is_floating_v<A> && is_floating_v<B> && sizeof(A) <= 4 && sizeof(B) <= 4) {
    return detail::float_less(detail::convert<float>(a), detail::convert<float>(b));
  } else {
    if constexpr ((std::is_integral_v<A> && sizeof(A) > 4) || (std::is_integral_v<B> && sizeof(B) > 4)) {
      // The integer may have been rounded to an equal double, and if so both are whole numbers.
      if (detail::to_double(a) == detail::to_double(b)) {
        return detail::convert<signed_128>(a) < detail::convert<signed_128>(b);
      }
    }
    return detail::to_double(a) < detail::to_double(b);
  }
}

// a >= b likewise, which is false for NaN.
template <class A, class B>
__device__ bool exact_at_least(const A& a, const B& b) {
  if constexpr (is_floating_v<A> && is_floating_v<B> && sizeof(A) <= 4 && sizeof(B) <= 4) {
    return detail::float_at_least(detail::convert<float>(a), detail::convert<float>(b));
  } else {
    return !detail::is_nan(a) && !detail::exact_less(a, b);
  }
}

// floor(x * factor), for |x| <= 2^64 and 0 < factor <= 2^53.
__host__ __device__ inline signed_128 floor_of_product(double x, index_t factor) {
  constexpr int significand_bits = 53;
  int exponent = 0;
  const auto significand = static_cast<std::int64_t>(std::ldexp(std::frexp(x, &exponent), significand_bits));
  const signed_128 product = signed_128{significand} * factor;
  const int shift = exponent - significand_bits;
  return shift >= 0 ? product * (signed_128{1} << shift) : product >> min_of(-shift, 127);
}

} // namespace gpuprim::detail
