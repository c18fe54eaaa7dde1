// From the public overloads of scan to a strategy: checks and the accumulator's type.
#pragma once

#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/scan/host.cuh>
#include <gpuprim/scan/naive.cuh>
#include <gpuprim/scan/shared_memory.cuh>
#include <gpuprim/scan/tuned.cuh>
#include <gpuprim/scan/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Init, class Op>
constexpr bool is_valid_scan() {
  constexpr bool operator_as_init = looks_like_operator_v<Init, value_t<In>>;
  constexpr bool init_as_operator = looks_like_value_v<Op, value_t<In>>;
  static_assert(!operator_as_init,
                "gpuprim: this scan has an operator where init belongs; pass init first, then the operator");
  static_assert(operator_as_init || !init_as_operator,
                "gpuprim: this scan has an init where the operator belongs; pass init first, then the operator");
  return !operator_as_init && !init_as_operator && can_call<Policy, Op>();
}

// Without an init, `init` is a null pointer to the elements' type.
template <class Policy, class In, class Out, class Init, class Op>
Out scan(const Policy& policy, In first, In last, Out out, const Init* init, scan_kind kind, Op op) {
  const index_t size = checked_size(first, last);
  if constexpr (is_valid_scan<Policy, In, Init, Op>()) {
    using rules = accumulation<Init, value_t<Out>, Op>;
    using accumulator = typename rules::type;
    if (size == 0) {
      return out;
    }
    const region input = region_of("first", first, size);
    const region output = region_of("out", out, size);
    require_apart_or_in_place(output, input);

    execute(policy, {input, output}, [&](auto strategy, auto& call) {
      const auto run = [&](const accumulator* start) {
        run_scan(strategy, call, source_of<accumulator>(as_input(first)), size, as_output(out), start, kind,
                 rules::combiner_for(op));
      };
      if (init != nullptr) {
        const auto converted = convert<accumulator>(*init);
        run(&converted);
      } else {
        run(nullptr);
      }
    });
  }
  return out + size;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
