// From the public overloads to a strategy, for the calls that leave their input alone: top_k, nth_value and is_sorted.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/order.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/dispatch.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/nth.cuh>
#include <gpuprim/sort/top_k.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/up_to.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Gives the length of the outputs.
template <class Policy, class In, class Segments, class Count, class KeysOut, class IndicesOut, class Less>
index_t dispatch_top_k(const Policy& policy, In first, const range_end<In>& last, const Segments& segments,
                       Count wanted, KeysOut keys_out, IndicesOut indices_out, Less less) {
  const device_size size = detail::checked_range<Policy>(first, last);
  if constexpr (is_valid_sort<Policy, Segments, Less>()) {
    const auto bounds = detail::sorted_bounds(segments, size);
    const index_t most_k =
        std::is_same_v<Segments, absent> ? size.most() : INT64_MAX / 4 / max_of<index_t>(bounds.count, 1);
    const index_t k = detail::checked_count("k", wanted, 0, most_k);
    if constexpr (!decltype(bounds)::may_be_empty) { // the host does not know how long segments by offsets are
      detail::require_room_for_index<IndicesOut>("indices_out", detail::longest_of(bounds) - 1);
    }
    const region input = detail::region_of("first", first, size);
    const region offsets = detail::memory_of(bounds);
    const region outputs[] = {detail::region_of("values_out", keys_out, bounds.count * k),
                              detail::region_of("indices_out", indices_out, bounds.count * k)};
    detail::require_all_apart({outputs[0], outputs[1]}, {input, offsets});
    if (bounds.count * k > 0) {
      detail::execute(policy, {input, offsets, outputs[0], outputs[1]}, [&](auto strategy, auto& call) {
        if constexpr (is_host_policy_v<Policy>) {
          detail::require_rising_offsets(bounds.now());
        }
        detail::run_top_k(detail::sorter_of(strategy), call, detail::carried_input<is_host_policy_v<Policy>>(first),
                          bounds, k, detail::order_of<is_host_policy_v<Policy>, value_t<In>>(less).reversed(),
                          detail::as_output(keys_out), detail::as_output(indices_out));
      });
    }
    return bounds.count * k;
  } else {
    return 0;
  }
}

template <class Count>
index_t checked_rank(Count n, index_t size) {
  const index_t rank = detail::checked_count("n", n);
  if (rank >= size) {
    detail::refuse("n is " + std::to_string(rank) + ", but the range has only " + std::to_string(size) + " elements");
  }
  return rank;
}

template <class Policy, class In, class Count, class Out, class Less>
void dispatch_nth_value_into(const Policy& policy, In first, const range_end<In>& last, Count n, Out out, Less less) {
  const device_size size = detail::checked_range<Policy>(first, last);
  const index_t rank = detail::checked_rank(n, size.most());
  if constexpr (can_call<Policy, Less>()) {
    const region input = detail::region_of("first", first, size);
    const region output = detail::region_of("out", out, 1);
    detail::require_apart(output, input);
    detail::execute(policy, {input, output}, [&](auto strategy, auto& call) {
      detail::run_nth_value(detail::sorter_of(strategy), call, detail::carried_input<is_host_policy_v<Policy>>(first),
                            size, rank, detail::order_of<is_host_policy_v<Policy>, value_t<In>>(less),
                            detail::as_output(out));
    });
  }
}

template <class Key>
struct nth_answer {
  Key key;
  index_t size; // which the host may not know before
};

template <class Policy, class In, class Count, class Less>
value_t<In> dispatch_nth_value(const Policy& policy, In first, const range_end<In>& last, Count n, Less less) {
  using key = value_t<In>;
  const device_size size = detail::checked_range<Policy>(first, last);
  const index_t rank = detail::checked_rank(n, size.most());
  const region input = detail::region_of("first", first, size);
  const carried_input_t<is_host_policy_v<Policy>, In> in = detail::carried_input<is_host_policy_v<Policy>>(first);
  const auto order = detail::order_of<is_host_policy_v<Policy>, key>(less);

  if constexpr (!can_call<Policy, Less>()) {
    return detail::load(first, 0);
  } else if constexpr (is_host_policy_v<Policy>) {
    std::optional<key> answer;
    detail::execute(policy, {input}, [&](auto strategy, auto& call) {
      detail::checked_rank(n, size.now());
      detail::run_nth_value(strategy, call, in, size, rank, order,
                            detail::address_of(answer.emplace(detail::load(in, 0))));
    });
    return *answer; // NOLINT(bugprone-unchecked-optional-access): the call has filled it, or thrown
  } else {
    raw_array<nth_answer<carried_t<false, key>>, 1> answer;
    detail::execute_for_value(policy, {input}, answer[0], [&](auto strategy, auto& call, auto* cell) {
      call.clear(cell, sizeof *cell);
      detail::for_each_index(call, 1, store_size{size, &cell->size});
      detail::run_nth_value(detail::sorter_of(strategy), call, in, size, rank, order, detail::address_of(cell->key));
    });
    detail::checked_rank(n, answer[0].size);
    return detail::unboxed(answer[0].key);
  }
}

// Where the sorted start would end, if it got as far as this element: twice that length, plus one at the range's end.
template <class In, class Order>
struct end_of_order {
  In in;
  device_size size;
  Order order;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ index_t operator()(index_t i) const {
    const bool is_last = i + 1 == size.now();
    const bool falls = order(detail::load(in, is_last ? i : i + 1), detail::load(in, i));
    return is_last ? 2 * i + 3 : falls ? 2 * i + 2 : INT64_MAX;
  }
};

struct sorted_start {
  index_t length;
  bool is_all;
};

template <class Policy, class In, class Less>
sorted_start find_sorted_start(const Policy& policy, In first, const range_end<In>& last, Less less) {
  const device_size size = detail::checked_range<Policy>(first, last);
  index_t end = INT64_MAX;
  if constexpr (can_call<Policy, Less>()) {
    auto in = detail::carried_input<is_host_policy_v<Policy>>(first);
    auto order = detail::order_of<is_host_policy_v<Policy>, value_t<In>>(less);
    const auto ends = detail::computed_by<index_t>(end_of_order<decltype(in), decltype(order)>{in, size, order});
    if (size.most() > 0) {
      detail::execute_for_value(
          policy, {detail::region_of("first", first, size)}, end, [&](auto strategy, auto& call, index_t* cell) {
            detail::run_reduce(strategy, call, detail::source_of<index_t>(ends), size, cell, index_t{INT64_MAX},
                               combiner<index_t, standard_operator<operation::minimum>, true>{});
          });
    }
  }
  return {end == INT64_MAX ? 0 : end / 2, end % 2 != 0};
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
