// From the public overloads of merge and the set operations to a strategy: checks, the order, and the common types.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/merge/columns.cuh>
#include <gpuprim/merge/merging.cuh>
#include <gpuprim/merge/set_walk.cuh>
#include <gpuprim/merge/sets_by_scan.cuh>
#include <gpuprim/merge/tuned_sets.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/order.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The keys, or the values, as the user gave them. An intersection has no second values.
template <class In1, class In2, class Out>
struct merged_ranges {
  In1 first;
  In2 second;
  Out out;

  template <bool OnHost>
  [[nodiscard]] auto as_column([[maybe_unused]] const two_sizes& sizes) const {
    if constexpr (std::is_same_v<In1, absent>) {
      return no_values{};
    } else if constexpr (std::is_same_v<In2, absent>) {
      return merged_ranges<In1, In1, Out>{first, first, out}.template as_column<OnHost>(sizes);
    } else {
      return merged_column<carried_t<OnHost, common_key_t<value_t<In1>, value_t<In2>>>, carried_input_t<OnHost, In1>,
                           carried_input_t<OnHost, In2>, decltype(detail::as_output(out))>{
          detail::carried_input<OnHost>(first), detail::carried_input<OnHost>(second), detail::as_output(out),
          sizes.first};
    }
  }
};

template <class In1, class In2, class Out>
merged_ranges<In1, In2, Out> ranges_of(In1 first, In2 second, Out out) {
  return {first, second, out};
}

template <class Policy, class Keys, class Values, class Less>
struct merge_arguments {
  static constexpr bool by_key = !std::is_same_v<decltype(Values::first), absent>;
  static constexpr bool on_host = is_host_policy_v<Policy>;

  const Policy& policy;
  two_sizes sizes;
  Keys keys;
  Values values;
  Less less;

  // Checks the arguments, with `room` elements in each output, and calls use(their memory, the job).
  template <class Use>
  void with_job(index_t room, [[maybe_unused]] Use use) const {
    const region keys1 = detail::region_of(by_key ? "keys_first1" : "first1", keys.first, sizes.first);
    const region keys2 = detail::region_of(by_key ? "keys_first2" : "first2", keys.second, sizes.second);
    const region values1 = detail::region_of("values1", values.first, sizes.first);
    const region values2 = detail::region_of("values2", values.second, sizes.second);
    const region keys_out = detail::region_of(by_key ? "keys_out" : "out", keys.out, room);
    const region values_out = detail::region_of("values_out", values.out, room);
    detail::require_all_apart({keys_out, values_out}, {keys1, keys2, values1, values2});
    if constexpr (can_call<Policy, Less>()) {
      auto key_column = keys.template as_column<on_host>(sizes);
      const auto order = detail::order_of<on_host, unboxed_t<typename decltype(key_column)::value_type>>(less);
      if (sizes.most() > 0) {
        auto job = detail::job_of(sizes.most(), key_column, values.template as_column<on_host>(sizes), order);
        use(regions{keys1, keys2, values1, values2, keys_out, values_out}, two_range_job<decltype(job)>{job});
      }
    }
  }

  [[nodiscard]] auto ends(index_t count) const {
    if constexpr (by_key) {
      return ::cuda::std::pair<decltype(Keys::out), decltype(Values::out)>{keys.out + count, values.out + count};
    } else {
      return keys.out + count;
    }
  }

  [[nodiscard]] auto merge() const {
    with_job(sizes.most(), [&](regions memory, const auto& job) {
      detail::execute(policy, memory, [&](auto strategy, auto& call) {
        detail::run_merge(detail::transformer_of(strategy), call, job, sizes);
      });
    });
    return ends(sizes.most());
  }

  [[nodiscard]] auto apply(const set_rule& rule) const {
    const index_t most = rule.most_outputs(sizes.first.most(), sizes.second.most());
    index_t count = 0;
    bool has_started = false;
    // The outputs' length is not known yet, so only their first elements can be checked.
    const auto write_up_to = [&](index_t room) {
      with_job(min_of<index_t>(room, 1), [&](regions memory, const auto& job) {
        detail::execute_for_value(policy, memory, count, [&](auto strategy, auto& call, index_t* cell) {
          has_started = true;
          detail::run_set_operation(detail::scanner_of(strategy), call, job, sizes, rule, {room, cell});
        });
      });
    };
    try {
      write_up_to(most);
    } catch (const std::invalid_argument&) {
      // If nothing is kept, an output may be anything, such as the start of an empty vector.
      if (!has_started) {
        write_up_to(0);
        if (count == 0) {
          return ends(0);
        }
      }
      throw;
    }
    return ends(min_of(count, most));
  }
};

template <class Policy, class In1, class In2, class Out, class Less,
          class Values = merged_ranges<absent, absent, absent>>
merge_arguments<Policy, merged_ranges<In1, In2, Out>, Values, Less>
two_ranges(const Policy& policy, In1 first1, const range_end<In1>& last1, In2 first2, const range_end<In2>& last2,
           Out out, Less less, const Values& values = {}) {
  return {policy,
          {detail::checked_range<Policy>(first1, last1), detail::checked_range<Policy>(first2, last2)},
          {first1, first2, out},
          values,
          less};
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
