// Reading and writing through any random-access iterator, and seeing through those that only wrap a pointer.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/foreign_names.cuh>

#include <string> // the lightest header that declares the iterator of std::vector
#include <utility>

namespace gpuprim::detail {

template <class Iterator, class = void>
struct iterator_value {
  using type = void;
};
template <class T>
struct iterator_value<T*> {
  using type = std::remove_cv_t<T>;
};
template <class Iterator>
struct iterator_value<Iterator, std::void_t<typename Iterator::value_type>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

// void for an output iterator that names no value type.
template <class Iterator>
using value_t = typename iterator_value<Iterator>::type;

// False for the value type of an output that stores nothing, such as a discard iterator.
template <class T>
inline constexpr bool is_storable_v = !std::is_void_v<T> && !std::is_empty_v<T>;

// Whether the iterator is only a wrapper for the pointer that its base() gives.
template <class Iterator>
inline constexpr bool wraps_pointer_v = false;

template <template <class> class Wrapper, class Pointer>
inline constexpr bool wraps_pointer_v<Wrapper<Pointer>> =
    name_of_template<Wrapper>().is("thrust::detail", "normal_iterator") ||
    name_of_template<Wrapper>().is_standard("__wrap_iter");

#ifdef __GLIBCXX__
template <class Pointer, class Container>
inline constexpr bool wraps_pointer_v<__gnu_cxx::__normal_iterator<Pointer, Container>> = true;
#endif

template <class Iterator>
inline constexpr bool is_thrust_pointer_v =
    template_of<Iterator>::is("thrust", "device_ptr") || template_of<Iterator>::is("thrust", "pointer");

// A raw pointer if the iterator is contiguous, otherwise the iterator itself.
template <class Iterator>
auto as_output(Iterator iterator) {
  if constexpr (wraps_pointer_v<Iterator>) {
    return detail::as_output(iterator.base());
  } else if constexpr (is_thrust_pointer_v<Iterator>) {
    return iterator.get();
  } else {
    return iterator;
  }
}

// The same, but a pointer becomes a pointer to const, so that T* and const T* share their kernels.
template <class Iterator>
auto as_input(Iterator iterator) {
  auto unwrapped = detail::as_output(iterator);
  if constexpr (std::is_pointer_v<decltype(unwrapped)>) {
    return static_cast<const std::remove_pointer_t<decltype(unwrapped)>*>(unwrapped);
  } else {
    return unwrapped;
  }
}

template <class Iterator>
using input_t = decltype(detail::as_input(std::declval<Iterator>()));

// Gives the element as a value, so that operators never meet an iterator's proxy references.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class In>
__host__ __device__ value_t<In> load(In in, index_t index) {
  return *(in + index);
}

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class Out, class T>
__host__ __device__ void store(Out out, index_t index, const T& value) {
  constexpr bool between_numbers = std::is_pointer_v<Out> && is_number_v<value_t<Out>> && is_number_v<T>;
  if constexpr (is_boxed_v<T> && !std::is_same_v<value_t<Out>, T>) {
    detail::store(out, index, detail::unboxed(value));
  } else if constexpr (std::is_assignable_v<decltype(*out), const T&> && !between_numbers) {
    *(out + index) = value;
  } else {
    *(out + index) = detail::convert<value_t<Out>>(value);
  }
}

// Wraps a fancy iterator so that it reads and writes boxed values.
template <class Iterator>
struct boxing_iterator {
  using value_type = boxed<value_t<Iterator>>;

  struct reference {
    Iterator place;

    GPUPRIM_CALLS_HOST_OR_DEVICE
    __host__ __device__ operator value_type() const { return detail::convert<value_type>(detail::load(place, 0)); }

    GPUPRIM_CALLS_HOST_OR_DEVICE
    __host__ __device__ void operator=(const value_type& value) const { // NOLINT(misc-unconventional-assign-operator)
      detail::store(place, 0, value);
    }
  };

  Iterator inner;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ boxing_iterator operator+(index_t offset) const { return {inner + offset}; }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ reference operator*() const { return {inner}; }
};

// The same range, with its values as a strategy carries them.
template <bool OnHost, class Iterator>
auto carried(Iterator iterator) {
  using value = value_t<Iterator>;
  if constexpr (std::is_void_v<value> || std::is_same_v<carried_t<OnHost, value>, value>) {
    return iterator;
  } else if constexpr (std::is_same_v<Iterator, value*>) {
    return reinterpret_cast<boxed<value>*>(iterator);
  } else if constexpr (std::is_same_v<Iterator, const value*>) {
    return reinterpret_cast<const boxed<value>*>(iterator);
  } else {
    return boxing_iterator<Iterator>{iterator};
  }
}

// What a strategy gets for the user's input.
template <bool OnHost, class Iterator>
auto carried_input(Iterator iterator) {
  return detail::carried<OnHost>(detail::as_input(iterator));
}

template <bool OnHost, class Iterator>
using carried_input_t = decltype(detail::carried_input<OnHost>(std::declval<Iterator>()));

} // namespace gpuprim::detail
