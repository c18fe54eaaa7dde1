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
// Each policy has a file in reduce/, which shows its strategy:
//
//   naive.cuh           one global atomic for each element
//   shared_memory.cuh   a tree in shared memory, and one atomic for each block
//   warp_shuffle.cuh    shuffles between registers, and one atomic for each warp
//   tuned.cuh           one launch, in a fixed order
//   host.cuh            one loop on the CPU
//
// Every function here checks its arguments, and then calls the run_reduce of that file. That gets the `call`, which
// holds the stream and hands out scratch memory; the `input`, whose input[i] is element i converted to T; and `op`,
// whose `kind` says whether it is a standard operator such as plus. Indices have the type index_t, a 64-bit integer.
// The `size` may lie in device memory (up_to.cuh), so the host plans for size.most(), and a kernel reads size.now().
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/device/extremes.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/reduce/derived.cuh>
#include <gpuprim/reduce/dispatch.cuh>
#include <gpuprim/reduce/host.cuh>
#include <gpuprim/reduce/naive.cuh>
#include <gpuprim/reduce/shared_memory.cuh>
#include <gpuprim/reduce/tuned.cuh>
#include <gpuprim/reduce/warp_shuffle.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// a * b. Numbers are multiplied in a type that also holds T, so that a wide `init` widens the products too.
template <class T>
using default_product = detail::product_in<accumulator_type_t<T>>;

/// Returns init op x[0] op ... op x[n - 1].
template <class Policy, class In, class T, class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
T reduce(const Policy& policy, In first, last_t<In> last, T init, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::reduce_to_value(policy, first, last, detail::identity{}, init, op);
}

/// Returns the sum of the elements, in their own type, or in float if they are narrow floats.
template <class Policy, class In, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
accumulator_type_t<value_type_t<In>> reduce(const Policy& policy, In first, last_t<In> last) {
  return gpuprim::reduce(policy, first, last, default_init<accumulator_type_t<value_type_t<In>>>());
}

/// Writes init op x[0] op ... op x[n - 1] to *out. On a stream it does not wait.
template <class Policy, class In, class Out, class T, class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void reduce_into(const Policy& policy, In first, last_t<In> last, Out out, T init, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::reduce_to_memory(policy, first, last, out, detail::identity{}, init, op);
}

/// Writes the sum of the elements to *out. On a stream it does not wait.
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void reduce_into(const Policy& policy, In first, last_t<In> last, Out out) {
  gpuprim::reduce_into(policy, first, last, out, default_init<value_type_t<In>>());
}

/// Returns init op unary(x[0]) op ... op unary(x[n - 1]).
template <class Policy, class In, class Unary, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
T transform_reduce(const Policy& policy, In first, last_t<In> last, Unary unary, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::reduce_to_value(policy, first, last, unary, init, op);
}

/// Writes init op unary(x[0]) op ... op unary(x[n - 1]) to *out. On a stream it does not wait.
template <class Policy, class In, class Out, class Unary, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void transform_reduce_into(const Policy& policy, In first, last_t<In> last, Out out, Unary unary, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  detail::reduce_to_memory(policy, first, last, out, unary, init, op);
}

/// Returns init op product(x[0], y[0]) op ... op product(x[n - 1], y[n - 1]).
template <class Policy, class In1, class In2, class T, class Op = default_plus, class Product = default_product<T>,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
T inner_product(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, T init, Op op = {},
                Product product = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_inner_product(policy, first1, last1, first2, init, op, product);
}

/// Returns the number of elements that the predicate accepts.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
difference_type_t<In> count_if(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::count_matches(policy, first, last, predicate);
}

/// Returns the number of elements that equal `value`.
template <class Policy, class In, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
difference_type_t<In> count(const Policy& policy, In first, last_t<In> last, const T& value) {
  GPUPRIM_NVTX_RANGE();
  return detail::count_matches(policy, first, last, detail::equals(value));
}

