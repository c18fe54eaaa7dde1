// Mistakes that the arguments' types show. Each check raises one static_assert and gives false. Its caller then skips
// the rest of the call, so that the message is the only error.
#pragma once

#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>
#include <gpuprim/types/foreign_names.cuh>

namespace gpuprim::detail {

// Whether Function is a __device__ lambda, with or without a declared return type.
template <class Function>
inline constexpr bool is_device_lambda_v =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    __nv_is_extended_device_lambda_closure_type(Function);
#else
    false;
#endif

template <class Function>
inline constexpr bool is_device_lambda_v<marked_commutative<Function>> = is_device_lambda_v<Function>;

// Whether Function is a lambda with no __device__ at all, which nvcc cannot pass to a kernel.
template <class Function>
inline constexpr bool is_host_lambda_v =
#if defined(__NVCC__) && defined(__CUDACC_EXTENDED_LAMBDA__)
    !is_device_lambda_v<Function> && !__nv_is_extended_host_device_lambda_closure_type(Function) &&
#endif
    name_of_type<Function>().is_lambda_in_nvcc();

template <class Function>
inline constexpr bool is_host_lambda_v<marked_commutative<Function>> = is_host_lambda_v<Function>;

// Whether the host would get a wrong type for the function's result. nvcc's trait answers at random for classes that
// are not lambdas, so it is asked only about those.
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

template <class Policy, class... Functions>
constexpr bool can_call() {
  constexpr bool has_exact_plus = (is_exact_plus_v<Functions> || ...);
  static_assert(!has_exact_plus,
                "gpuprim: exact_plus is only for reduce, transform_reduce, and those by segment, along axes or by bin");
  constexpr bool suits_host = !is_host_policy_v<Policy> || !(is_device_lambda_v<Functions> || ...);
  constexpr bool suits_gpu = is_host_policy_v<Policy> || !(is_host_lambda_v<Functions> || ...);
  static_assert(suits_host,
                "gpuprim::host cannot call a __device__ lambda: make it __host__ __device__, or use a GPU policy");
  static_assert(suits_gpu, "gpuprim: a lambda that runs on the GPU needs __device__, as in [] __device__(float x) "
                           "{ ... }, and nvcc needs --extended-lambda");
  return suits_host && suits_gpu && !has_exact_plus;
}

template <class Policy, class In, class Init, class Unary, class Op>
constexpr bool is_valid_reduce() {
  constexpr bool in_order = !looks_like_operator_v<Init, value_t<In>> && !looks_like_value_v<Op, value_t<In>>;
  static_assert(in_order, "gpuprim: reduce takes init first and then the operator; it cannot take an operator alone");
  if constexpr (is_exact_plus_v<Op>) {
    constexpr bool are_floating = is_ieee_v<Init> && (is_ieee_v<value_t<In>> || !std::is_same_v<Unary, identity>);
    static_assert(are_floating,
                  "gpuprim: exact_plus takes elements and an init that are half, bfloat16, float or double, as 0.0 is");
    return in_order && are_floating && can_call<Policy, Unary>();
  } else {
    return in_order && can_call<Policy, Unary, Op>();
  }
}

template <class Policy, class In, class Init, class Op, class... Functions>
constexpr bool is_valid_scan() {
  constexpr bool operator_as_init = looks_like_operator_v<Init, value_t<In>>;
  constexpr bool init_as_operator = looks_like_value_v<Op, value_t<In>>;
  static_assert(!operator_as_init,
                "gpuprim: this scan has an operator where init belongs; pass init first, then the operator");
  static_assert(operator_as_init || !init_as_operator,
                "gpuprim: this scan has an init where the operator belongs; pass init first, then the operator");
  return !operator_as_init && !init_as_operator && can_call<Policy, Op, Functions...>();
}

} // namespace gpuprim::detail
