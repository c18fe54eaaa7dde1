// Reduce and scan within each run of equal neighbouring keys, with Thrust's signatures.
//
//   auto [keys_end, sums_end] = gpuprim::reduce_by_key(keys, keys + n, values, unique_keys, sums);
//   gpuprim::inclusive_scan_by_key(keys, keys + n, values, values);
//
// - A run goes on while equal(previous key, key) holds. `equal` defaults to ==, `op` to +, and `init` to zero.
// - Each run follows the rules of reduce.cuh or scan.cuh.
// - A scan's `out` may be the keys or the values. The outputs of a reduce must not overlap an input.
//
// The last parameter, `checked`, only carries the warning for an `init` that is narrower than the values.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/by_key/front.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Writes the first key and the total of each run. Waits, and returns the two ends as a thrust::pair would hold them.
template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class Equal = detail::equal_to,
          class Op = detail::plus, detail::if_policy<Policy> = 0>
::cuda::std::pair<KeysOut, ValuesOut> reduce_by_key(const Policy& policy, Keys keys_first, Keys keys_last, In values,
                                                    KeysOut keys_out, ValuesOut values_out, Equal equal = {},
                                                    Op op = {}) {
  detail::index_t count = 0;
  if (const detail::index_t size = detail::checked_size(keys_first, keys_last); size > 0) {
    detail::reduce_runs<Policy>(
        keys_first, size, values, keys_out, values_out, {}, equal, op,
        [&](detail::regions memory, auto work) { detail::execute_for_value(policy, memory, count, work); });
  }
  return {keys_out + count, values_out + count};
}

/// The same, but writes the number of runs to `count_out`, so that on a stream it does not wait.
template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class CountOut,
          class Equal = detail::equal_to, class Op = detail::plus, detail::if_policy<Policy> = 0>
void reduce_by_key_into(const Policy& policy, Keys keys_first, Keys keys_last, In values, KeysOut keys_out,
                        ValuesOut values_out, CountOut count_out, Equal equal = {}, Op op = {}) {
  detail::reduce_runs<Policy>(keys_first, detail::checked_size(keys_first, keys_last), values, keys_out, values_out,
                              detail::region_of("count_out", count_out, 1), equal, op,
                              [&](detail::regions memory, auto work) {
                                detail::execute(policy, memory, [&](auto strategy, auto& call) {
                                  work(strategy, call, detail::as_output(count_out));
                                });
                              });
}

template <class Policy, class Keys, class In, class Out, class Equal = detail::equal_to, class Op = detail::plus,
          detail::if_policy<Policy> = 0>
Out inclusive_scan_by_key(const Policy& policy, Keys keys_first, Keys keys_last, In values, Out out, Equal equal = {},
                          Op op = {}) {
  const detail::value_t<In>* const no_init = nullptr;
  return detail::scan_by_key(policy, keys_first, keys_last, values, out, no_init, detail::scan_kind::inclusive, equal,
                             op);
}

template <class Policy, class Keys, class In, class Out, class T = detail::value_t<In>, class Equal = detail::equal_to,
          class Op = detail::plus, detail::if_policy<Policy> = 0>
Out exclusive_scan_by_key(const Policy& policy, Keys keys_first, Keys keys_last, In values, Out out,
                          T init = detail::zero<T>(), Equal equal = {}, Op op = {},
                          detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  return detail::scan_by_key(policy, keys_first, keys_last, values, out, detail::address_of(init),
                             detail::scan_kind::exclusive, equal, op);
}

// The same without a policy, under `tuned`.

template <class Keys, class In, class KeysOut, class ValuesOut, class... Functions>
::cuda::std::pair<KeysOut, ValuesOut> reduce_by_key(Keys keys_first, Keys keys_last, In values, KeysOut keys_out,
                                                    ValuesOut values_out, Functions... functions) {
  return gpuprim::reduce_by_key(tuned, keys_first, keys_last, values, keys_out, values_out, functions...);
}

template <class Keys, class... Rest>
void reduce_by_key_into(Keys keys_first, Keys keys_last, Rest... rest) {
  gpuprim::reduce_by_key_into(tuned, keys_first, keys_last, rest...);
}

template <class Keys, class In, class Out, class... Functions>
Out inclusive_scan_by_key(Keys keys_first, Keys keys_last, In values, Out out, Functions... functions) {
  return gpuprim::inclusive_scan_by_key(tuned, keys_first, keys_last, values, out, functions...);
}

template <class Keys, class In, class Out, class T = detail::value_t<In>, class Equal = detail::equal_to,
          class Op = detail::plus>
Out exclusive_scan_by_key(Keys keys_first, Keys keys_last, In values, Out out, T init = detail::zero<T>(),
                          Equal equal = {}, Op op = {},
                          detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  return gpuprim::exclusive_scan_by_key(tuned, keys_first, keys_last, values, out, init, equal, op, checked);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
