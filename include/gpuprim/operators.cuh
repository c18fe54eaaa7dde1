// Operators for reduce and scan, and the trait that says in which type a number is accumulated.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim {
namespace detail {

// NaN is the one value that differs from itself.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <bool Largest, class T>
__host__ __device__ T extreme(const T& a, const T& b) {
  if constexpr (is_narrow_float_v<T>) {
    return detail::convert<T>(detail::extreme<Largest>(detail::convert<float>(a), detail::convert<float>(b)));
  } else if constexpr (std::is_floating_point_v<T>) {
    return (Largest ? a < b : b < a) || b != b ? b : a; // NOLINT(misc-redundant-expression)
  } else {
    if (Largest ? a < b : b < a) {
      return b;
    }
    return a;
  }
}

template <bool Largest, class T>
struct extreme_of {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(const T& a, const T& b) const { return detail::extreme<Largest>(a, b); }
};

template <bool Largest>
struct extreme_of<Largest, void> {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return detail::extreme<Largest, std::common_type_t<A, B>>(a, b);
  }
};

template <class Op>
struct marked_commutative {
  mutable Op op;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return detail::convert<T>(op(a, b));
  }
};

} // namespace detail

/// The smaller operand, or NaN if either is NaN, as in NumPy. Write `minimum{}`, or `minimum<T>{}` to fix the type.
template <class T = void>
struct minimum : detail::extreme_of<false, T> {};

/// The larger operand, or NaN if either is NaN, as in NumPy.
template <class T = void>
struct maximum : detail::extreme_of<true, T> {};

/// Adds with no rounding, and rounds the total once. It is for reduces of half, bfloat16, float and double, whose
/// result then has the same bits in any order, under any policy and on any machine.
struct exact_plus {};

/// Gives `op` with the promise that `op(a, b) == op(b, a)`, which lets `tuned` read its input in the fastest order.
template <class Op>
constexpr auto commutative(Op op) {
  return detail::marked_commutative<Op>{op};
}

/// The type in which T is accumulated under the standard operators. Specialise it for a narrow number type of your own;
/// T must convert to `type` and back with static_cast.
template <class T>
struct accumulator_type {
  using type = detail::promoted_t<T>;
};

template <class T>
using accumulator_type_t = typename accumulator_type<T>::type;

} // namespace gpuprim
