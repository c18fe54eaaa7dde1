// From the public overloads of reduce to a strategy: checks, the accumulator's type, and where the result goes.
#pragma once

#include <gpuprim/reduce/host.cuh>
#include <gpuprim/reduce/naive.cuh>
#include <gpuprim/reduce/shared_memory.cuh>
#include <gpuprim/reduce/tuned.cuh>
#include <gpuprim/reduce/warp_shuffle.cuh>
#include <gpuprim/runtime/execute.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Init, class Unary, class Op>
constexpr bool is_valid_reduce() {
  constexpr bool in_order = !looks_like_operator_v<Init, value_t<In>> && !looks_like_value_v<Op, value_t<In>>;
  static_assert(in_order, "gpuprim: reduce takes init first and then the operator; it cannot take an operator alone");
  return in_order && can_call<Policy, Unary, Op>();
}

template <class Policy, class In, class Out, class Unary, class Init, class Op>
void reduce_to_memory(const Policy& policy, In first, In last, Out out, Unary unary, const Init& init, Op op) {
  if constexpr (is_valid_reduce<Policy, In, Init, Unary, Op>()) {
    using rules = accumulation<Init, value_t<Out>, Op>;
    using accumulator = typename rules::type;
    const index_t size = checked_size(first, last);
    const region input = region_of("first", first, size);
    const region output = region_of("out", out, 1);
    require_apart(output, input);

    execute(policy, {input, output}, [&](auto strategy, auto& call) {
      if (size == 0 && !spans_ranks_v<Policy>) {
        fill(call, as_output(out), 1, convert<accumulator>(init));
      } else {
        run_reduce(strategy, call, source_of<accumulator>(as_input(first), unary), size, as_output(out),
                   convert<accumulator>(init), rules::combiner_for(op));
      }
    });
  }
}

template <class Policy, class In, class Unary, class Init, class Op>
Init reduce_to_value(const Policy& policy, In first, In last, Unary unary, const Init& init, Op op) {
  if constexpr (is_valid_reduce<Policy, In, Init, Unary, Op>()) {
    using rules = accumulation<Init, void, Op>;
    using accumulator = typename rules::type;
    const index_t size = checked_size(first, last);
    if (size == 0 && !spans_ranks_v<Policy>) {
      return init;
    }

    auto total = convert<accumulator>(init);
    execute_for_value(policy, {region_of("first", first, size)}, total,
                      [&](auto strategy, auto& call, accumulator* cell) {
                        run_reduce(strategy, call, source_of<accumulator>(as_input(first), unary), size, cell, total,
                                   rules::combiner_for(op));
                      });
    return convert<Init>(total);
  } else {
    return init;
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
