// From the public overloads of scan to a strategy: checks and the accumulator's type.
#pragma once

#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/scan/host.cuh>
#include <gpuprim/scan/naive.cuh>
#include <gpuprim/scan/shared_memory.cuh>
#include <gpuprim/scan/tuned.cuh>
#include <gpuprim/scan/warp_shuffle.cuh>
#include <gpuprim/support/adapters.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// In custom_policy/ and distributed/.
template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_scan(custom_strategy<Strategy, Base> strategy, gpu_call& call, Source source, index_t size, Out out,
              const T* init, scan_kind kind, Op op);
template <class Local, class Source, class Out, class T, class Op>
void run_scan(across_ranks<Local> strategy, gpu_call& call, Source source, index_t size, Out out, const T* init,
              scan_kind kind, Op op);

template <class Policy, class In, class Init, class Op, class... Functions>
constexpr bool is_valid_scan() {
  constexpr bool operator_as_init = looks_like_operator_v<Init, value_t<In>>;
  constexpr bool init_as_operator = looks_like_value_v<Op, value_t<In>>;
  static_assert(!operator_as_init,
                "gpuprim: this scan has an operator where init belongs; pass init first, then the operator");
  static_assert(operator_as_init || !init_as_operator,
                "gpuprim: this scan has an init where the operator belongs; pass init first, then the operator");
  return !operator_as_init && !init_as_operator && can_call<Policy, Op, Functions...>();
}

// An init that may be absent, in the accumulator's type.
template <class T>
class converted_init {
public:
  template <class Init>
  explicit converted_init(const Init* init) {
    if (init != nullptr) {
      value_.emplace(detail::convert<T>(*init));
    }
  }

  [[nodiscard]] const T* get() const { return value_ ? detail::address_of(*value_) : nullptr; }

private:
  std::optional<T> value_;
};

// The type of unary(element), in which a scan without an init accumulates. If that is a device lambda's secret, it is
// the output's type, or else the element's.
template <class Unary, class Element, class Output>
auto* result_pointer() {
  if constexpr (!hides_result_type<Unary>()) {
    return static_cast<std::decay_t<decltype(std::declval<Unary&>()(std::declval<Element&>()))>*>(nullptr);
  } else {
    return static_cast<std::conditional_t<is_storable_v<Output>, Output, Element>*>(nullptr);
  }
}

// Without an init, `init` is a null pointer to the type of the transformed elements.
template <class Policy, class In, class Out, class Init, class Op, class Unary = identity>
Out scan(const Policy& policy, In first, In last, Out out, const Init* init, scan_kind kind, Op op, Unary unary = {}) {
  const index_t size = detail::checked_size(first, last);
  if constexpr (is_valid_scan<Policy, In, Init, Op, Unary>()) {
    using rules = accumulation<is_host_policy_v<Policy>, Init, value_t<Out>, Op>;
    using accumulator = typename rules::type;
    if (size == 0 && !spans_ranks_v<Policy>) {
      return out;
    }
    const region input = detail::region_of("first", first, size);
    const region output = detail::region_of("out", out, size);
    detail::require_apart_or_in_place(output, input);

    detail::execute(policy, {input, output}, [&](auto strategy, auto& call) {
      const auto source =
          detail::source_of<accumulator>(detail::transformed<is_host_policy_v<Policy>, accumulator>(first, unary));
      detail::run_scan(strategy, call, source, size, detail::as_output(out), converted_init<accumulator>(init).get(),
                       kind, rules::combiner_for(op));
    });
  }
  return out + size;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
