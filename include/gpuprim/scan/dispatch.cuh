// From the public overloads of scan to a strategy: checks and the accumulator's type.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/scan/host.cuh>
#include <gpuprim/scan/naive.cuh>
#include <gpuprim/scan/shared_memory.cuh>
#include <gpuprim/scan/tuned.cuh>
#include <gpuprim/scan/warp_shuffle.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// These two are defined in custom_policy/ and distributed/.
template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_scan(custom_strategy<Strategy, Base> strategy, gpu_call& call, Source source, const device_size& size, Out out,
              const T* init, scan_kind kind, Op op);
template <class Local, class Source, class Out, class T, class Op>
void run_scan(across_ranks<Local> strategy, gpu_call& call, Source source, const device_size& size, Out out,
              const T* init, scan_kind kind, Op op);

// A null pointer to the type of unary(element), in which a scan without an init accumulates. If the host cannot know
// that type, the output's stands in, or else the element's.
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
Out scan(const Policy& policy, In first, const range_end<In>& last, Out out, const Init* init, scan_kind kind, Op op,
         Unary unary = {}) {
  const device_size size = detail::checked_range<Policy>(first, last);
  if constexpr (is_valid_scan<Policy, In, Init, Op, Unary>()) {
    detail::warn_if_init_is_narrow<In, Init, value_t<Out>, Op, Unary>();
    using rules = accumulation<is_host_policy_v<Policy>, Init, value_t<Out>, Op>;
    using accumulator = typename rules::type;
    if (size.most() == 0 && !spans_ranks_v<Policy>) {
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
  return out + size.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
