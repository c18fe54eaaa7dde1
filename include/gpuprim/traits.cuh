// The names that appear in the signatures of the algorithms: their defaults, and types that follow from their
// arguments.
#pragma once

#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/convert.cuh>

#include <type_traits>
#include <utility>

namespace gpuprim {
namespace detail {

template <class T>
struct non_deduced {
  using type = T;
};

} // namespace detail

/// The type of an iterator's elements, or void for an output iterator that names none.
template <class Iterator>
using value_type_t = detail::value_t<Iterator>;

/// The type of `last - first`.
template <class Iterator>
using difference_type_t = decltype(std::declval<Iterator>() - std::declval<Iterator>());

/// T itself, for a parameter that is converted to T rather than deciding what T is.
template <class T>
using non_deduced_t = typename detail::non_deduced<T>::type;

/// Whether T is an mdspan, from any library.
template <class T, class = void>
inline constexpr bool is_mdspan_v = false;
template <class T>
inline constexpr bool is_mdspan_v<T, std::void_t<typename T::mapping_type>> = true;

/// a + b, on the host and the device. Narrow floats are added as floats, and signed integers wrap.
using default_plus = detail::plus;

/// a - b, in the same way.
using default_minus = detail::minus;

/// a == b, on the host and the device.
using default_equal = detail::equal_to;

/// a < b, on the host and the device.
using default_less = detail::less;

/// The element itself, taken as true or false.
using default_predicate = detail::is_true;

/// Zero for a number, or for a type that can be made from an int; otherwise T{}.
template <class T>
T default_init() {
  return detail::zero<T>();
}

/// One, as a T.
template <class T>
T default_step() {
  return detail::convert<T>(1);
}

} // namespace gpuprim
