// Searching: for the first element that matches, and for places in a sorted range.
//
//   auto bad = gpuprim::find_if(v.begin(), v.end(), is_negative{});
//   gpuprim::lower_bound(gpuprim::tuned.on(stream), table, table + n, values, values + m, places);
//
// - The calls that return an answer wait. The find family stops soon after its first match (search/find.cuh).
// - The binary searches use the order of the sorts, in which NaN is greater than every number.
// - Without a policy, a call runs under `tuned`.
//
// The named policies search with their own transform (search/sorted_table.cuh), and `tuned` has a kernel
// (search/tuned.cuh).
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/search/dispatch.cuh>
#include <gpuprim/search/find.cuh>
#include <gpuprim/search/sorted_table.cuh>
#include <gpuprim/search/tuned.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Returns the first element that equals `value`, or `last`.
template <class Policy, class In, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In find(const Policy& policy, In first, last_t<In> last, const T& value) {
  GPUPRIM_NVTX_RANGE();
  return first + detail::first_match(policy, detail::checked_range<Policy>(first, last), detail::equals(value), first);
}

/// Returns the first element that the predicate accepts, or `last`.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In find_if(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return first + detail::first_match(policy, detail::checked_range<Policy>(first, last), predicate, first);
}

/// Returns the first element that the predicate rejects, or `last`.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In find_if_not(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return first + detail::first_match(policy, detail::checked_range<Policy>(first, last),
                                     detail::negated<Policy>(predicate), first);
}

/// Returns whether the predicate accepts any element.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool any_of(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::first_match(policy, detail::checked_range<Policy>(first, last), predicate, first) < last.last - first;
}

/// Returns whether it accepts every element.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool all_of(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::first_match(policy, detail::checked_range<Policy>(first, last), detail::negated<Policy>(predicate),
                             first) == last.last - first;
}

/// Returns whether it accepts no element.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool none_of(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::first_match(policy, detail::checked_range<Policy>(first, last), predicate, first) == last.last - first;
}

/// Returns the first two elements at one index that are not equal, or else the ends.
template <class Policy, class In1, class In2, class Equal = default_equal,
          GPUPRIM_REQUIRES((is_policy_v<Policy> && !std::is_same_v<Equal, In2>))>
::cuda::std::pair<In1, In2> mismatch(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, Equal same = {}) {
  GPUPRIM_NVTX_RANGE();
  const std::int64_t index = detail::first_match(policy, detail::checked_range<Policy>(first1, last1),
                                                 detail::negated<Policy>(same), first1, first2);
  return {first1 + index, first2 + index};
}

/// The same, as far as the shorter range goes.
template <class Policy, class In1, class In2, class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<In1, In2> mismatch(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, In2 last2,
                                     Equal same = {}) {
  GPUPRIM_NVTX_RANGE();
  const std::int64_t shorter = detail::min_of(detail::checked_range<Policy>(first1, last1).most(),
                                              detail::checked_range<Policy, In2>(first2, last2).most());
  return gpuprim::mismatch(policy, first1, {first1 + shorter, last1.count}, first2, same);
}

/// Returns whether x[i] equals y[i] for every i.
template <class Policy, class In1, class In2, class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool equal(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, Equal same = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::first_match(policy, detail::checked_range<Policy>(first1, last1), detail::negated<Policy>(same),
                             first1, first2) == last1.last - first1;
}

/// Returns the first element of a sorted range that is not less than `value`, or its end.
template <class Policy, class In, class T, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In lower_bound(const Policy& policy, In first, last_t<In> last, const T& value, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return first + detail::search_for_one<detail::sought::lower>(policy, first, last, value, less);
}

/// Returns the first element of a sorted range that is greater than `value`, or its end.
template <class Policy, class In, class T, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In upper_bound(const Policy& policy, In first, last_t<In> last, const T& value, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return first + detail::search_for_one<detail::sought::upper>(policy, first, last, value, less);
}

/// Returns both bounds, between which the elements equal `value`.
template <class Policy, class In, class T, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<In, In> equal_range(const Policy& policy, In first, last_t<In> last, const T& value, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return {gpuprim::lower_bound(policy, first, last, value, less),
          gpuprim::upper_bound(policy, first, last, value, less)};
}

/// Returns whether a sorted range has an element that equals `value`.
template <class Policy, class In, class T, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool binary_search(const Policy& policy, In first, last_t<In> last, const T& value, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::search_for_one<detail::sought::presence>(policy, first, last, value, less) != 0;
}

/// out[i] = the index of the lower bound of values[i]. On a stream it does not wait.
template <class Policy, class In, class Values, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out lower_bound(const Policy& policy, In first, last_t<In> last, Values values_first, last_t<Values> values_last,
                Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::search_for_many<detail::sought::lower>(policy, first, last, values_first, values_last, out, less);
}

/// out[i] = the index of the upper bound of values[i].
template <class Policy, class In, class Values, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out upper_bound(const Policy& policy, In first, last_t<In> last, Values values_first, last_t<Values> values_last,
                Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::search_for_many<detail::sought::upper>(policy, first, last, values_first, values_last, out, less);
}

/// out[i] = whether the range has an element that equals values[i].
template <class Policy, class In, class Values, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out binary_search(const Policy& policy, In first, last_t<In> last, Values values_first, last_t<Values> values_last,
                  Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::search_for_many<detail::sought::presence>(policy, first, last, values_first, values_last, out, less);
}

GPUPRIM_DEFAULTS_TO_TUNED(find)
GPUPRIM_DEFAULTS_TO_TUNED(find_if)
GPUPRIM_DEFAULTS_TO_TUNED(find_if_not)
GPUPRIM_DEFAULTS_TO_TUNED(any_of)
GPUPRIM_DEFAULTS_TO_TUNED(all_of)
GPUPRIM_DEFAULTS_TO_TUNED(none_of)
GPUPRIM_DEFAULTS_TO_TUNED(mismatch)
GPUPRIM_DEFAULTS_TO_TUNED(equal)
GPUPRIM_DEFAULTS_TO_TUNED(lower_bound)
GPUPRIM_DEFAULTS_TO_TUNED(upper_bound)
GPUPRIM_DEFAULTS_TO_TUNED(equal_range)
GPUPRIM_DEFAULTS_TO_TUNED(binary_search)

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
