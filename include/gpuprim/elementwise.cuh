// Calls that treat each element by itself: filling, copying, gathering, replacing and so on.
//
//   gpuprim::sequence(v.begin(), v.end());
//   gpuprim::gather(gpuprim::tuned.on(stream), order, order + n, values, sorted_values);
//
// - Each is the policy's own transform, so elements are visited in no particular order.
// - Arguments and results are Thrust's. Without a policy, a call runs under `tuned`.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/elementwise/differences.cuh>
#include <gpuprim/elementwise/dispatch.cuh>
#include <gpuprim/elementwise/host_iterators.cuh>
#include <gpuprim/elementwise/moves.cuh>
#include <gpuprim/elementwise/swap.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Calls function(x[i]) with a reference, through which it may change the element. Returns `last`.
template <class Policy, class In, class Function, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In for_each(const Policy& policy, In first, last_t<In> last, Function function) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_for_each(policy, first, detail::checked_range<Policy>(first, last), function);
}

/// The same for n elements.
template <class Policy, class In, class Count, class Function, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In for_each_n(const Policy& policy, In first, Count n, Function function) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_for_each(policy, first, detail::checked_length(n), function);
}

/// x[i] = value.
template <class Policy, class Out, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void fill(const Policy& policy, Out first, last_t<Out> last, const T& value) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_generate<true>(policy, first, detail::checked_range<Policy>(first, last), detail::always(value));
}

/// The same for n elements. Returns their end.
template <class Policy, class Out, class Count, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out fill_n(const Policy& policy, Out first, Count n, const T& value) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_generate<true>(policy, first, detail::checked_length(n), detail::always(value));
}

/// x[i] = generator(). On a GPU, each thread calls its own copy.
template <class Policy, class Out, class Generator, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void generate(const Policy& policy, Out first, last_t<Out> last, Generator generator) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_generate<false>(policy, first, detail::checked_range<Policy>(first, last), generator);
}

/// The same for n elements. Returns their end.
template <class Policy, class Out, class Count, class Generator, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out generate_n(const Policy& policy, Out first, Count n, Generator generator) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_generate<false>(policy, first, detail::checked_length(n), generator);
}

/// x[i] = function(i).
template <class Policy, class Out, class Function, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void tabulate(const Policy& policy, Out first, last_t<Out> last, Function function) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_generate<true>(policy, first, detail::checked_range<Policy>(first, last), function);
}

/// x[i] = init + step * i, in the type of `init`.
template <class Policy, class Out, class T = value_type_t<Out>, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void sequence(const Policy& policy, Out first, last_t<Out> last, T init = default_init<T>(),
              T step = default_step<T>()) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_generate<true>(policy, first, detail::checked_range<Policy>(first, last),
                                  detail::arithmetic_series<T>{init, step});
}

/// out[i] = x[i]. Either may be in host memory: an array, a standard container or a stream.
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out copy(const Policy& policy, In first, last_t<In> last, Out out) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_copy(policy, first, last, out);
}

/// The same for n elements.
template <class Policy, class In, class Count, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out copy_n(const Policy& policy, In first, Count n, Out out) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_copy_n(policy, first, detail::checked_length(n), out);
}

/// out[i] = input[map[i]].
template <class Policy, class Map, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out gather(const Policy& policy, Map map_first, last_t<Map> map_last, In input, Out out) {
  GPUPRIM_NVTX_RANGE();
  return detail::move_by_map<true>(policy, detail::checked_range<Policy>(map_first, map_last), input, map_first, out);
}

/// The same where the predicate accepts stencil[i]. The other outputs stay as they are.
template <class Policy, class Map, class Stencil, class In, class Out, class Predicate = default_predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out gather_if(const Policy& policy, Map map_first, last_t<Map> map_last, Stencil stencil, In input, Out out,
              Predicate predicate = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::move_by_map<true>(policy, detail::checked_range<Policy>(map_first, map_last), input, map_first, out,
                                   stencil, detail::checked_predicate<Policy>(predicate));
}

/// out[map[i]] = x[i]. If an index is repeated, the result there is unspecified.
template <class Policy, class In, class Map, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void scatter(const Policy& policy, In first, last_t<In> last, Map map, Out out) {
  GPUPRIM_NVTX_RANGE();
  detail::move_by_map<false>(policy, detail::checked_range<Policy>(first, last), first, map, out);
}

/// The same where the predicate accepts stencil[i].
template <class Policy, class In, class Map, class Stencil, class Out, class Predicate = default_predicate,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void scatter_if(const Policy& policy, In first, last_t<In> last, Map map, Stencil stencil, Out out,
                Predicate predicate = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::move_by_map<false>(policy, detail::checked_range<Policy>(first, last), first, map, out, stencil,
                             detail::checked_predicate<Policy>(predicate));
}

