// From the public overloads of selection to a strategy: checks, and where the count goes.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/select/append.cuh>
#include <gpuprim/select/by_scan.cuh>
#include <gpuprim/select/selection.cuh>
#include <gpuprim/select/tuned.cuh>
#include <gpuprim/up_to.cuh>

#include <cuda/std/utility>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A selection, and the memory that it reads.
template <class Selection>
struct checked_selection {
  Selection selected;
  region input;
  region judged;
};

template <class Policy, class In, class Stencil, class Predicate>
auto accepted(In first, const range_end<In>& last, Stencil stencil, Predicate predicate) {
  constexpr bool on_host = is_host_policy_v<Policy>;
  const device_size size = detail::checked_range<Policy>(first, last);
  const auto judged_by = [&](auto judged, auto accepts) {
    return checked_selection<selection<carried_input_t<on_host, In>, decltype(judged), decltype(accepts)>>{
        {size, detail::carried_input<on_host>(first), judged, accepts},
        detail::region_of("first", first, size),
        detail::region_of("stencil", stencil, size)};
  };
  auto accepts = detail::checked_predicate<Policy>(predicate);
  if constexpr (is_zip_v<Stencil>) {
    return judged_by(detail::computed_by<bool>(transformed_element<bool, Stencil, decltype(accepts)>{stencil, accepts}),
                     identity{});
  } else {
    return judged_by(detail::carried_input<on_host>(stencil), accepts);
  }
}

template <class Policy, class In, class Stencil, class Predicate>
auto rejected(In first, const range_end<In>& last, Stencil stencil, Predicate predicate) {
  return detail::accepted<Policy>(first, last, stencil, detail::negated<Policy>(predicate));
}

template <class Policy, class In, class Equal>
auto heads_of_runs(In first, const range_end<In>& last, Equal equal) {
  const device_size size = detail::checked_range<Policy>(first, last);
  auto in = detail::carried_input<is_host_policy_v<Policy>>(first);
  auto same = detail::checked_predicate<Policy>(equal);
  return checked_selection<head_selection<decltype(in), decltype(same)>>{
      {size, in, same}, detail::region_of("first", first, size), {}};
}

template <class Policy, class Selection>
index_t count_selected(const Policy& policy, const checked_selection<Selection>& from) {
  index_t kept = 0;
  if (from.selected.size.most() > 0) {
    detail::execute_for_value(policy, {from.input, from.judged}, kept, [&](auto strategy, auto& call, index_t* cell) {
      const auto flags = detail::computed_by<bool>(is_kept<Selection>{from.selected});
      detail::run_reduce(strategy, call, detail::source_of<index_t>(flags), from.selected.size, cell, index_t{0},
                         combiner<index_t, plus, true>{});
    });
  }
  return kept;
}

// An output's length is not known yet, so only its first element can be checked, if it gets any.
struct outputs_in_use {
  bool kept = true;
  bool rest = true;

  template <class Out, class Rest>
  [[nodiscard]] std::array<region, 2> memory(Out out, Rest others) const {
    return {detail::region_of(std::is_same_v<Rest, absent> ? "out" : "out_true", out, kept ? 1 : 0),
            detail::region_of("out_false", others, rest ? 1 : 0)};
  }
};

template <class Selection>
struct note_output {
  Selection selected;
  outputs_in_use* used;

  __host__ __device__ void operator()(index_t i) const { (selected.keeps(i) ? used->kept : used->rest) = true; }
};

// Gives how many are kept. The others go to `rest`, unless that is absent.
template <bool InOrder = true, class Policy, class Selection, class Out, class Rest = absent>
index_t copy_selected(const Policy& policy, const checked_selection<Selection>& from, Out out, Rest rest = {}) {
  index_t kept = 0;
  bool has_started = false;
  const auto copy_to = [&](const outputs_in_use& used) {
    const auto outputs = used.memory(out, rest);
    detail::require_all_apart(regions{outputs[0], outputs[1]}, regions{from.input, from.judged});
    detail::execute_for_value(
        policy, {from.input, from.judged, outputs[0], outputs[1]}, kept, [&](auto strategy, auto& call, index_t* cell) {
          has_started = true;
          if constexpr (InOrder) {
            detail::run_copy_if(detail::scanner_of(strategy), call, from.selected, detail::as_output(out),
                                detail::as_output(rest), cell);
          } else {
            using built_in = typename decltype(strategy)::built_in;
            detail::run_unordered_copy_if(built_in{}, call, from.selected, detail::as_output(out), cell);
          }
        });
  };
  try {
    if (from.selected.size.most() > 0) {
      copy_to({});
    }
  } catch (const std::invalid_argument&) {
    if (has_started) { // then the error is not about an output
      throw;
    }
    // An output that gets nothing may be anything: the start of an empty vector, or the end of a full one.
    outputs_in_use used;
    detail::execute_for_value(
        policy, {from.input, from.judged}, used, [&](auto /*strategy*/, auto& call, outputs_in_use* cell) {
          detail::fill(call, cell, 1, outputs_in_use{false, false});
          detail::for_each_index(call, from.selected.size, note_output<Selection>{from.selected, cell});
        });
    if (used.kept || !std::is_same_v<Rest, absent>) {
      copy_to(used);
    }
  }
  return kept;
}

template <class Policy, class Selection, class Out, class Rest>
::cuda::std::pair<Out, Rest> copy_both_sides(const Policy& policy, const checked_selection<Selection>& from, Out out,
                                             Rest rest) {
  const index_t kept = detail::copy_selected(policy, from, out, rest);
  return {out + kept, rest + (detail::size_on_host(policy, from.selected.size) - kept)};
}

template <class Policy, class Selection, class Out, class CountOut, class Rest = absent>
void copy_selected_into(const Policy& policy, const checked_selection<Selection>& from, Out out, CountOut count_out,
                        Rest rest = {}) {
  const bool has_elements = from.selected.size.most() > 0;
  const auto outputs = outputs_in_use{has_elements, has_elements}.memory(out, rest);
  const region count_output = detail::region_of("count_out", count_out, 1);
  detail::require_all_apart(regions{outputs[0], outputs[1], count_output}, regions{from.input, from.judged});
  detail::execute(policy, {from.input, from.judged, outputs[0], outputs[1], count_output},
                  [&](auto strategy, auto& call) {
                    if (has_elements) {
                      detail::run_copy_if(detail::scanner_of(strategy), call, from.selected, detail::as_output(out),
                                          detail::as_output(rest), detail::as_output(count_out));
                    } else {
                      detail::fill(call, detail::as_output(count_out), 1, index_t{0});
                    }
                  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
