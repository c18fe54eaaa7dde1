// Conversions that also work for __half and __nv_bfloat16 when their own have been switched off by macros.
#pragma once

#include <gpuprim/support/config.cuh>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace gpuprim::detail {

template <class T>
inline constexpr bool is_half_v = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
inline constexpr bool is_floating_v = std::is_floating_point_v<T> || is_half_v<T>;

template <class T>
inline constexpr bool is_number_v = std::is_integral_v<T> || is_floating_v<T>;

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class To, class From>
__host__ __device__ To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, __half> && is_number_v<To>) {
    return convert<To>(__half2float(value));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16> && is_number_v<To>) {
    return convert<To>(__bfloat162float(value));
  } else if constexpr (std::is_same_v<To, __half> && std::is_same_v<From, double>) {
    return __double2half(value);
  } else if constexpr (std::is_same_v<To, __nv_bfloat16> && std::is_same_v<From, double>) {
    return __double2bfloat16(value);
  } else if constexpr (std::is_same_v<To, __half> && is_number_v<From>) {
    return __float2half(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, __nv_bfloat16> && is_number_v<From>) {
    return __float2bfloat16(static_cast<float>(value));
  } else {
    return static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse): int8_t is a number here
  }
}

// The default init. A type that takes a pointer would read the literal 0 as null.
template <class T>
T zero() {
  if constexpr (is_number_v<T> || (std::is_constructible_v<T, int> && !std::is_constructible_v<T, const char*>)) {
    return convert<T>(0);
  } else {
    return T{};
  }
}

} // namespace gpuprim::detail
