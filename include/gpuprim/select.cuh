// Selection: keeping the elements that a predicate accepts or rejects, or the first of each run of equal ones.
//
//   auto end = gpuprim::copy_if(v.begin(), v.end(), out.begin(), is_positive{});
//   gpuprim::copy_if_into(gpuprim::tuned.on(stream), x, x + n, out, device_count, is_positive{});
//   v.erase(gpuprim::unique(v.begin(), v.end()), v.end());
//
// - The predicate is asked once for each element or, if there is a stencil, for each element of that.
// - An output needs room only for what it gets, and must not overlap an input.
// - The plain forms wait, and return the end of the output. The _into forms write its length to `count_out`.
// - Without a policy, a call runs under `tuned`.
//
// The named policies use their own scan (select/by_scan.cuh), and `tuned` has a single pass.
// For unordered_copy_if they use atomics instead (select/append.cuh).
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/by_key.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/search.cuh>
#include <gpuprim/select/append.cuh>
#include <gpuprim/select/by_scan.cuh>
#include <gpuprim/select/dispatch.cuh>
#include <gpuprim/select/in_place.cuh>
#include <gpuprim/select/tuned.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Copies the elements that the predicate accepts, in their order.
template <class Policy, class In, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out copy_if(const Policy& policy, In first, last_t<In> last, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return out + detail::copy_selected(policy, detail::accepted<Policy>(first, last, detail::absent{}, predicate), out);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out copy_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return out + detail::copy_selected(policy, detail::accepted<Policy>(first, last, stencil, predicate), out);
}

/// Copies the elements that the predicate accepts, and writes their number to *count_out. On a stream it does not wait.
template <class Policy, class In, class Out, class CountOut, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void copy_if_into(const Policy& policy, In first, last_t<In> last, Out out, CountOut count_out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::accepted<Policy>(first, last, detail::absent{}, predicate), out,
                             count_out);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class Out, class CountOut, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void copy_if_into(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, CountOut count_out,
                  Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::accepted<Policy>(first, last, stencil, predicate), out, count_out);
}

/// Copies the elements that the predicate accepts, in an order that may differ from run to run.
template <class Policy, class In, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out unordered_copy_if(const Policy& policy, In first, last_t<In> last, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return out +
         detail::copy_selected<false>(policy, detail::accepted<Policy>(first, last, detail::absent{}, predicate), out);
}

/// Moves the elements that differ from `value` to the front, in their order, and returns their end.
template <class Policy, class In, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In remove(const Policy& policy, In first, last_t<In> last, const T& value) {
  GPUPRIM_NVTX_RANGE();
  return detail::keep_selected(policy, detail::rejected<Policy>(first, last, detail::absent{}, detail::equals(value)),
                               first);
}

/// Moves the elements that the predicate rejects to the front, in their order, and returns their end.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In remove_if(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::keep_selected(policy, detail::rejected<Policy>(first, last, detail::absent{}, predicate), first);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In remove_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::keep_selected(policy, detail::rejected<Policy>(first, last, stencil, predicate), first);
}

/// Copies the elements that differ from `value`.
template <class Policy, class In, class Out, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out remove_copy(const Policy& policy, In first, last_t<In> last, Out out, const T& value) {
  GPUPRIM_NVTX_RANGE();
  return out + detail::copy_selected(
                   policy, detail::rejected<Policy>(first, last, detail::absent{}, detail::equals(value)), out);
}

/// Copies the elements that the predicate rejects.
template <class Policy, class In, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out remove_copy_if(const Policy& policy, In first, last_t<In> last, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return out + detail::copy_selected(policy, detail::rejected<Policy>(first, last, detail::absent{}, predicate), out);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class Out, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out remove_copy_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return out + detail::copy_selected(policy, detail::rejected<Policy>(first, last, stencil, predicate), out);
}

