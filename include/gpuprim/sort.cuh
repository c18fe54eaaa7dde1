// Sorting, and the questions that a sort would answer: the k greatest, the n-th, and whether a range is sorted.
//
//   gpuprim::sort(v.begin(), v.end());
//   gpuprim::sort_by_key(gpuprim::tuned.on(stream), keys, keys + n, values, std::greater<>{});
//   gpuprim::top_k(scores, scores + n, 10, best, indices);
//
// - Every sort is stable, so it has one right result.
// - Under the default order, or a standard less or greater, -0 equals +0, and every NaN is greater than every number.
// - A comparator that is no strict weak order gives an unspecified order, but loses no element.
// - A sort takes scratch for one more copy of its data. If there is none, it throws, and the input is untouched.
//
// The named policies use their own histogram, scan and transform (sort/by_digits.cuh, sort/by_merging.cuh), and `tuned`
// has its own kernels (sort/tuned.cuh).
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/by_digits.cuh>
#include <gpuprim/sort/by_merging.cuh>
#include <gpuprim/sort/dispatch.cuh>
#include <gpuprim/sort/queries.cuh>
#include <gpuprim/sort/tuned.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Sorts the range. Equal elements keep their order.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void sort(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::sort_in_place(policy, first, last, detail::absent{}, detail::absent{}, less);
}

/// The same as sort, which is stable too.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void stable_sort(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::sort_in_place(policy, first, last, detail::absent{}, detail::absent{}, less);
}

/// Sorts the keys, and moves each value with its key.
template <class Policy, class Keys, class Values, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void sort_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, Values values, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::sort_in_place(policy, keys_first, keys_last, values, detail::absent{}, less);
}

/// The same as sort_by_key, which is stable too.
template <class Policy, class Keys, class Values, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void stable_sort_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, Values values, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::sort_in_place(policy, keys_first, keys_last, values, detail::absent{}, less);
}

/// Writes the elements to `out` in sorted order, and leaves the input alone.
template <class Policy, class In, class Out, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out sort_copy(const Policy& policy, In first, last_t<In> last, Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const detail::device_size size = detail::checked_range<Policy>(first, last);
  detail::sort_into(policy, {"first", "out", ""}, first, size, detail::absent{}, out, detail::absent{}, less);
  return out + size.most();
}

/// Writes the keys in sorted order, and each value beside its key. Returns the ends of the two outputs.
template <class Policy, class Keys, class Values, class KeysOut, class ValuesOut, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut> sort_by_key_copy(const Policy& policy, Keys keys_first, last_t<Keys> keys_last,
                                                       Values values, KeysOut keys_out, ValuesOut values_out,
                                                       Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const detail::device_size size = detail::checked_range<Policy>(keys_first, keys_last);
  detail::sort_into(policy, {"keys_first", "keys_out", "values_out"}, keys_first, size, values, keys_out, values_out,
                    less);
  return {keys_out + size.most(), values_out + size.most()};
}

/// Writes the indices of the elements in sorted order: first[indices[0]] is the least.
template <class Policy, class In, class Indices, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Indices argsort(const Policy& policy, In first, last_t<In> last, Indices indices, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_argsort(policy, first, last, indices, less);
}

/// Sorts each segment. Elements that are in none stay as they are.
template <class Policy, class In, class Segments, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void segmented_sort(const Policy& policy, In first, last_t<In> last, const Segments& segments, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::sort_in_place(policy, first, last, detail::absent{}, segments, less);
}

/// Sorts the keys of each segment, and moves each value with its key.
template <class Policy, class Keys, class Values, class Segments, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void segmented_sort_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, Values values,
                           const Segments& segments, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::sort_in_place(policy, keys_first, keys_last, values, segments, less);
}

/// Writes the k greatest elements and their indices: the greatest first, and the earlier of equal ones. Returns the
/// ends of the two outputs.
template <class Policy, class In, class Count, class ValuesOut, class IndicesOut, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<ValuesOut, IndicesOut> top_k(const Policy& policy, In first, last_t<In> last, Count k,
                                               ValuesOut values_out, IndicesOut indices_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const std::int64_t length =
      detail::dispatch_top_k(policy, first, last, detail::absent{}, k, values_out, indices_out, less);
  return {values_out + length, indices_out + length};
}

/// The same for each segment, which has k places in each output. Indices count from the segment's start. A shorter
/// segment leaves its spare values alone, and gives them the index -1.
template <class Policy, class In, class Segments, class Count, class ValuesOut, class IndicesOut,
          class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<ValuesOut, IndicesOut> segmented_top_k(const Policy& policy, In first, last_t<In> last,
                                                         const Segments& segments, Count k, ValuesOut values_out,
                                                         IndicesOut indices_out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  const std::int64_t length = detail::dispatch_top_k(policy, first, last, segments, k, values_out, indices_out, less);
  return {values_out + length, indices_out + length};
}

/// Waits, and returns the element that a sort would put at index n.
template <class Policy, class In, class Count, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
value_type_t<In> nth_value(const Policy& policy, In first, last_t<In> last, Count n, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_nth_value(policy, first, last, n, less);
}

/// Writes the element that a sort would put at index n to *out. On a stream it does not wait.
template <class Policy, class In, class Count, class Out, class Less = default_less,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void nth_value_into(const Policy& policy, In first, last_t<In> last, Count n, Out out, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_nth_value_into(policy, first, last, n, out, less);
}

