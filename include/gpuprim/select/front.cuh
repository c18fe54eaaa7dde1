// From the public overloads of selection to a strategy: checks, and where the count goes.
#pragma once

#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/select/append.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Stencil, class Predicate>
auto selection_of(In first, index_t size, Stencil stencil, Predicate predicate) {
  return selection<input_t<In>, input_t<Stencil>, callable<is_host_policy_v<Policy>, bool, Predicate>>{
      size, as_input(first), as_input(stencil), {predicate}};
}

// How long the output is is not known yet, so only its first element can be checked.
template <class In, class Stencil, class Out>
std::array<region, 3> checked_selection(In first, index_t size, Stencil stencil, Out out) {
  const region input = region_of("first", first, size);
  const region judged = region_of("stencil", stencil, size);
  const region output = region_of("out", out, min_of<index_t>(size, 1));
  require_apart(output, input);
  require_apart(output, judged);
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
Out copy_if(const Policy& policy, In first, In last, Stencil stencil, Out out, Predicate predicate) {
  const index_t size = checked_size(first, last);
  index_t kept = 0;
  if constexpr (can_call<Policy, Predicate>()) {
    if (size == 0) {
      return out;
    }
    const auto selected = selection_of<Policy>(first, size, stencil, predicate);
    try {
      const auto memory = checked_selection(first, size, stencil, out);
      execute_for_value(policy, {memory[0], memory[1], memory[2]}, kept, [&](auto strategy, auto& call, index_t* cell) {
        if constexpr (InOrder) {
          run_copy_if(scanner_of(strategy), call, selected, as_output(out), cell);
        } else {
          run_unordered_copy_if(strategy, call, selected, as_output(out), cell);
        }
      });
    } catch (const std::invalid_argument&) {
      // If nothing is kept, `out` may be anything: the start of an empty vector, or the end of a full one.
      execute_for_value(policy, {region_of("first", first, size), region_of("stencil", stencil, size)}, kept,
                        [&](auto /*strategy*/, auto& call, index_t* cell) {
                          fill(call, cell, 1, index_t{0});
                          for_each_index(call, size, flag_any_kept<decltype(selected)>{selected, cell});
                        });
      if (kept > 0) {
        throw;
      }
    }
  }
  return out + kept;
}

template <class Policy, class In, class Stencil, class Out, class CountOut, class Predicate>
void copy_if_into(const Policy& policy, In first, In last, Stencil stencil, Out out, CountOut count_out,
                  Predicate predicate) {
  const index_t size = checked_size(first, last);
  if constexpr (can_call<Policy, Predicate>()) {
    const auto memory = checked_selection(first, size, stencil, out);
    const region count_output = region_of("count_out", count_out, 1);
    for (const region& other : memory) {
      require_apart(count_output, other);
    }
    execute(policy, {memory[0], memory[1], memory[2], count_output}, [&](auto strategy, auto& call) {
      if (size == 0) {
        fill(call, as_output(count_out), 1, index_t{0});
      } else {
        run_copy_if(scanner_of(strategy), call, selection_of<Policy>(first, size, stencil, predicate), as_output(out),
                    as_output(count_out));
      }
    });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
