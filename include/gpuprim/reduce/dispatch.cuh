// From the public overloads of reduce to a strategy: checks, the accumulator's type, and where the result goes.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/reduction.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/reduce/host.cuh>
#include <gpuprim/reduce/naive.cuh>
#include <gpuprim/reduce/shared_memory.cuh>
#include <gpuprim/reduce/tuned.cuh>
#include <gpuprim/reduce/warp_shuffle.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// These two are defined in custom_policy/ and distributed/.
template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_reduce(custom_strategy<Strategy, Base> strategy, gpu_call& call, Source source, const device_size& size,
                Out out, const T& init, Op op);
template <class Local, class Source, class Out, class T, class Op>
void run_reduce(across_ranks<Local> strategy, gpu_call& call, Source source, const device_size& size, Out out,
                const T& init, Op op);

// Kernels load the elements in wide words, and then apply the function. A zip iterator is the exception: its function
// may leave some parts unread, so it reads for itself.
template <bool OnHost, class T, class In, class Unary>
auto reduce_source(In first, Unary unary) {
  if constexpr (is_zip_v<In> && !std::is_same_v<Unary, with_index>) {
    return detail::source_of<T>(detail::transformed<OnHost, T>(first, unary));
  } else {
    return detail::source_of<T>(detail::carried_input<OnHost>(first), unary);
  }
}

template <class Policy, class In, class Out, class Unary, class Init, class Op>
void reduce_to_memory(const Policy& policy, In first, const range_end<In>& last, Out out, Unary unary, const Init& init,
                      Op op) {
  if constexpr (is_valid_reduce<Policy, In, Init, Unary, Op>()) {
    using rules = reduction<is_host_policy_v<Policy>, In, Unary, Init, value_t<Out>, Op>;
    rules::warn();
    using accumulator = typename rules::type;
    const device_size size = detail::checked_range<Policy>(first, last);
    const region input = detail::region_of("first", first, size);
    const region output = detail::region_of("out", out, 1);
    detail::require_apart(output, input);

    detail::execute(policy, {input, output}, [&](auto strategy, auto& call) {
      if (size.most() == 0 && !spans_ranks_v<Policy>) {
        detail::fill(call, rules::output_for(out), 1, detail::convert<accumulator>(init));
      } else {
        detail::run_reduce(strategy, call, detail::reduce_source<is_host_policy_v<Policy>, accumulator>(first, unary),
                           size, rules::output_for(out), detail::convert<accumulator>(init), rules::combiner_for(op));
      }
    });
  }
}

template <class Policy, class In, class Unary, class Init, class Op>
Init reduce_to_value(const Policy& policy, In first, const range_end<In>& last, Unary unary, const Init& init, Op op) {
  if constexpr (is_valid_reduce<Policy, In, Init, Unary, Op>()) {
    using rules = reduction<is_host_policy_v<Policy>, In, Unary, Init, void, Op>;
    rules::warn();
    using accumulator = typename rules::type;
    const device_size size = detail::checked_range<Policy>(first, last);
    if (size.most() == 0 && !spans_ranks_v<Policy>) {
      return init;
    }

    auto total = detail::convert<accumulator>(init);
    detail::execute_for_value(
        policy, {detail::region_of("first", first, size)}, total, [&](auto strategy, auto& call, accumulator* cell) {
          detail::run_reduce(strategy, call, detail::reduce_source<is_host_policy_v<Policy>, accumulator>(first, unary),
                             size, cell, total, rules::combiner_for(op));
        });
    return rules::result_of(total);
  } else {
    return init;
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