/// Returns the first of the smallest elements, or `last` if there is none. `less` must be a strict weak order.
/// Without one, the first NaN is both the smallest and the largest, as in NumPy.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In min_element(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  if (first == last.last) {
    return last.last;
  }
  return detail::place_of_found(
      first, last, detail::find_extremes<detail::located, detail::first_smallest>(policy, first, last, less));
}

/// Returns the first of the largest elements, or `last` if there is none.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In max_element(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  if (first == last.last) {
    return last.last;
  }
  return detail::place_of_found(
      first, last, detail::find_extremes<detail::located, detail::first_largest>(policy, first, last, less));
}

/// Returns min_element and max_element, from one pass. So the second is the first of the largest, as in Thrust, and not
/// the last, as in std.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<In, In> minmax_element(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  if (first == last.last) {
    return {last.last, last.last};
  }
  const auto found = detail::find_extremes<detail::located_extremes, detail::first_extremes>(policy, first, last, less);
  return {detail::place_of_found(first, last, found.smallest), detail::place_of_found(first, last, found.largest)};
}

/// As reduce(tuned, first, last, init, op).
template <class In, class T, class Op = default_plus>
T reduce(In first, last_t<In> last, T init, Op op = {}) {
  return gpuprim::reduce(tuned, first, last, init, op);
}

/// As reduce(tuned, first, last).
template <class In>
accumulator_type_t<value_type_t<In>> reduce(In first, last_t<In> last) {
  return gpuprim::reduce(tuned, first, last);
}

/// As reduce_into(tuned, first, last, out, init, op).
template <class In, class Out, class T, class Op = default_plus>
void reduce_into(In first, last_t<In> last, Out out, T init, Op op = {}) {
  gpuprim::reduce_into(tuned, first, last, out, init, op);
}

/// As reduce_into(tuned, first, last, out).
template <class In, class Out>
void reduce_into(In first, last_t<In> last, Out out) {
  gpuprim::reduce_into(tuned, first, last, out);
}

/// As transform_reduce(tuned, first, last, unary, init, op).
template <class In, class Unary, class T, class Op>
T transform_reduce(In first, last_t<In> last, Unary unary, T init, Op op) {
  return gpuprim::transform_reduce(tuned, first, last, unary, init, op);
}

/// As transform_reduce_into(tuned, first, last, out, unary, init, op).
template <class In, class Out, class Unary, class T, class Op>
void transform_reduce_into(In first, last_t<In> last, Out out, Unary unary, T init, Op op) {
  gpuprim::transform_reduce_into(tuned, first, last, out, unary, init, op);
}

/// As inner_product(tuned, first1, last1, first2, init, op, product).
template <class In1, class In2, class T, class Op = default_plus, class Product = default_product<T>>
T inner_product(In1 first1, last_t<In1> last1, In2 first2, T init, Op op = {}, Product product = {}) {
  return gpuprim::inner_product(tuned, first1, last1, first2, init, op, product);
}

/// As count_if(tuned, first, last, predicate).
template <class In, class Predicate>
difference_type_t<In> count_if(In first, last_t<In> last, Predicate predicate) {
  return gpuprim::count_if(tuned, first, last, predicate);
}

/// As count(tuned, first, last, value).
template <class In, class T>
difference_type_t<In> count(In first, last_t<In> last, const T& value) {
  return gpuprim::count(tuned, first, last, value);
}

/// As min_element(tuned, first, last, less).
template <class In, class Less = default_less>
In min_element(In first, last_t<In> last, Less less = {}) {
  return gpuprim::min_element(tuned, first, last, less);
}

/// As max_element(tuned, first, last, less).
template <class In, class Less = default_less>
In max_element(In first, last_t<In> last, Less less = {}) {
  return gpuprim::max_element(tuned, first, last, less);
}

/// As minmax_element(tuned, first, last, less).
template <class In, class Less = default_less>
::cuda::std::pair<In, In> minmax_element(In first, last_t<In> last, Less less = {}) {
  return gpuprim::minmax_element(tuned, first, last, less);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
