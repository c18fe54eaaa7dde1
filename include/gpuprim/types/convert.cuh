// Conversions that also work for boxed values, and for narrow floats even where macros have switched off their own
// conversions.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/foreign_names.cuh>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace gpuprim::detail {

enum class narrow_format : std::uint8_t { none, half, bfloat16, eight_bits };

// PyTorch's 16-bit types have the bits of CUDA's.
template <class T>
constexpr narrow_format narrow_format_of() {
  if constexpr (std::is_class_v<T>) {
    constexpr qualified_name name = name_of_type<T>();
    if (std::is_same_v<T, __half> || name.is("c10", "Half")) {
      return narrow_format::half;
    }
    if (std::is_same_v<T, __nv_bfloat16> || name.is("c10", "BFloat16")) {
      return narrow_format::bfloat16;
    }
    if (name.is("", "__nv_fp8_e4m3") || name.is("", "__nv_fp8_e5m2") || name.is("c10", "Float8_e4m3fn") ||
        name.is("c10", "Float8_e5m2") || name.is("c10", "Float8_e4m3fnuz") || name.is("c10", "Float8_e5m2fnuz")) {
      return narrow_format::eight_bits;
    }
  }
  return narrow_format::none;
}

template <class T>
inline constexpr narrow_format narrow_format_v = narrow_format_of<T>();

// The floating types of 8 and 16 bits. A float holds every value of these.
template <class T>
inline constexpr bool is_narrow_float_v = narrow_format_v<T> != narrow_format::none;

template <class T>
inline constexpr bool is_floating_v = std::is_floating_point_v<T> || is_narrow_float_v<T>;

template <class T>
inline constexpr bool is_number_v = std::is_integral_v<T> || is_floating_v<T>;

// The type in which T's arithmetic and comparisons are done.
template <class T>
using promoted_t = std::conditional_t<is_narrow_float_v<T>, float, T>;

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class Narrow>
__host__ __device__ float to_float(const Narrow& value) {
  if constexpr (narrow_format_v<Narrow> == narrow_format::half) {
    return __half2float(detail::from_bytes<__half>(&value));
  } else if constexpr (narrow_format_v<Narrow> == narrow_format::bfloat16) {
    return __bfloat162float(detail::from_bytes<__nv_bfloat16>(&value));
  } else {
    return static_cast<float>(value);
  }
}

// A double is rounded once, and not by way of a float.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class Narrow, class Number>
__host__ __device__ Narrow to_narrow_float(Number value) {
  constexpr bool is_double = std::is_same_v<Number, double>;
  if constexpr (narrow_format_v<Narrow> == narrow_format::half) {
    const __half bits = is_double ? __double2half(static_cast<double>(value)) : __float2half(static_cast<float>(value));
    return detail::from_bytes<Narrow>(&bits);
  } else if constexpr (narrow_format_v<Narrow> == narrow_format::bfloat16) {
    const __nv_bfloat16 bits =
        is_double ? __double2bfloat16(static_cast<double>(value)) : __float2bfloat16(static_cast<float>(value));
    return detail::from_bytes<Narrow>(&bits);
  } else {
    return Narrow(static_cast<std::conditional_t<is_double, double, float>>(value));
  }
}

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class To, class From>
__host__ __device__ To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<To, boxed<From>>) {
    return detail::from_bytes<To>(detail::address_of(value));
  } else if constexpr (is_boxed_v<From>) {
    return detail::convert<To>(detail::unboxed(value));
  } else if constexpr (is_boxed_v<To>) {
    return detail::convert<To>(detail::convert<unboxed_t<To>>(value));
  } else if constexpr (is_narrow_float_v<From> && is_number_v<To>) {
    return detail::convert<To>(detail::to_float(value));
  } else if constexpr (is_narrow_float_v<To> && is_number_v<From>) {
    return detail::to_narrow_float<To>(value);
  } else {
    return static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): int8_t is a number here
  }
}

// For the library's own sums, whose zero is T{}.
template <class T>
inline constexpr bool starts_empty_v = false;

// The default init. A type such as std::string would take 0 for a null pointer, so it is default-constructed instead.
template <class T>
T zero() {
  if constexpr (is_boxed_v<T>) {
    return detail::convert<T>(zero<unboxed_t<T>>());
  } else if constexpr (is_number_v<T> || (!starts_empty_v<T> && std::is_constructible_v<T, int> &&
                                          !std::is_constructible_v<T, const char*>)) {
    return detail::convert<T>(0);
  } else {
    return T{};
  }
}

} // namespace gpuprim::detail