/// Copies the elements that the predicate rejects, and writes their number to *count_out.
template <class Policy, class In, class Out, class CountOut, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void remove_copy_if_into(const Policy& policy, In first, last_t<In> last, Out out, CountOut count_out,
                         Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::rejected<Policy>(first, last, detail::absent{}, predicate), out,
                             count_out);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class Out, class CountOut, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void remove_copy_if_into(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, CountOut count_out,
                         Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::rejected<Policy>(first, last, stencil, predicate), out, count_out);
}

/// Moves the first of each run of equal neighbours to the front, and returns their end.
template <class Policy, class In, class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In unique(const Policy& policy, In first, last_t<In> last, Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::keep_selected(policy, detail::heads_of_runs<Policy>(first, last, equal), first);
}

/// Copies the first of each run of equal neighbours.
template <class Policy, class In, class Out, class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out unique_copy(const Policy& policy, In first, last_t<In> last, Out out, Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  return out + detail::copy_selected(policy, detail::heads_of_runs<Policy>(first, last, equal), out);
}

/// The same, and writes their number to *count_out.
template <class Policy, class In, class Out, class CountOut, class Equal = default_equal,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void unique_copy_into(const Policy& policy, In first, last_t<In> last, Out out, CountOut count_out, Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::heads_of_runs<Policy>(first, last, equal), out, count_out);
}

/// Returns the number of runs of equal neighbours.
template <class Policy, class In, class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
difference_type_t<In> unique_count(const Policy& policy, In first, last_t<In> last, Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  return static_cast<difference_type_t<In>>(
      detail::count_selected(policy, detail::heads_of_runs<Policy>(first, last, equal)));
}

/// Moves the first key and value of each run of equal keys to the front, and returns their ends.
template <class Policy, class Keys, class Values, class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<Keys, Values> unique_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last,
                                              Values values, Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  const std::int64_t runs = detail::keep_first_of_each_run(policy, keys_first, keys_last, values, equal);
  return {keys_first + runs, values + runs};
}

/// Copies the first key and value of each run of equal keys.
template <class Policy, class Keys, class Values, class KeysOut, class ValuesOut, class Equal = default_equal,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut> unique_by_key_copy(const Policy& policy, Keys keys_first, last_t<Keys> keys_last,
                                                         Values values, KeysOut keys_out, ValuesOut values_out,
                                                         Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  return gpuprim::reduce_by_key(policy, keys_first, keys_last, values, keys_out, values_out, equal,
                                detail::earlier_operand{});
}

/// The same, and writes their number to *count_out.
template <class Policy, class Keys, class Values, class KeysOut, class ValuesOut, class CountOut,
          class Equal = default_equal, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void unique_by_key_copy_into(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, Values values,
                             KeysOut keys_out, ValuesOut values_out, CountOut count_out, Equal equal = {}) {
  GPUPRIM_NVTX_RANGE();
  gpuprim::reduce_by_key_into(policy, keys_first, keys_last, values, keys_out, values_out, count_out, equal,
                              detail::earlier_operand{});
}

/// Puts the elements that the predicate accepts before the others, both in their order. Returns where the others start.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In partition(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::partition_selected(policy, detail::accepted<Policy>(first, last, detail::absent{}, predicate), first);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In partition(const Policy& policy, In first, last_t<In> last, Stencil stencil, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::partition_selected(policy, detail::accepted<Policy>(first, last, stencil, predicate), first);
}

/// Copies the elements that the predicate accepts to `out_true`, and the others to `out_false`. Returns both ends.
template <class Policy, class In, class OutTrue, class OutFalse, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<OutTrue, OutFalse> partition_copy(const Policy& policy, In first, last_t<In> last, OutTrue out_true,
                                                    OutFalse out_false, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::copy_both_sides(policy, detail::accepted<Policy>(first, last, detail::absent{}, predicate), out_true,
                                 out_false);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class OutTrue, class OutFalse, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<OutTrue, OutFalse> partition_copy(const Policy& policy, In first, last_t<In> last, Stencil stencil,
                                                    OutTrue out_true, OutFalse out_false, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  return detail::copy_both_sides(policy, detail::accepted<Policy>(first, last, stencil, predicate), out_true,
                                 out_false);
}

/// As partition_copy, but writes the number of accepted elements to *count_out.
template <class Policy, class In, class OutTrue, class OutFalse, class CountOut, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void partition_copy_into(const Policy& policy, In first, last_t<In> last, OutTrue out_true, OutFalse out_false,
                         CountOut count_out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::accepted<Policy>(first, last, detail::absent{}, predicate), out_true,
                             count_out, out_false);
}

