// The input of a reduce or scan, as a strategy gets it.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

// Stands in for the function of a source whose totals are made as T(element, its index). Such a total has
// move_by(offset), which changes its indices, and T::earlier(a, b), which settles a tie.
struct with_index {};

// source[i] is element i, passed through `unary` and converted to the accumulator T. A kernel may also load the
// elements itself, several at once, and then call to_total on each.
template <class T, class In, class Unary = identity>
struct source {
  using value_type = T;
  using element_type = value_t<In>;
  static constexpr bool has_indices = std::is_same_v<Unary, with_index>;

  In elements;
  mutable Unary unary;

  __device__ T to_total(const element_type& element, [[maybe_unused]] index_t index = 0) const {
    if constexpr (has_indices) {
      return T(element, index);
    } else if constexpr (std::is_same_v<Unary, identity>) {
      return detail::convert<T>(element);
    } else {
      unboxed_t<element_type> copy = detail::unboxed(element); // NOLINT(misc-const-correctness): unary may change it
      return detail::to_accumulator<T>(unary(copy));
    }
  }

  __device__ T operator[](index_t index) const { return to_total(detail::load(elements, index), index); }

  [[nodiscard]] T on_host(index_t index) const {
    auto element = detail::load(elements, index);
    if constexpr (has_indices) {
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

template <class T, class In, class Function>
struct transformed_element {
  In in;
  Function function;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(index_t index) const { return detail::to_accumulator<T>(function.at(index, in)); }
};

// An iterator over unary(x[i]), converted to T. If there is no function, it is over x[i].
template <bool OnHost, class T, class In, class Unary>
auto transformed(In in, [[maybe_unused]] Unary unary) {
  if constexpr (std::is_same_v<Unary, identity>) {
    return detail::carried_input<OnHost>(in);
  } else {
    return detail::computed_by<summand_t<T>>(
        transformed_element<summand_t<T>, input_t<In>, user_function<OnHost, Unary>>{detail::as_input(in), {unary}});
  }
}

} // namespace gpuprim::detail