/// Waits, and returns whether no element is less than the one before it.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool is_sorted(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::find_sorted_start(policy, first, last, less).is_all;
}

/// Waits, and returns the end of the longest start of the range that is sorted.
template <class Policy, class In, class Less = default_less, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In is_sorted_until(const Policy& policy, In first, last_t<In> last, Less less = {}) {
  GPUPRIM_NVTX_RANGE();
  return first + detail::find_sorted_start(policy, first, last, less).length;
}

/// As sort(tuned, first, last, less).
template <class In, class Less = default_less>
void sort(In first, last_t<In> last, Less less = {}) {
  gpuprim::sort(tuned, first, last, less);
}

/// As stable_sort(tuned, first, last, less).
template <class In, class Less = default_less>
void stable_sort(In first, last_t<In> last, Less less = {}) {
  gpuprim::stable_sort(tuned, first, last, less);
}

/// As sort_by_key(tuned, keys_first, keys_last, values, less).
template <class Keys, class Values, class Less = default_less>
void sort_by_key(Keys keys_first, last_t<Keys> keys_last, Values values, Less less = {}) {
  gpuprim::sort_by_key(tuned, keys_first, keys_last, values, less);
}

/// As stable_sort_by_key(tuned, keys_first, keys_last, values, less).
template <class Keys, class Values, class Less = default_less>
void stable_sort_by_key(Keys keys_first, last_t<Keys> keys_last, Values values, Less less = {}) {
  gpuprim::stable_sort_by_key(tuned, keys_first, keys_last, values, less);
}

/// As sort_copy(tuned, first, last, out, less).
template <class In, class Out, class Less = default_less>
Out sort_copy(In first, last_t<In> last, Out out, Less less = {}) {
  return gpuprim::sort_copy(tuned, first, last, out, less);
}

/// As sort_by_key_copy(tuned, keys_first, keys_last, values, keys_out, values_out, less).
template <class Keys, class Values, class KeysOut, class ValuesOut, class Less = default_less>
::cuda::std::pair<KeysOut, ValuesOut> sort_by_key_copy(Keys keys_first, last_t<Keys> keys_last, Values values,
                                                       KeysOut keys_out, ValuesOut values_out, Less less = {}) {
  return gpuprim::sort_by_key_copy(tuned, keys_first, keys_last, values, keys_out, values_out, less);
}

/// As argsort(tuned, first, last, indices, less).
template <class In, class Indices, class Less = default_less>
Indices argsort(In first, last_t<In> last, Indices indices, Less less = {}) {
  return gpuprim::argsort(tuned, first, last, indices, less);
}

/// As segmented_sort(tuned, first, last, segments, less).
template <class In, class Segments, class Less = default_less>
void segmented_sort(In first, last_t<In> last, const Segments& segments, Less less = {}) {
  gpuprim::segmented_sort(tuned, first, last, segments, less);
}

/// As segmented_sort_by_key(tuned, keys_first, keys_last, values, segments, less).
template <class Keys, class Values, class Segments, class Less = default_less>
void segmented_sort_by_key(Keys keys_first, last_t<Keys> keys_last, Values values, const Segments& segments,
                           Less less = {}) {
  gpuprim::segmented_sort_by_key(tuned, keys_first, keys_last, values, segments, less);
}

/// As top_k(tuned, first, last, k, values_out, indices_out, less).
template <class In, class Count, class ValuesOut, class IndicesOut, class Less = default_less>
::cuda::std::pair<ValuesOut, IndicesOut> top_k(In first, last_t<In> last, Count k, ValuesOut values_out,
                                               IndicesOut indices_out, Less less = {}) {
  return gpuprim::top_k(tuned, first, last, k, values_out, indices_out, less);
}

/// As segmented_top_k(tuned, first, last, segments, k, values_out, indices_out, less).
template <class In, class Segments, class Count, class ValuesOut, class IndicesOut, class Less = default_less>
::cuda::std::pair<ValuesOut, IndicesOut> segmented_top_k(In first, last_t<In> last, const Segments& segments, Count k,
                                                         ValuesOut values_out, IndicesOut indices_out, Less less = {}) {
  return gpuprim::segmented_top_k(tuned, first, last, segments, k, values_out, indices_out, less);
}

/// As nth_value(tuned, first, last, n, less).
template <class In, class Count, class Less = default_less>
value_type_t<In> nth_value(In first, last_t<In> last, Count n, Less less = {}) {
  return gpuprim::nth_value(tuned, first, last, n, less);
}

/// As nth_value_into(tuned, first, last, n, out, less).
template <class In, class Count, class Out, class Less = default_less>
void nth_value_into(In first, last_t<In> last, Count n, Out out, Less less = {}) {
  gpuprim::nth_value_into(tuned, first, last, n, out, less);
}

/// As is_sorted(tuned, first, last, less).
template <class In, class Less = default_less>
bool is_sorted(In first, last_t<In> last, Less less = {}) {
  return gpuprim::is_sorted(tuned, first, last, less);
}

/// As is_sorted_until(tuned, first, last, less).
template <class In, class Less = default_less>
In is_sorted_until(In first, last_t<In> last, Less less = {}) {
  return gpuprim::is_sorted_until(tuned, first, last, less);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