/// The same, by what the predicate says of stencil[i].
template <class Policy, class In, class Stencil, class OutTrue, class OutFalse, class CountOut, class Predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void partition_copy_into(const Policy& policy, In first, last_t<In> last, Stencil stencil, OutTrue out_true,
                         OutFalse out_false, CountOut count_out, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  detail::copy_selected_into(policy, detail::accepted<Policy>(first, last, stencil, predicate), out_true, count_out,
                             out_false);
}

/// The same as partition, which is stable too.
template <class Policy, class In, class... Rest, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In stable_partition(const Policy& policy, In first, last_t<In> last, Rest... rest) {
  GPUPRIM_NVTX_RANGE();
  return gpuprim::partition(policy, first, last, rest...);
}

/// The same as partition_copy, which is stable too.
template <class Policy, class In, class... Rest, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
auto stable_partition_copy(const Policy& policy, In first, last_t<In> last, Rest... rest) {
  GPUPRIM_NVTX_RANGE();
  return gpuprim::partition_copy(policy, first, last, rest...);
}

/// Returns the end of the accepted elements with which the range starts.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In partition_point(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  const In found = gpuprim::find_if_not(policy, first, last, predicate);
  return found - first < last.last - first
             ? found
             : first + detail::size_on_host(policy, detail::checked_range<Policy>(first, last));
}

/// Returns whether no accepted element follows a rejected one.
template <class Policy, class In, class Predicate, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
bool is_partitioned(const Policy& policy, In first, last_t<In> last, Predicate predicate) {
  GPUPRIM_NVTX_RANGE();
  const In found = gpuprim::find_if_not(policy, first, last, predicate);
  return gpuprim::none_of(policy, found, {last.last, last.count.after(found - first)}, predicate);
}

GPUPRIM_DEFAULTS_TO_TUNED(copy_if)
GPUPRIM_DEFAULTS_TO_TUNED(copy_if_into)
GPUPRIM_DEFAULTS_TO_TUNED(unordered_copy_if)
GPUPRIM_DEFAULTS_TO_TUNED(remove)
GPUPRIM_DEFAULTS_TO_TUNED(remove_if)
GPUPRIM_DEFAULTS_TO_TUNED(remove_copy)
GPUPRIM_DEFAULTS_TO_TUNED(remove_copy_if)
GPUPRIM_DEFAULTS_TO_TUNED(remove_copy_if_into)
GPUPRIM_DEFAULTS_TO_TUNED(unique)
GPUPRIM_DEFAULTS_TO_TUNED(unique_copy)
GPUPRIM_DEFAULTS_TO_TUNED(unique_copy_into)
GPUPRIM_DEFAULTS_TO_TUNED(unique_count)
GPUPRIM_DEFAULTS_TO_TUNED(unique_by_key)
GPUPRIM_DEFAULTS_TO_TUNED(unique_by_key_copy)
GPUPRIM_DEFAULTS_TO_TUNED(unique_by_key_copy_into)
GPUPRIM_DEFAULTS_TO_TUNED(partition)
GPUPRIM_DEFAULTS_TO_TUNED(partition_copy)
GPUPRIM_DEFAULTS_TO_TUNED(partition_copy_into)
GPUPRIM_DEFAULTS_TO_TUNED(stable_partition)
GPUPRIM_DEFAULTS_TO_TUNED(stable_partition_copy)
GPUPRIM_DEFAULTS_TO_TUNED(partition_point)
GPUPRIM_DEFAULTS_TO_TUNED(is_partitioned)

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
