// The compiler warning for an init that is narrower than the elements, such as 0 for a sum of doubles.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>

// Compilers say nothing about system headers, which an installed gpuprim usually is. This line marker makes the rest of
// the file an ordinary header again, so that the warning shows.
// clang-format off
# 12 __FILE__
// clang-format on

namespace gpuprim::detail {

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

template <class Element, class Accumulator>
__host__ __device__ void warn_if_cut_short() {
  [[maybe_unused]] const narrowing_warning<cuts_short<Element, Accumulator>()> warning{};
}

// Output is as for `accumulation`. If the elements pass through a function first, to_accumulator warns instead.
template <class In, class Init, class Output, class Op, class Unary = identity>
void warn_if_init_is_narrow() {
  if constexpr (std::is_same_v<Unary, identity>) {
    detail::warn_if_cut_short<value_t<In>, typename accumulation<true, Init, Output, Op>::type>();
  }
}

// Converts what a user's function gave. Only device code knows a device lambda's result type, so the warning is here.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class T, class Result>
__host__ __device__ T to_accumulator(const Result& result) {
  detail::warn_if_cut_short<Result, summand_t<T>>();
  return detail::convert<T>(result);
}

} // namespace gpuprim::detail
