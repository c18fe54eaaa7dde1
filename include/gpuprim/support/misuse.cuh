// Tests behind the static_asserts of the public headers.
#pragma once

#include <gpuprim/support/accumulator.cuh>

namespace gpuprim::detail {

// This covers lambdas with a declared return type too. nvcc's own trait for those answers at random for other classes.
template <class Function>
inline constexpr bool is_device_lambda_v =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    __nv_is_extended_device_lambda_closure_type(Function);
#else
    false;
#endif

template <class Function>
inline constexpr bool is_device_lambda_v<marked_commutative<Function>> = is_device_lambda_v<Function>;

// Whether the host would get a wrong type for the function's result. nvcc's trait is sound for lambdas alone.
template <class Function>
constexpr bool hides_result_type() {
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
  if constexpr (is_device_lambda_v<Function>) {
    return !__nv_is_extended_device_lambda_with_preserved_return_type(Function);
  }
#endif
  return false;
}

template <class Argument, class Element>
inline constexpr bool looks_like_value_v = is_number_v<Argument> || std::is_same_v<Argument, Element>;

template <class Argument, class Element>
inline constexpr bool looks_like_operator_v =
    is_device_lambda_v<Argument> || (std::is_empty_v<Argument> && !std::is_constructible_v<Argument, Element>);

} // namespace gpuprim::detail
