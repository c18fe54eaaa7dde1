// Recognises the standard operators of the C++ library, libcu++ and Thrust, and supplies one version of each that works
// on the host and the device, in any accumulator type.
#pragma once

#include <gpuprim/operators.cuh>
#include <gpuprim/support/template_name.cuh>

namespace gpuprim::detail {

// `minimum` and `maximum` pass NaN on; `lesser` and `greater` are Thrust's, which only compare.
enum class operation : std::uint8_t {
  unknown,
  plus,
  multiplies,
  minimum,
  maximum,
  lesser,
  greater,
  bit_and,
  bit_or,
  bit_xor
};

// Signed integers wrap: regrouping must not turn a sum that fits into undefined behaviour.
template <class T>
using wrapping_t = std::conditional_t<(sizeof(T) > sizeof(std::uint64_t)), uint128_t,
                                      std::conditional_t<(sizeof(T) > sizeof(unsigned)), std::uint64_t, unsigned>>;

template <operation Kind>
struct standard_operator {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    constexpr bool may_overflow = Kind == operation::plus || Kind == operation::multiplies;
    if constexpr (is_half_v<T>) {
      return convert<T>((*this)(convert<float>(a), convert<float>(b)));
    } else if constexpr (may_overflow && std::is_integral_v<T> && !std::is_same_v<T, wrapping_t<T>>) {
      return convert<T>((*this)(convert<wrapping_t<T>>(a), convert<wrapping_t<T>>(b)));
    } else if constexpr (Kind == operation::plus) {
      return convert<T>(a + b);
    } else if constexpr (Kind == operation::multiplies) {
      return convert<T>(a * b);
    } else if constexpr (Kind == operation::minimum || Kind == operation::maximum) {
      return extreme<Kind == operation::maximum>(a, b);
    } else if constexpr (Kind == operation::lesser) {
      return b < a ? b : a;
    } else if constexpr (Kind == operation::greater) {
      return a < b ? b : a;
    } else if constexpr (Kind == operation::bit_and) {
      return convert<T>(a & b);
    } else if constexpr (Kind == operation::bit_or) {
      return convert<T>(a | b);
    } else {
      return convert<T>(a ^ b);
    }
  }
};

using plus = standard_operator<operation::plus>;

constexpr operation operation_named(qualified_name qualified) {
  const std::string_view name = qualified.name;
  if (qualified.library == "gpuprim") {
    return name == "minimum" ? operation::minimum : name == "maximum" ? operation::maximum : operation::unknown;
  }
  if (!qualified.is_standard()) {
    return operation::unknown;
  }
  return name == "plus"         ? operation::plus
         : name == "multiplies" ? operation::multiplies
         : name == "minimum"    ? operation::lesser
         : name == "maximum"    ? operation::greater
         : name == "bit_and"    ? operation::bit_and
         : name == "bit_or"     ? operation::bit_or
         : name == "bit_xor"    ? operation::bit_xor
                                : operation::unknown;
}

template <class Op>
struct operator_traits {
  static constexpr operation kind = operation::unknown;
  using operand = void;
};

template <template <class> class Template, class T>
struct operator_traits<Template<T>> {
  static constexpr operation kind = operation_named(name_of_template<Template>());
  using operand = T;
};

template <operation Kind>
struct operator_traits<standard_operator<Kind>> {
  static constexpr operation kind = Kind;
  using operand = void;
};

template <class Op>
inline constexpr operation operation_v = operator_traits<Op>::kind;

} // namespace gpuprim::detail
