// Recognises the standard operators of the C++ library, libcu++ and Thrust, and supplies one version of each that works
// on the host and the device, in any accumulator type.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/foreign_names.cuh>

#include <limits>

namespace gpuprim::detail {

// `minimum` and `maximum` pass NaN on.
enum class operation : std::uint8_t { unknown, plus, multiplies, minimum, maximum, bit_and, bit_or, bit_xor };

// Signed integers are added and multiplied as unsigned ones. A parallel sum groups its operands differently, and must
// not overflow into undefined behaviour where the serial one fits.
template <class T>
using wrapping_t = std::conditional_t<(sizeof(T) > sizeof(std::uint64_t)), unsigned_128,
                                      std::conditional_t<(sizeof(T) > sizeof(unsigned)), std::uint64_t, unsigned>>;

template <operation Kind>
struct standard_operator {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    constexpr bool may_overflow = Kind == operation::plus || Kind == operation::multiplies;
    if constexpr (is_boxed_v<T>) {
      return detail::convert<T>((*this)(detail::unboxed(a), detail::unboxed(b)));
    } else if constexpr (is_narrow_float_v<T>) {
      return detail::convert<T>((*this)(detail::convert<float>(a), detail::convert<float>(b)));
    } else if constexpr (may_overflow && std::is_integral_v<T> && !std::is_same_v<T, wrapping_t<T>>) {
      return detail::convert<T>((*this)(detail::convert<wrapping_t<T>>(a), detail::convert<wrapping_t<T>>(b)));
    } else if constexpr (Kind == operation::plus) {
      return detail::convert<T>(a + b);
    } else if constexpr (Kind == operation::multiplies) {
      return detail::convert<T>(a * b);
    } else if constexpr (Kind == operation::minimum || Kind == operation::maximum) {
      return detail::extreme<Kind == operation::maximum>(a, b);
    } else if constexpr (Kind == operation::bit_and) {
      return detail::convert<T>(a & b);
    } else if constexpr (Kind == operation::bit_or) {
      return detail::convert<T>(a | b);
    } else {
      return detail::convert<T>(a ^ b);
    }
  }
};

using plus = standard_operator<operation::plus>;

constexpr operation operation_named(qualified_name name) {
  const auto is_extreme = [name](std::string_view which) {
    return name.is("gpuprim", which) || name.is("thrust", which) || name.is("cuda", which);
  };
  return name.is_standard("plus")         ? operation::plus
         : name.is_standard("multiplies") ? operation::multiplies
         : name.is_standard("bit_and")    ? operation::bit_and
         : name.is_standard("bit_or")     ? operation::bit_or
         : name.is_standard("bit_xor")    ? operation::bit_xor
         : is_extreme("minimum")          ? operation::minimum
         : is_extreme("maximum")          ? operation::maximum
                                          : operation::unknown;
}

// Calls another library's operator. Narrow floats are converted to float for it.
template <template <class> class Template>
struct called_operator {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    using operand = promoted_t<T>;
    return detail::convert<T>(Template<operand>{}(detail::convert<operand>(a), detail::convert<operand>(b)));
  }
};

// on<T> is what stands in for a standard operator when the accumulator is a T.
template <class Op>
struct operator_traits {
  static constexpr operation kind = operation::unknown;
  using operand = void;
};

template <template <class> class Template, class Operand>
struct operator_traits<Template<Operand>> {
  static constexpr operation kind = detail::operation_named(name_of_template<Template>());
  using operand = Operand;

  // What Thrust's and libcu++'s minimum and maximum make of NaN depends on their version, so only they can say.
  static constexpr bool is_foreign_extreme =
      (kind == operation::minimum && !std::is_same_v<Template<Operand>, minimum<Operand>>) ||
      (kind == operation::maximum && !std::is_same_v<Template<Operand>, maximum<Operand>>);
  template <class T>
  using on = std::conditional_t<is_foreign_extreme && !std::is_integral_v<T>, called_operator<Template>,
                                standard_operator<kind>>;
};

template <operation Kind>
struct operator_traits<standard_operator<Kind>> {
  static constexpr operation kind = Kind;
  using operand = void;
  template <class T>
  using on = standard_operator<Kind>;
};

template <class Op>
inline constexpr operation operation_v = operator_traits<Op>::kind;

template <class Op, class T>
using stand_in_t = typename operator_traits<Op>::template on<T>;

template <class Op>
inline constexpr bool is_marked_v = false;
template <class Op>
inline constexpr bool is_marked_v<marked_commutative<Op>> = true;

template <class Op>
inline constexpr bool is_exact_plus_v =
    std::is_same_v<Op, exact_plus> || std::is_same_v<Op, marked_commutative<exact_plus>>;

// The number that changes no other under a standard operator.
template <class T, operation Kind>
constexpr T identity_of() {
  using limits = std::numeric_limits<T>;
  if constexpr (Kind == operation::minimum) {
    return limits::has_infinity ? limits::infinity()
                                : (limits::max)(); // NOLINT(readability-redundant-parentheses): max may be a macro
  } else if constexpr (Kind == operation::maximum) {
    return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
  } else if constexpr (Kind == operation::bit_and) {
    return static_cast<T>(-1);
  } else {
    return static_cast<T>(Kind == operation::multiplies ? 1 : -0.0); // 0.0 + -0.0 would lose the sign
  }
}

struct identity {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& value) const {
    return value;
  }
};

struct is_true {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ bool operator()(const T& value) const {
    return detail::convert<bool>(value);
  }
};

// The default comparisons. They compare narrow floats as floats, since macros can switch off their operators.
struct equal_to {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    return detail::convert<promoted_t<A>>(a) == detail::convert<promoted_t<B>>(b);
  }
};

struct less {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    return detail::convert<promoted_t<A>>(a) < detail::convert<promoted_t<B>>(b);
  }
};

struct minus {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    using operand = std::conditional_t<std::is_integral_v<T>, wrapping_t<T>, promoted_t<T>>;
    return detail::convert<T>(detail::convert<operand>(a) - detail::convert<operand>(b));
  }
};

} // namespace gpuprim::detail
