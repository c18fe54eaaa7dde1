// From the public overloads of selection to a strategy: checks, and where the count goes.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/select/append.cuh>
#include <gpuprim/select/by_scan.cuh>
#include <gpuprim/select/selection.cuh>
#include <gpuprim/select/tuned.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Stencil, class Predicate>
auto selection_of(In first, const device_size& size, Stencil stencil, Predicate predicate) {
  constexpr bool on_host = is_host_policy_v<Policy>;
  using function = callable<on_host, bool, Predicate>;
  const auto in = detail::carried_input<on_host>(first);
  if constexpr (is_zip_v<Stencil>) {
    const auto flags = detail::computed_by<bool>(transformed_element<bool, Stencil, function>{stencil, {predicate}});
    return selection<carried_input_t<on_host, In>, std::decay_t<decltype(flags)>, identity>{size, in, flags, {}};
  } else {
    return selection<carried_input_t<on_host, In>, carried_input_t<on_host, Stencil>, function>{
        size, in, detail::carried_input<on_host>(stencil), {predicate}};
  }
}

// The output's length is not known yet, so only its first element can be checked.
template <class In, class Stencil, class Out>
std::array<region, 3> checked_selection(In first, const device_size& size, Stencil stencil, Out out) {
  const region input = detail::region_of("first", first, size);
  const region judged = detail::region_of("stencil", stencil, size);
  const region output = detail::region_of("out", out, min_of<index_t>(size.most(), 1));
  detail::require_apart(output, input);
  detail::require_apart(output, judged);
  return {input, judged, output};
}

template <class Selection>
struct flag_any_kept {
  Selection selected;
  index_t* any;

  __host__ __device__ void operator()(index_t i) const {
    if (selected.keeps(i)) {
      *any = 1;
    }
  }
};

template <bool InOrder, class Policy, class In, class Stencil, class Out, class Predicate>
Out dispatch_copy_if(const Policy& policy, In first, const range_end<In>& last, Stencil stencil, Out out,
                     Predicate predicate) {
  const device_size size = detail::checked_range<Policy>(first, last);
  index_t kept = 0;
  if constexpr (can_call<Policy, Predicate>()) {
    if (size.most() == 0) {
      return out;
    }
    const auto selected = detail::selection_of<Policy>(first, size, stencil, predicate);
    bool has_started = false;
    try {
      const auto memory = detail::checked_selection(first, size, stencil, out);
      detail::execute_for_value(
          policy, {memory[0], memory[1], memory[2]}, kept, [&](auto strategy, auto& call, index_t* cell) {
            has_started = true;
            if constexpr (InOrder) {
              detail::run_copy_if(detail::scanner_of(strategy), call, selected, detail::as_output(out), cell);
            } else {
              using built_in = typename decltype(strategy)::built_in;
              detail::run_unordered_copy_if(built_in{}, call, selected, detail::as_output(out), cell);
            }
          });
    } catch (const std::invalid_argument&) {
      if (has_started) { // then the error is not about `out`
        throw;
      }
      // If nothing is kept, `out` may be anything: the start of an empty vector, or the end of a full one.
      detail::execute_for_value(policy,
                                {detail::region_of("first", first, size), detail::region_of("stencil", stencil, size)},
                                kept, [&](auto /*strategy*/, auto& call, index_t* cell) {
                                  detail::fill(call, cell, 1, index_t{0});
                                  detail::for_each_index(call, size, flag_any_kept<decltype(selected)>{selected, cell});
                                });
      if (kept > 0) {
        throw;
      }
    }
  }
  return out + kept;
}

template <class Policy, class In, class Stencil, class Out, class CountOut, class Predicate>
void dispatch_copy_if_into(const Policy& policy, In first, const range_end<In>& last, Stencil stencil, Out out,
                           CountOut count_out, Predicate predicate) {
  const device_size size = detail::checked_range<Policy>(first, last);
  if constexpr (can_call<Policy, Predicate>()) {
    const auto memory = detail::checked_selection(first, size, stencil, out);
    const region count_output = detail::region_of("count_out", count_out, 1);
    for (const region& other : memory) {
      detail::require_apart(count_output, other);
    }
    detail::execute(policy, {memory[0], memory[1], memory[2], count_output}, [&](auto strategy, auto& call) {
      if (size.most() == 0) {
        detail::fill(call, detail::as_output(count_out), 1, index_t{0});
      } else {
        detail::run_copy_if(detail::scanner_of(strategy), call,
                            detail::selection_of<Policy>(first, size, stencil, predicate), detail::as_output(out),
                            detail::as_output(count_out));
      }
    });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
