// Reduce and scan within each run of equal neighbouring keys, with Thrust's signatures.
//
//   auto [keys_end, sums_end] = gpuprim::reduce_by_key(keys, keys + n, values, unique_keys, sums);
//   gpuprim::inclusive_scan_by_key(keys, keys + n, values, values);
//
// - A run goes on while equal(previous key, key) holds. `equal` defaults to ==, `op` to +, and `init` to zero.
// - Each run follows the rules of reduce.cuh or scan.cuh.
// - A scan's `out` may be the keys or the values. The outputs of a reduce must not overlap an input.
//
// The named policies use their own scan (by_key/by_scan.cuh), and `tuned` has a single pass.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/by_key/by_scan.cuh>
#include <gpuprim/by_key/dispatch.cuh>
#include <gpuprim/by_key/host.cuh>
#include <gpuprim/by_key/tuned.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Writes the first key and the total of each run. Waits, and returns the ends of the two outputs.
template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class Equal = default_equal,
          class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
::cuda::std::pair<KeysOut, ValuesOut> reduce_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last,
                                                    In values, KeysOut keys_out, ValuesOut values_out, Equal equal = {},
                                                    Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  const std::int64_t runs =
      detail::dispatch_reduce_by_key(policy, keys_first, keys_last, values, keys_out, values_out, equal, op);
  return {keys_out + runs, values_out + runs};
}

/// Writes the first key and the total of each run, and their number to *count_out. On a stream it does not wait.
template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class CountOut,
          class Equal = default_equal, class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
void reduce_by_key_into(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, In values, KeysOut keys_out,
                        ValuesOut values_out, CountOut count_out, Equal equal = {}, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  detail::dispatch_reduce_by_key_into(policy, keys_first, keys_last, values, keys_out, values_out, count_out, equal,
                                      op);
}

/// out[i] = values[begin] op ... op values[i], where `begin` is the start of i's run.
template <class Policy, class Keys, class In, class Out, class Equal = default_equal, class Op = default_plus,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out inclusive_scan_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, In values, Out out,
                          Equal equal = {}, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  const value_type_t<In>* const no_init = nullptr;
  return detail::scan_by_key(policy, keys_first, keys_last, values, out, no_init, detail::scan_kind::inclusive, equal,
                             op);
}

/// out[i] = init op values[begin] op ... op values[i - 1], where `begin` is the start of i's run.
template <class Policy, class Keys, class In, class Out, class T = value_type_t<In>, class Equal = default_equal,
          class Op = default_plus, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out exclusive_scan_by_key(const Policy& policy, Keys keys_first, last_t<Keys> keys_last, In values, Out out,
                          T init = default_init<T>(), Equal equal = {}, Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::scan_by_key(policy, keys_first, keys_last, values, out, detail::address_of(init),
                             detail::scan_kind::exclusive, equal, op);
}

/// As reduce_by_key(tuned, keys_first, keys_last, values, keys_out, values_out, equal, op).
template <class Keys, class In, class KeysOut, class ValuesOut, class Equal = default_equal, class Op = default_plus>
::cuda::std::pair<KeysOut, ValuesOut> reduce_by_key(Keys keys_first, last_t<Keys> keys_last, In values,
                                                    KeysOut keys_out, ValuesOut values_out, Equal equal = {},
                                                    Op op = {}) {
  return gpuprim::reduce_by_key(tuned, keys_first, keys_last, values, keys_out, values_out, equal, op);
}

/// As reduce_by_key_into(tuned, keys_first, keys_last, values, keys_out, values_out, count_out, equal, op).
template <class Keys, class In, class KeysOut, class ValuesOut, class CountOut, class Equal = default_equal,
          class Op = default_plus>
void reduce_by_key_into(Keys keys_first, last_t<Keys> keys_last, In values, KeysOut keys_out, ValuesOut values_out,
                        CountOut count_out, Equal equal = {}, Op op = {}) {
  gpuprim::reduce_by_key_into(tuned, keys_first, keys_last, values, keys_out, values_out, count_out, equal, op);
}

/// As inclusive_scan_by_key(tuned, keys_first, keys_last, values, out, equal, op).
template <class Keys, class In, class Out, class Equal = default_equal, class Op = default_plus>
Out inclusive_scan_by_key(Keys keys_first, last_t<Keys> keys_last, In values, Out out, Equal equal = {}, Op op = {}) {
  return gpuprim::inclusive_scan_by_key(tuned, keys_first, keys_last, values, out, equal, op);
}

/// As exclusive_scan_by_key(tuned, keys_first, keys_last, values, out, init, equal, op).
template <class Keys, class In, class Out, class T = value_type_t<In>, class Equal = default_equal,
          class Op = default_plus>
Out exclusive_scan_by_key(Keys keys_first, last_t<Keys> keys_last, In values, Out out, T init = default_init<T>(),
                          Equal equal = {}, Op op = {}) {
  return gpuprim::exclusive_scan_by_key(tuned, keys_first, keys_last, values, out, init, equal, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
