// The rules that pick the type in which reduce and scan accumulate, and the operator that they apply in it.
#pragma once

#include <gpuprim/support/iterator.cuh>
#include <gpuprim/support/standard_operators.cuh>

namespace gpuprim::detail {

// Whether Wide is a wider number of the same kind that holds every value of Narrow.
template <class Narrow, class Wide>
constexpr bool widens() {
  if constexpr (std::is_integral_v<Narrow> && std::is_integral_v<Wide>) {
    const bool wider = sizeof(Wide) > sizeof(Narrow) || (std::is_same_v<Narrow, bool> && !std::is_same_v<Wide, bool>);
    return wider && (std::is_signed_v<Wide> || !std::is_signed_v<Narrow>);
  } else if constexpr (is_floating_v<Narrow> && is_floating_v<Wide>) {
    return sizeof(Wide) > sizeof(Narrow);
  } else {
    return false;
  }
}

// An operator as kernels use it: from two T to one, with what is known about it.
template <class T, class Op, bool Commutes>
struct combiner {
  using value_type = T;
  static constexpr bool commutes = Commutes;
  // What the hardware may do in its place. A standard operator for some third type also converts, so it is unknown.
  static constexpr operation kind = std::is_arithmetic_v<T> && std::is_same_v<Op, standard_operator<operation_v<Op>>>
                                        ? operation_v<Op>
                                        : operation::unknown;

  mutable Op op; // a user's call operator need not be const

  __device__ T operator()(const T& a, const T& b) const {
    return detail::convert<T>(op(detail::unboxed(a), detail::unboxed(b)));
  }
};

// Init is the type of init or, without one, of the elements. Output is void when the result is returned.
template <bool OnHost, class Init, class Output, class Op>
struct accumulation {
  using widened = std::conditional_t<widens<Init, Output>(), Output, Init>;
  using plain = std::conditional_t<operation_v<Op> != operation::unknown, accumulator_type_t<widened>, widened>;
  using type = carried_t<OnHost, plain>;

  // plus<uint8_t> would cut a widened sum short again, so a standard operator gives way to one in the accumulator's
  // type. One for some third type stays: its conversion is the user's wish.
  using operand = typename operator_traits<Op>::operand;
  static constexpr bool replaces_operator = operation_v<Op> != operation::unknown &&
                                            (std::is_arithmetic_v<plain> || !std::is_same_v<plain, Init>) &&
                                            (std::is_void_v<operand> || std::is_same_v<operand, Init> ||
                                             std::is_same_v<operand, widened> || std::is_same_v<operand, plain>);

  static auto combiner_for([[maybe_unused]] Op op) {
    if constexpr (replaces_operator) {
      return combiner<type, stand_in_t<Op, plain>, std::is_arithmetic_v<plain>>{};
    } else {
      return combiner<type, Op, false>{op};
    }
  }
};

template <bool OnHost, class Init, class Output, class Op>
struct accumulation<OnHost, Init, Output, marked_commutative<Op>> {
  using unmarked = accumulation<OnHost, Init, Output, Op>;
  using type = typename unmarked::type;

  static auto combiner_for(marked_commutative<Op> marked) {
    auto plain = unmarked::combiner_for(marked.op);
    return combiner<type, decltype(plain.op), true>{plain.op};
  }
};

// Whether converting an Element to the accumulator drops its fraction, its precision or its high bits.
template <class Element, class Accumulator>
__host__ __device__ constexpr bool cuts_short() {
  if constexpr (!is_number_v<Element> || !is_number_v<Accumulator> || std::is_same_v<Accumulator, bool>) {
    return false;
  } else if constexpr (is_floating_v<Element> != is_floating_v<Accumulator>) {
    return is_floating_v<Element>;
  } else {
    return sizeof(Accumulator) < sizeof(Element);
  }
}

template <bool CutsShort>
struct narrowing_warning {};

template <>
struct narrowing_warning<true> {
  [[deprecated("gpuprim: init is narrower than the elements, and each element is converted to its type, as with 0 for "
               "doubles. Write 0.0, or T{} for elements of type T")]]
  __host__ __device__ narrowing_warning() {} // NOLINT(modernize-use-equals-default): an aggregate would not warn
};

// The last, defaulted parameter of each public overload with an init. A default argument is built in the caller's code,
// so the warning shows there even when gpuprim is a system header.
template <class In, class Init, class Output, class Op>
using init_check = narrowing_warning<cuts_short<value_t<In>, typename accumulation<true, Init, Output, Op>::type>()>;

// For a function's result. Only device code may ask for a device lambda's, so the overload cannot give this warning.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class T, class Result>
__host__ __device__ T to_accumulator(const Result& result) {
  [[maybe_unused]] const narrowing_warning<cuts_short<Result, T>()> warning{};
  return detail::convert<T>(result);
}

struct identity {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& value) const {
    return value;
  }
};

// As the function of a source, gives the accumulator T(element, its index).
struct with_index {};

// The input of a reduce or scan: elements, and the function that turns each into an accumulator T.
template <class T, class In, class Unary = identity>
struct source {
  using value_type = T;
  using element_type = value_t<In>;

  In elements;
  mutable Unary unary;

  __device__ T lift(const element_type& element, [[maybe_unused]] index_t index = 0) const {
    if constexpr (std::is_same_v<Unary, with_index>) {
      return T(element, index);
    } else if constexpr (std::is_same_v<Unary, identity>) {
      return detail::convert<T>(element);
    } else {
      unboxed_t<element_type> copy = detail::unboxed(element); // NOLINT(misc-const-correctness): unary may change it
      return detail::to_accumulator<T>(unary(copy));
    }
  }

  __device__ T operator[](index_t index) const { return lift(detail::load(elements, index), index); }

  [[nodiscard]] T on_host(index_t index) const {
    auto element = detail::load(elements, index);
    if constexpr (std::is_same_v<Unary, with_index>) {
      return T(element, index);
    } else {
      return detail::convert<T>(unary(element));
    }
  }
};

template <class T, class In, class Unary = identity>
source<T, In, Unary> source_of(In elements, Unary unary = {}) {
  return {elements, unary};
}

} // namespace gpuprim::detail
