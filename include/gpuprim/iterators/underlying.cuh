// The array that an iterator reads in order, so that it can be prefetched.
#pragma once

#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/foreign_names.cuh>

namespace gpuprim::detail {

template <class In>
inline constexpr bool is_thrust_transform_v = template_of<In>::is("thrust", "transform_iterator");

// The size of the elements that an iterator reads, as far as that is known.
template <class In>
constexpr std::size_t stored_bytes() {
  if constexpr (is_thrust_transform_v<In>) {
    return detail::stored_bytes<std::decay_t<decltype(std::declval<const In&>().base())>>();
  } else {
    return sizeof(value_t<In>);
  }
}

// Whether each element grows into a larger T. Its fields then often start as constants, such as a count of one.
template <class T, class In>
inline constexpr bool grows_into_v = std::is_class_v<T> && sizeof(T) > detail::stored_bytes<In>();

// Calls visit(pointer), if one is known. A Thrust transform iterator is not seen through if it narrows, since it may
// then read just a part of its elements.
template <class In, class Visit>
__device__ void with_underlying([[maybe_unused]] const In& in, [[maybe_unused]] Visit visit) {
  if constexpr (std::is_pointer_v<In>) {
    visit(in);
  } else if constexpr (is_thrust_pointer_v<In>) {
    visit(in.get());
  } else if constexpr (wraps_pointer_v<In>) {
    detail::with_underlying(in.base(), visit);
  } else if constexpr (is_thrust_transform_v<In>) {
    if constexpr (sizeof(value_t<std::decay_t<decltype(in.base())>>) <= sizeof(value_t<In>)) {
      detail::with_underlying(in.base(), visit);
    }
  }
}

} // namespace gpuprim::detail
