// Sums whose + is another operator, and whose zero is an empty bin. They let a weighted histogram apply that operator.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

// Under a standard operator on numbers, the identity stands for an empty bin.
template <class Op, class T = typename Op::value_type>
struct standard_sum {
  static constexpr T identity_value = identity_of<T, Op::kind>();

  T value;

  __host__ __device__ standard_sum() : value(identity_value) {}

  template <class Value>
  __host__ __device__ explicit standard_sum(const Value& given) : value(detail::convert<T>(given)) {}

  [[nodiscard]] __device__ bool is_empty() const { return detail::have_same_bits(value, standard_sum().value); }

  __device__ friend standard_sum operator+(const standard_sum& a, const standard_sum& b) {
    return standard_sum(Op{}(a.value, b.value));
  }
};

template <class Op>
struct addition_of<standard_sum<Op>> {
  using number = typename Op::value_type;
  static constexpr operation kind = Op::kind;
};

// The bytes of an operator that has any.
template <class Op, bool HasState = !std::is_empty_v<decltype(Op::op)>>
struct kept_operator {
  boxed<Op> bytes;

  __device__ void keep(const Op& op) { bytes = detail::convert<boxed<Op>>(op); }
  [[nodiscard]] __device__ Op kept() const { return detail::unboxed(bytes); }
};

template <class Op>
struct kept_operator<Op, false> {
  [[nodiscard]] __device__ Op kept() const { return blank<Op>(); }
};

// Any other operator has no identity, so a flag says whether there is a value.
template <class Op, class T = typename Op::value_type>
struct flagged_sum : kept_operator<Op> {
  T value;
  // As wide as the value's words, so that it leaves no padding, which would be copied but never written.
  std::conditional_t<alignof(T) >= 16, unsigned_128,
                     std::conditional_t<alignof(T) == 8, std::uint64_t, small_word_t<alignof(T)>>>
      present;

  __host__ __device__ flagged_sum() : kept_operator<Op>{}, value(blank<T>()), present(0) {}

  template <class Value>
  __host__ __device__ explicit flagged_sum(const Value& given)
      : kept_operator<Op>{}, value(detail::convert<T>(given)), present(1) {}

  template <class Value>
  __device__ flagged_sum(const Value& given, const Op& op) : flagged_sum(given) {
    this->keep(op);
  }

  [[nodiscard]] __device__ bool is_empty() const { return present == 0; }

  __device__ friend flagged_sum operator+(flagged_sum a, const flagged_sum& b) {
    if (a.is_empty()) {
      return b;
    }
    if (!b.is_empty()) {
      a.value = a.kept()(a.value, b.value);
    }
    return a;
  }
};

// They can be made from an int, but that would be a value.
template <class Op>
inline constexpr bool starts_empty_v<standard_sum<Op>> = true;
template <class Op>
inline constexpr bool starts_empty_v<flagged_sum<Op>> = true;

template <class Op, class T = typename Op::value_type>
using sum_for_t =
    std::conditional_t<is_exact_sum_v<T> || Op::kind == operation::plus, T,
                       std::conditional_t<Op::kind != operation::unknown, standard_sum<Op>, flagged_sum<Op>>>;

template <class Sum>
inline constexpr bool carries_operator_v = false;
template <class Op>
inline constexpr bool carries_operator_v<flagged_sum<Op>> = !std::is_empty_v<decltype(Op::op)>;

} // namespace gpuprim::detail
