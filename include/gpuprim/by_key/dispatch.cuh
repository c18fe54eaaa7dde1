// From the public overloads for keys to a strategy: checks and the accumulator's type.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/by_key/by_scan.cuh>
#include <gpuprim/by_key/host.cuh>
#include <gpuprim/by_key/tuned.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/heads/runs.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class Keys, class Equal>
auto runs_of(Keys first, const device_size& size, Equal equal) {
  constexpr bool on_host = is_host_policy_v<Policy>;
  return key_runs<carried_input_t<on_host, Keys>, callable<on_host, bool, Equal>>{
      size, detail::carried_input<on_host>(first), {equal}};
}

// Without an init, `init` is a null pointer to the values' type.
template <class Policy, class Keys, class In, class Out, class Init, class Equal, class Op>
Out scan_by_key(const Policy& policy, Keys first, const range_end<Keys>& last, In values, Out out, const Init* init,
                scan_kind kind, Equal equal, Op op) {
  const device_size size = detail::checked_range<Policy>(first, last);
  if constexpr (is_valid_scan<Policy, In, Init, Op, Equal>()) {
    detail::warn_if_init_is_narrow<In, Init, value_t<Out>, Op>();
    using rules = accumulation<is_host_policy_v<Policy>, Init, value_t<Out>, Op>;
    if (size.most() == 0) {
      return out;
    }
    const region keys = detail::region_of("keys_first", first, size);
    const region input = detail::region_of("values", values, size);
    const region output = detail::region_of("out", out, size);
    detail::require_apart_or_in_place(output, keys);
    detail::require_apart_or_in_place(output, input);

    detail::execute(policy, {keys, input, output}, [&](auto strategy, auto& call) {
      detail::run_scan_by_key(detail::scanner_of(strategy), call,
                              detail::carried_input<is_host_policy_v<Policy>>(values),
                              detail::runs_of<Policy>(first, size, equal), detail::as_output(out),
                              converted_init<typename rules::type>(init).get(), kind, rules::combiner_for(op));
    });
  }
  return out + size.most();
}

// What the two forms of reduce by key share. They differ in execute_with(memory, work), which calls
// work(strategy, call, count_out) with their own place for the number of runs.
template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class Equal, class Op, class Execute>
void reduce_runs(Keys first, const device_size& size, In values, KeysOut keys_out, ValuesOut values_out,
                 const region& count_output, Equal equal, Op op, Execute execute_with) {
  if constexpr (can_call<Policy, Equal, Op>()) {
    using rules = accumulation<is_host_policy_v<Policy>, value_t<In>, value_t<ValuesOut>, Op>;
    const region keys = detail::region_of("keys_first", first, size);
    const region input = detail::region_of("values", values, size);
    // The outputs' length is not known yet, so only their first elements can be checked.
    const region key_output = detail::region_of("keys_out", keys_out, min_of<index_t>(size.most(), 1));
    const region value_output = detail::region_of("values_out", values_out, min_of<index_t>(size.most(), 1));
    detail::require_all_apart({key_output, value_output, count_output}, {keys, input});

    execute_with({keys, input, key_output, value_output, count_output}, [&](auto strategy, auto& call, auto count_out) {
      if (size.most() == 0) {
        detail::fill(call, count_out, 1, index_t{0});
      } else {
        using outputs = run_outputs<decltype(detail::as_output(keys_out)), decltype(detail::as_output(values_out)),
                                    decltype(count_out)>;
        detail::run_reduce_by_key(
            detail::scanner_of(strategy), call, detail::carried_input<is_host_policy_v<Policy>>(values),
            detail::runs_of<Policy>(first, size, equal),
            outputs{detail::as_output(keys_out), detail::as_output(values_out), count_out}, rules::combiner_for(op));
      }
    });
  }
}

// Gives the number of runs.
template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class Equal, class Op>
index_t dispatch_reduce_by_key(const Policy& policy, Keys first, const range_end<Keys>& last, In values,
                               KeysOut keys_out, ValuesOut values_out, Equal equal, Op op) {
  index_t count = 0;
  if (const device_size size = detail::checked_range<Policy>(first, last); size.most() > 0) {
    detail::reduce_runs<Policy>(
        first, size, values, keys_out, values_out, {}, equal, op,
        [&](regions memory, auto work) { detail::execute_for_value(policy, memory, count, work); });
  }
  return count;
}

template <class Policy, class Keys, class In, class KeysOut, class ValuesOut, class CountOut, class Equal, class Op>
void dispatch_reduce_by_key_into(const Policy& policy, Keys first, const range_end<Keys>& last, In values,
                                 KeysOut keys_out, ValuesOut values_out, CountOut count_out, Equal equal, Op op) {
  const auto execute_with = [&](regions memory, auto work) {
    detail::execute(policy, memory,
                    [&](auto strategy, auto& call) { work(strategy, call, detail::as_output(count_out)); });
  };
  detail::reduce_runs<Policy>(first, detail::checked_range<Policy>(first, last), values, keys_out, values_out,
                              detail::region_of("count_out", count_out, 1), equal, op, execute_with);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
