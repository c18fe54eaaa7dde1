// Reduce: init op x[0] op x[1] op ... op x[n - 1].
//
//   float sum = gpuprim::reduce(v.begin(), v.end());
//   float top = gpuprim::reduce(gpuprim::warp_shuffle, v.begin(), v.end(), -INFINITY, gpuprim::maximum{});
//   gpuprim::reduce_into(gpuprim::tuned.on(stream), in, in + n, device_sum);
//
// - `op` defaults to +, and `init` to zero. `op` must be associative; the order of its operands is kept.
// - Elements are converted to the type of `init`, or are summed in their own type without one. A wider `out` of the
//   same kind widens the sum, and narrow floats, such as __half, are summed in float.
// - `op` sees only elements, `init` (once) and its own results. An empty range gives `init`.
// - Under `tuned`, the default policy, the same values give the same bits on every run.
// - The plain forms wait and return the result. The _into forms write it to `out`, which must not overlap the input.
//
// The last parameter, `checked`, only carries the warning for an `init` that is narrower than the elements.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/reduce/derived.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class T, class Op = detail::plus, detail::if_policy<Policy> = 0>
T reduce(const Policy& policy, In first, In last, T init, Op op = {},
         detail::init_check<In, T, void, Op> /*checked*/ = {}) {
  return detail::reduce_to_value(policy, first, last, detail::identity{}, init, op);
}

template <class Policy, class In, detail::if_policy<Policy> = 0>
accumulator_type_t<detail::value_t<In>> reduce(const Policy& policy, In first, In last) {
  return gpuprim::reduce(policy, first, last, detail::zero<accumulator_type_t<detail::value_t<In>>>());
}

template <class Policy, class In, class Out, class T, class Op = detail::plus, detail::if_policy<Policy> = 0>
void reduce_into(const Policy& policy, In first, In last, Out out, T init, Op op = {},
                 detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  detail::reduce_to_memory(policy, first, last, out, detail::identity{}, init, op);
}

template <class Policy, class In, class Out, detail::if_policy<Policy> = 0>
void reduce_into(const Policy& policy, In first, In last, Out out) {
  gpuprim::reduce_into(policy, first, last, out, detail::zero<detail::value_t<In>>());
}

/// Reduces unary(x[i]) in place of x[i].
template <class Policy, class In, class Unary, class T, class Op, detail::if_policy<Policy> = 0>
T transform_reduce(const Policy& policy, In first, In last, Unary unary, T init, Op op) {
  return detail::reduce_to_value(policy, first, last, unary, init, op);
}

template <class Policy, class In, class Out, class Unary, class T, class Op, detail::if_policy<Policy> = 0>
void transform_reduce_into(const Policy& policy, In first, In last, Out out, Unary unary, T init, Op op) {
  detail::reduce_to_memory(policy, first, last, out, unary, init, op);
}

/// init op product(x[0], y[0]) op ... By default the sum of products, each taken in a type that also holds `init`.
template <class Policy, class In1, class In2, class T, class Op = detail::plus,
          class Product = detail::product_in<accumulator_type_t<T>>, detail::if_policy<Policy> = 0>
T inner_product(const Policy& policy, In1 first1, In1 last1, In2 first2, T init, Op op = {}, Product product = {},
                detail::product_check<In1, T, Product> /*checked*/ = {}) {
  return detail::inner_product(policy, first1, last1, first2, init, op, product);
}

template <class Policy, class In, class Predicate, detail::if_policy<Policy> = 0>
detail::difference_t<In> count_if(const Policy& policy, In first, In last, Predicate predicate) {
  return detail::count_matches(policy, first, last, predicate);
}

template <class Policy, class In, class T, detail::if_policy<Policy> = 0>
detail::difference_t<In> count(const Policy& policy, In first, In last, const T& value) {
  return detail::count_matches(policy, first, last, detail::equals_value<T>{value});
}

/// The first of the smallest elements, or `last` if there is none. `less` must be a strict weak order.
/// Without one, the first NaN is both the smallest and the largest, as in NumPy.
template <class Policy, class In, class Less = detail::less, detail::if_policy<Policy> = 0>
In min_element(const Policy& policy, In first, In last, Less less = {}) {
  return first == last
             ? first
             : first + detail::find_extremes<detail::located, detail::first_smallest>(policy, first, last, less).index;
}

/// The first of the largest elements.
template <class Policy, class In, class Less = detail::less, detail::if_policy<Policy> = 0>
In max_element(const Policy& policy, In first, In last, Less less = {}) {
  return first == last
             ? first
             : first + detail::find_extremes<detail::located, detail::first_largest>(policy, first, last, less).index;
}

/// Both in one pass. The second is the first of the largest, as in Thrust, and not the last, as in std.
template <class Policy, class In, class Less = detail::less, detail::if_policy<Policy> = 0>
::cuda::std::pair<In, In> minmax_element(const Policy& policy, In first, In last, Less less = {}) {
  if (first == last) {
    return {first, first};
  }
  const auto found = detail::find_extremes<detail::located_extremes, detail::first_extremes>(policy, first, last, less);
  return {first + found.smallest.index, first + found.largest.index};
}

// The same without a policy, under `tuned`.

template <class In, class T, class Op = detail::plus>
T reduce(In first, In last, T init, Op op = {}, detail::init_check<In, T, void, Op> checked = {}) {
  return gpuprim::reduce(tuned, first, last, init, op, checked);
}

template <class In>
accumulator_type_t<detail::value_t<In>> reduce(In first, In last) {
  return gpuprim::reduce(tuned, first, last);
}

template <class In, class Out, class T, class Op = detail::plus>
void reduce_into(In first, In last, Out out, T init, Op op = {},
                 detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  gpuprim::reduce_into(tuned, first, last, out, init, op, checked);
}

template <class In, class Out>
void reduce_into(In first, In last, Out out) {
  gpuprim::reduce_into(tuned, first, last, out);
}

template <class In, class Unary, class T, class Op>
T transform_reduce(In first, In last, Unary unary, T init, Op op) {
  return gpuprim::transform_reduce(tuned, first, last, unary, init, op);
}

template <class In, class Out, class Unary, class T, class Op>
void transform_reduce_into(In first, In last, Out out, Unary unary, T init, Op op) {
  gpuprim::transform_reduce_into(tuned, first, last, out, unary, init, op);
}

template <class In1, class In2, class T, class Op = detail::plus,
          class Product = detail::product_in<accumulator_type_t<T>>>
T inner_product(In1 first1, In1 last1, In2 first2, T init, Op op = {}, Product product = {},
                detail::product_check<In1, T, Product> checked = {}) {
  return gpuprim::inner_product(tuned, first1, last1, first2, init, op, product, checked);
}

template <class In, class Predicate>
detail::difference_t<In> count_if(In first, In last, Predicate predicate) {
  return gpuprim::count_if(tuned, first, last, predicate);
}

template <class In, class T>
detail::difference_t<In> count(In first, In last, const T& value) {
  return gpuprim::count(tuned, first, last, value);
}

template <class In, class Less = detail::less>
In min_element(In first, In last, Less less = {}) {
  return gpuprim::min_element(tuned, first, last, less);
}

template <class In, class Less = detail::less>
In max_element(In first, In last, Less less = {}) {
  return gpuprim::max_element(tuned, first, last, less);
}

template <class In, class Less = detail::less>
::cuda::std::pair<In, In> minmax_element(In first, In last, Less less = {}) {
  return gpuprim::minmax_element(tuned, first, last, less);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
