// From the public overloads of the binary searches to a strategy: checks, and the order.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/order.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/search/sorted_table.cuh>
#include <gpuprim/search/tuned.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <sought What, class Policy, class Value, class In, class Less>
auto table_of(In first, const device_size& size, Less less) {
  auto order = detail::order_between<is_host_policy_v<Policy>, value_t<In>, Value>(less);
  return sorted_table<What, carried_input_t<is_host_policy_v<Policy>, In>, decltype(order)>{
      detail::carried_input<is_host_policy_v<Policy>>(first), size, order};
}

template <class Table, class Value>
struct store_answer {
  Table table;
  Value value;
  index_t* out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t /*once*/) const { *out = static_cast<index_t>(table(value)); }
};

// One thread searches, under every policy.
template <sought What, class Policy, class In, class T, class Less>
index_t search_for_one(const Policy& policy, In first, const range_end<In>& last, const T& given, Less less) {
  const device_size size = detail::checked_range<Policy>(first, last);
  index_t answer = 0;
  if constexpr (can_call<Policy, Less>()) {
    auto value = detail::value_of(given);
    auto table = detail::table_of<What, Policy, decltype(value)>(first, size, less);
    if (size.most() > 0) {
      detail::execute_for_value(
          policy, {detail::region_of("first", first, size)}, answer, [&](auto /*strategy*/, auto& call, auto* cell) {
            detail::for_each_index(call, 1, store_answer<decltype(table), decltype(value)>{table, value, cell});
          });
    }
  }
  return answer;
}

template <sought What, class Policy, class In, class Values, class Out, class Less>
Out search_for_many(const Policy& policy, In first, const range_end<In>& last, Values values_first,
                    const range_end<Values>& values_last, Out out, Less less) {
  const device_size size = detail::checked_range<Policy>(first, last);
  const device_size count = detail::checked_range<Policy>(values_first, values_last);
  const region table = detail::region_of("first", first, size);
  const region values = detail::region_of("values_first", values_first, count);
  const region output = detail::region_of("out", out, count);
  detail::require_apart(output, table);
  detail::require_apart_or_in_place(output, values);
  detail::execute_on_range<Less>(policy, count, {table, values, output}, [&](auto strategy, auto& call) {
    detail::run_search(detail::transformer_of(strategy), call,
                       detail::table_of<What, Policy, value_t<Values>>(first, size, less),
                       detail::carried_input<is_host_policy_v<Policy>>(values_first), count, detail::as_output(out));
  });
  return out + count.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