/// x[i] = new_value where x[i] == old_value.
template <class Policy, class In, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void replace(const Policy& policy, In first, last_t<In> last, const T& old_value, const T& new_value) {
  GPUPRIM_NVTX_RANGE();
  gpuprim::transform_if(policy, first, last, first, detail::always(new_value), detail::equals(old_value));
}

/// x[i] = new_value where the predicate accepts x[i].
template <class Policy, class In, class Predicate, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void replace_if(const Policy& policy, In first, last_t<In> last, Predicate predicate, const T& new_value) {
  GPUPRIM_NVTX_RANGE();
  gpuprim::transform_if(policy, first, last, first, detail::always(new_value), predicate);
}

/// x[i] = new_value where the predicate accepts stencil[i].
template <class Policy, class In, class Stencil, class Predicate, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void replace_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Predicate predicate,
                const T& new_value) {
  GPUPRIM_NVTX_RANGE();
  gpuprim::transform_if(policy, first, last, stencil, first, detail::always(new_value), predicate);
}

/// out[i] = new_value where x[i] == old_value, and otherwise x[i].
template <class Policy, class In, class Out, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out replace_copy(const Policy& policy, In first, last_t<In> last, Out out, const T& old_value, const T& new_value) {
  GPUPRIM_NVTX_RANGE();
  return gpuprim::transform(policy, first, last, out,
                            detail::replacing<Policy, In, Out>(detail::equals(old_value), new_value));
}

/// out[i] = new_value where the predicate accepts x[i], and otherwise x[i].
template <class Policy, class In, class Out, class Predicate, class T, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out replace_copy_if(const Policy& policy, In first, last_t<In> last, Out out, Predicate predicate, const T& new_value) {
  GPUPRIM_NVTX_RANGE();
  return gpuprim::transform(policy, first, last, out, detail::replacing<Policy, In, Out>(predicate, new_value));
}

/// out[i] = new_value where the predicate accepts stencil[i], and otherwise x[i].
template <class Policy, class In, class Stencil, class Out, class Predicate, class T,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out replace_copy_if(const Policy& policy, In first, last_t<In> last, Stencil stencil, Out out, Predicate predicate,
                    const T& new_value) {
  GPUPRIM_NVTX_RANGE();
  return gpuprim::transform(policy, first, last, stencil, out,
                            detail::replacing<Policy, In, Out>(predicate, new_value));
}

/// Reverses the range in place.
template <class Policy, class In, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void reverse(const Policy& policy, In first, last_t<In> last) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_reverse(policy, first, detail::checked_range<Policy>(first, last));
}

/// Writes the elements from the last to the first.
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out reverse_copy(const Policy& policy, In first, last_t<In> last, Out out) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_reverse_copy(policy, first, detail::checked_range<Policy>(first, last), out);
}

/// Exchanges x[i] and y[i]. Returns the end of the second range.
template <class Policy, class In1, class In2, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
In2 swap_ranges(const Policy& policy, In1 first1, last_t<In1> last1, In2 first2) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_swap_ranges(policy, first1, detail::checked_range<Policy>(first1, last1), first2);
}

/// out[0] = x[0], and out[i] = op(x[i], x[i - 1]). `out` may be `first`.
template <class Policy, class In, class Out, class Op = default_minus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out adjacent_difference(const Policy& policy, In first, last_t<In> last, Out out, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_adjacent_difference(policy, first, detail::checked_range<Policy>(first, last), out, op);
}

GPUPRIM_DEFAULTS_TO_TUNED(for_each)
GPUPRIM_DEFAULTS_TO_TUNED(for_each_n)
GPUPRIM_DEFAULTS_TO_TUNED(fill)
GPUPRIM_DEFAULTS_TO_TUNED(fill_n)
GPUPRIM_DEFAULTS_TO_TUNED(generate)
GPUPRIM_DEFAULTS_TO_TUNED(generate_n)
GPUPRIM_DEFAULTS_TO_TUNED(tabulate)
GPUPRIM_DEFAULTS_TO_TUNED(sequence)
GPUPRIM_DEFAULTS_TO_TUNED(copy)
GPUPRIM_DEFAULTS_TO_TUNED(copy_n)
GPUPRIM_DEFAULTS_TO_TUNED(gather)
GPUPRIM_DEFAULTS_TO_TUNED(gather_if)
GPUPRIM_DEFAULTS_TO_TUNED(scatter)
GPUPRIM_DEFAULTS_TO_TUNED(scatter_if)
GPUPRIM_DEFAULTS_TO_TUNED(replace)
GPUPRIM_DEFAULTS_TO_TUNED(replace_if)
GPUPRIM_DEFAULTS_TO_TUNED(replace_copy)
GPUPRIM_DEFAULTS_TO_TUNED(replace_copy_if)
GPUPRIM_DEFAULTS_TO_TUNED(reverse)
GPUPRIM_DEFAULTS_TO_TUNED(reverse_copy)
GPUPRIM_DEFAULTS_TO_TUNED(swap_ranges)
GPUPRIM_DEFAULTS_TO_TUNED(adjacent_difference)

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
