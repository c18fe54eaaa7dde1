// Selection in place. The single pass of `tuned` can do that as it is: a tile writes only at or before its own place,
// and only after look-back, which shows that all earlier tiles have been read. A scan promises no such order, so every
// other strategy reads from a copy.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/by_key.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/heads/runs.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/select/by_scan.cuh>
#include <gpuprim/select/dispatch.cuh>
#include <gpuprim/select/tuned.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Calls use(the input, or a copy of it).
template <bool Copies, class Call, class In, class Use>
void with_input([[maybe_unused]] Call& call, In in, [[maybe_unused]] const device_size& size, Use use) {
  if constexpr (Copies) {
    const scratch<value_t<In>, Call> copied(call, size.most(), in);
    detail::for_each_index(call, size, copy_element<value_t<In>*, In>{copied.data(), in});
    use(detail::as_input(copied.data()));
  } else {
    use(in);
  }
}

template <class Strategy, class Call, class Selection, class Out, class Rest>
void select_in_place([[maybe_unused]] Strategy strategy, Call& call, const Selection& selected, Out out, Rest rest,
                     index_t* count_out) {
  if constexpr (is_tuned_v<Strategy>) {
    detail::run_copy_if(strategy, call, selected, out, rest, count_out);
  } else {
    detail::with_input<true>(call, selected.in, selected.size, [&](auto copied) {
      detail::select_by_scan(strategy, call, selected, copied, out, rest, count_out);
    });
  }
}

// Gives the end of what is kept.
template <class Policy, class Selection, class Out>
Out keep_selected(const Policy& policy, const checked_selection<Selection>& from, Out first) {
  detail::require_apart_or_in_place(from.input, from.judged);
  detail::require_apart(from.input, from.input.of_count());
  index_t kept = 0;
  if (from.selected.size.most() > 0) {
    detail::execute_for_value(policy, {from.input, from.judged}, kept, [&](auto strategy, auto& call, index_t* cell) {
      detail::select_in_place(detail::scanner_of(strategy), call, from.selected, detail::as_output(first), absent{},
                              cell);
    });
  }
  return first + kept;
}

template <class T, class Out>
struct append_rest {
  const index_t* kept;
  const T* rest;
  Out out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t i) const {
    if (i >= *kept) {
      detail::store(out, i, rest[i - *kept]);
    }
  }
};

// What is not kept waits in scratch, and then follows the rest.
template <class Policy, class Selection, class Out>
Out partition_selected(const Policy& policy, const checked_selection<Selection>& from, Out first) {
  using element = typename Selection::element;
  const device_size& size = from.selected.size;
  detail::require_apart(from.input, from.judged);
  index_t kept = 0;
  if (size.most() > 0) {
    detail::execute_for_value(policy, {from.input, from.judged}, kept, [&](auto strategy, auto& call, index_t* cell) {
      const scratch<element, std::decay_t<decltype(call)>> rest(call, size.most(), from.selected.in);
      // `cell` may be host memory, and slow to read.
      const scratch<index_t, std::decay_t<decltype(call)>> count(call, 1);
      auto out = detail::as_output(first);
      detail::select_in_place(detail::scanner_of(strategy), call, from.selected, out, rest.data(), count.data());
      using built_in = typename decltype(strategy)::built_in;
      detail::run_at_each_index(built_in{}, call, size,
                                append_rest<element, decltype(out)>{count.data(), rest.data(), out});
      detail::copy_range(call, cell, detail::as_input(count.data()), 1, true);
    });
  }
  return first + kept;
}

// With this operator, a reduce by key gives the first value of each run.
struct earlier_operand {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& earlier, const T& /*later*/) const {
    return earlier;
  }
};

// Gives the number of runs.
template <class Policy, class Keys, class Values, class Equal>
index_t keep_first_of_each_run(const Policy& policy, Keys keys, const range_end<Keys>& last, Values values,
                               Equal equal) {
  constexpr bool on_host = is_host_policy_v<Policy>;
  const device_size size = detail::checked_range<Policy>(keys, last);
  const region key_memory = detail::region_of("keys_first", keys, size);
  const region value_memory = detail::region_of("values", values, size);
  detail::require_all_apart({key_memory, value_memory}, {key_memory.of_count()});
  auto same = detail::checked_predicate<Policy>(equal);
  index_t runs = 0;
  if (size.most() > 0) {
    detail::execute_for_value(policy, {key_memory, value_memory}, runs, [&](auto strategy, auto& call, auto* cell) {
      constexpr bool is_one_pass = is_tuned_v<typename decltype(strategy)::scanner> &&
                                   max_of(sizeof(value_t<Keys>), sizeof(value_t<Values>)) <= largest_staged_bytes;
      const run_outputs<decltype(detail::as_output(keys)), decltype(detail::as_output(values)), index_t*> out{
          detail::as_output(keys), detail::as_output(values), cell};
      detail::with_input<!is_one_pass>(call, detail::carried_input<on_host>(keys), size, [&](auto keys_in) {
        detail::with_input<!is_one_pass>(call, detail::carried_input<on_host>(values), size, [&](auto values_in) {
          detail::run_reduce_by_key(detail::scanner_of(strategy), call, values_in,
                                    key_runs<decltype(keys_in), decltype(same)>{size, keys_in, same}, out,
                                    combiner<value_t<decltype(values_in)>, earlier_operand, false>{});
        });
      });
    });
  }
  return runs;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
