// Merging two sorted ranges, and the set operations on them.
//
//   gpuprim::merge(a.begin(), a.end(), b.begin(), b.end(), both.begin());
//   auto end = gpuprim::set_intersection(a.begin(), a.end(), b.begin(), b.end(), common.begin());
//
// - The order is that of the sorts. If a range is not sorted, the result is unspecified, but no access is out of
// bounds.
// - A key may be repeated. Below, the first range has m copies of it, and the second n.
// - The set operations wait, and an output needs room only for what it gets. No output may overlap an input.
// - Without a policy, a call runs under `tuned`.
//
// A merge is one pass of the merge sort (merge/merging.cuh). The set operations use the policy's own scan
// (merge/sets_by_scan.cuh), and `tuned` has a single pass (merge/tuned_sets.cuh).
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/merge/dispatch.cuh>
#include <gpuprim/merge/set_walk.cuh>
#include <gpuprim/merge/tuned_sets.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Writes all elements in order: the m copies of a key, and then the n.
template <class Policy, class In1, class In2, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out merge(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, last_t<In2> last2, Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::two_ranges(policy, first1, last1, first2, last2, out, less).merge();
}

/// The same, and each value goes with its key. Returns the ends of both outputs.
template <class Policy, class In1, class In2, class Values1, class Values2, class KeysOut, class ValuesOut,
          class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut>
merge_by_key(const Policy& policy, In1 keys_first1, last_t<In1> keys_last1, In2 keys_first2, last_t<In2> keys_last2,
             Values1 values1, Values2 values2, KeysOut keys_out, ValuesOut values_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const auto values = detail::ranges_of(values1, values2, values_out);
  return detail::two_ranges(policy, keys_first1, keys_last1, keys_first2, keys_last2, keys_out, less, values).merge();
}

/// Writes the m copies of each key, and then the last n - m of the second range's.
template <class Policy, class In1, class In2, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out set_union(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, last_t<In2> last2, Out out,
              Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::two_ranges(policy, first1, last1, first2, last2, out, less).apply(detail::union_rule);
}

/// The same, and each value goes with its key. Returns the ends of both outputs.
template <class Policy, class In1, class In2, class Values1, class Values2, class KeysOut, class ValuesOut,
          class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut>
set_union_by_key(const Policy& policy, In1 keys_first1, last_t<In1> keys_last1, In2 keys_first2, last_t<In2> keys_last2,
                 Values1 values1, Values2 values2, KeysOut keys_out, ValuesOut values_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const auto values = detail::ranges_of(values1, values2, values_out);
  return detail::two_ranges(policy, keys_first1, keys_last1, keys_first2, keys_last2, keys_out, less, values)
      .apply(detail::union_rule);
}

/// Writes the first min(m, n) of the m copies of each key.
template <class Policy, class In1, class In2, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out set_intersection(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, last_t<In2> last2, Out out,
                     Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::two_ranges(policy, first1, last1, first2, last2, out, less).apply(detail::intersection_rule);
}

/// The same, and each value goes with its key. Returns the ends of both outputs.
template <class Policy, class In1, class In2, class Values1, class KeysOut, class ValuesOut, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut> set_intersection_by_key(const Policy& policy, In1 keys_first1,
                                                              last_t<In1> keys_last1, In2 keys_first2,
                                                              last_t<In2> keys_last2, Values1 values1, KeysOut keys_out,
                                                              ValuesOut values_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const auto values = detail::ranges_of(values1, detail::absent{}, values_out);
  return detail::two_ranges(policy, keys_first1, keys_last1, keys_first2, keys_last2, keys_out, less, values)
      .apply(detail::intersection_rule);
}

/// Writes the last m - n of the m copies of each key.
template <class Policy, class In1, class In2, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out set_difference(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, last_t<In2> last2, Out out,
                   Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::two_ranges(policy, first1, last1, first2, last2, out, less).apply(detail::difference_rule);
}

/// The same, and each value goes with its key. Returns the ends of both outputs.
template <class Policy, class In1, class In2, class Values1, class Values2, class KeysOut, class ValuesOut,
          class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut> set_difference_by_key(const Policy& policy, In1 keys_first1,
                                                            last_t<In1> keys_last1, In2 keys_first2,
                                                            last_t<In2> keys_last2, Values1 values1, Values2 values2,
                                                            KeysOut keys_out, ValuesOut values_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const auto values = detail::ranges_of(values1, values2, values_out);
  return detail::two_ranges(policy, keys_first1, keys_last1, keys_first2, keys_last2, keys_out, less, values)
      .apply(detail::difference_rule);
}

/// Writes the last m - n of the m copies of each key, or the last n - m of the n.
template <class Policy, class In1, class In2, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out set_symmetric_difference(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2, last_t<In2> last2,
                             Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::two_ranges(policy, first1, last1, first2, last2, out, less).apply(detail::symmetric_difference_rule);
}

/// The same, and each value goes with its key. Returns the ends of both outputs.
template <class Policy, class In1, class In2, class Values1, class Values2, class KeysOut, class ValuesOut,
          class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut>
set_symmetric_difference_by_key(const Policy& policy, In1 keys_first1, last_t<In1> keys_last1, In2 keys_first2,
                                last_t<In2> keys_last2, Values1 values1, Values2 values2, KeysOut keys_out,
                                ValuesOut values_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const auto values = detail::ranges_of(values1, values2, values_out);
  return detail::two_ranges(policy, keys_first1, keys_last1, keys_first2, keys_last2, keys_out, less, values)
      .apply(detail::symmetric_difference_rule);
}

GPUPRIM_DEFAULTS_TO_TUNED(merge)
GPUPRIM_DEFAULTS_TO_TUNED(merge_by_key)
GPUPRIM_DEFAULTS_TO_TUNED(set_union)
GPUPRIM_DEFAULTS_TO_TUNED(set_union_by_key)
GPUPRIM_DEFAULTS_TO_TUNED(set_intersection)
GPUPRIM_DEFAULTS_TO_TUNED(set_intersection_by_key)
GPUPRIM_DEFAULTS_TO_TUNED(set_difference)
GPUPRIM_DEFAULTS_TO_TUNED(set_difference_by_key)
GPUPRIM_DEFAULTS_TO_TUNED(set_symmetric_difference)
GPUPRIM_DEFAULTS_TO_TUNED(set_symmetric_difference_by_key)

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
