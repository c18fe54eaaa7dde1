// The operators and inputs that make reduce count, search for extremes, and take inner products.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/extremes.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/reduce/dispatch.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The range has room for an element, but its count may be zero. The index is then negative.
template <template <class> class Found, template <class> class Op, class Policy, class In, class Less>
auto find_extremes(const Policy& policy, In first, const range_end<In>& last, Less less) {
  constexpr bool on_host = is_host_policy_v<Policy>;
  if constexpr (!std::is_trivially_copyable_v<carried_t<on_host, value_t<In>>>) { // the next line reads one
    detail::require_host_can_reach(detail::region_of("first", first, detail::checked_size(first, last.last)));
  }
  const auto init = detail::nothing_found<Found, on_host>(first);
  if constexpr (can_call<Policy, Less>()) {
    return detail::reduce_to_value(policy, first, last, with_index{}, init, Op<callable<on_host, bool, Less>>{{less}});
  } else {
    return init;
  }
}

template <class In, class T>
In place_of_found(In first, const range_end<In>& end, const located<T>& found) {
  return found.index < 0 ? end.last : first + found.index;
}

template <class Policy, class In, class Predicate>
difference_type_t<In> count_matches(const Policy& policy, In first, const range_end<In>& last, Predicate predicate) {
  if constexpr (can_call<Policy, Predicate>()) {
    const callable<is_host_policy_v<Policy>, bool, Predicate> matches{predicate};
    if constexpr (is_zip_v<In>) {
      const auto flags = detail::computed_by<bool>(transformed_element<bool, In, decltype(matches)>{first, matches});
      return static_cast<difference_type_t<In>>(detail::reduce_to_value(
          policy, flags, {flags + detail::checked_size(first, last.last), last.count}, identity{}, index_t{0}, plus{}));
    } else {
      return static_cast<difference_type_t<In>>(
          detail::reduce_to_value(policy, first, last, matches, index_t{0}, plus{}));
    }
  } else {
    return 0;
  }
}

// The default product, in the accumulator's type where the elements are numbers, so that a wide init widens it too.
template <class T>
struct product_in {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ T operator()(const A& a, const B& b) const {
    if constexpr (is_number_v<A> && is_number_v<B> && is_number_v<T>) {
      using common = std::common_type_t<promoted_t<A>, promoted_t<B>, promoted_t<T>>;
      return detail::convert<T>(
          standard_operator<operation::multiplies>{}(detail::convert<common>(a), detail::convert<common>(b)));
    } else {
      return detail::convert<T>(a * b);
    }
  }
};

template <class In1, class In2, class T, class Product>
struct product_at {
  In1 first;
  In2 second;
  Product product;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(index_t i) const { return product.at(i, first, second); }
};

template <class Policy, class In1, class In2, class Init, class Op, class Product>
Init dispatch_inner_product(const Policy& policy, In1 first1, const range_end<In1>& last1, In2 first2, const Init& init,
                            Op op, Product product) {
  using rules = accumulation<is_host_policy_v<Policy>, Init, void, Op>;
  using accumulator = typename rules::type;
  const device_size size = detail::checked_range<Policy>(first1, last1);
  auto total = detail::convert<accumulator>(init);
  if constexpr (std::is_same_v<Product, product_in<accumulator_type_t<Init>>>) { // another may well be narrower
    detail::warn_if_cut_short<value_t<In1>, accumulator_type_t<Init>>();
  }
  if constexpr (can_call<Policy, Op, Product>()) {
    if (size.most() > 0) {
      using at =
          product_at<input_t<In1>, input_t<In2>, accumulator, callable<is_host_policy_v<Policy>, accumulator, Product>>;
      const auto products =
          detail::computed_by<accumulator>(at{detail::as_input(first1), detail::as_input(first2), {product}});
      detail::execute_for_value(policy,
                                {detail::region_of("first1", first1, size), detail::region_of("first2", first2, size)},
                                total, [&](auto strategy, auto& call, accumulator* cell) {
                                  detail::run_reduce(strategy, call, detail::source_of<accumulator>(products), size,
                                                     cell, total, rules::combiner_for(op));
                                });
    }
  }
  return detail::convert<Init>(total);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
