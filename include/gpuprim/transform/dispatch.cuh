// From the public overloads of transform to a strategy: checks, and the output that makes it conditional.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/transform/host.cuh>
#include <gpuprim/transform/naive.cuh>
#include <gpuprim/transform/shared_memory.cuh>
#include <gpuprim/transform/tiles.cuh>
#include <gpuprim/transform/tuned.cuh>
#include <gpuprim/transform/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Defined in custom_policy/.
template <class Strategy, class Base, class Out, class Op, class... Ins>
void run_transform(custom_strategy<Strategy, Base> strategy, gpu_call& call, const device_size& size, Out out, Op op,
                   Ins... ins);

template <class Out>
region checked_output(Out out, const device_size& size, regions inputs) {
  const region output = detail::region_of("out", out, size);
  for (const region& input : inputs) {
    detail::require_apart_or_in_place(output, input);
  }
  return output;
}

template <class Function, class In1, class In2 = absent>
applied_at<Function, In1, In2> apply_at(Function function, In1 first, In2 second = {}) {
  return {function, first, second};
}

template <bool OnHost, class Strategy, class Call, class Out, class Op, class... Ins>
void transform_ranges(Strategy strategy, Call& call, const device_size& size, Out out, Op op, Ins... ins) {
  const user_function<OnHost, Op> function{op};
  if constexpr ((is_zip_v<Ins> || ...)) {
    detail::run_transform(strategy, call, size, out, detail::apply_at(function, ins...), indices());
  } else {
    detail::run_transform(strategy, call, size, out, function, detail::carried<OnHost>(ins)...);
  }
}

template <class Policy, class Out, class Op, class... Ins>
Out dispatch_transform(const Policy& policy, const device_size& size, const region& input1, const region& input2,
                       Out out, Op op, Ins... ins) {
  if constexpr (can_call<Policy, Op>()) {
    if (size.most() == 0) {
      return out;
    }
    detail::execute(policy, {input1, input2, detail::checked_output(out, size, {input1, input2})},
                    [&](auto strategy, auto& call) {
                      detail::transform_ranges<is_host_policy_v<Policy>>(strategy, call, size, detail::as_output(out),
                                                                         op, detail::as_input(ins)...);
                    });
  }
  return out + size.most();
}

// transform_if copies the stencil to this output, which gets each element of it, or its index if the stencil is a zip.
// It reads the inputs only where the predicate accepts, so they may be out of range elsewhere.
template <class Out, class Op, class Predicate, class In1, class In2, class Stencil>
struct store_if_accepted {
  Out out;
  Op op;
  Predicate predicate;
  In1 first;
  In2 second;
  Stencil stencil;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Judged>
  __host__ __device__ void operator()(index_t i, [[maybe_unused]] const Judged& judged) const {
    if constexpr (is_zip_v<Stencil>) {
      if (predicate.at(i, stencil)) {
        store_result(i, judged);
      }
    } else if (predicate(judged)) {
      store_result(i, judged);
    }
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Judged>
  __host__ __device__ void store_result(index_t i, [[maybe_unused]] const Judged& judged) const {
    if constexpr (!std::is_same_v<In1, absent>) {
      detail::store(out, i, applied_at<const Op&, const In1&, In2>{op, first, second}(i));
    } else if constexpr (is_zip_v<Stencil>) {
      detail::store(out, i, op.at(i, stencil));
    } else {
      detail::store(out, i, op(judged));
    }
  }
};

template <class Policy, class In1, class In2, class Stencil, class Out, class Op, class Predicate>
Out dispatch_transform_if(const Policy& policy, const device_size& size, In1 first1, In2 first2, Stencil stencil,
                          Out out, Op op, Predicate predicate) {
  if constexpr (can_call<Policy, Op, Predicate>()) {
    if (size.most() == 0) {
      return out;
    }
    constexpr bool on_host = is_host_policy_v<Policy>;
    const region input1 = detail::region_of(std::is_same_v<In2, absent> ? "first" : "first1", first1, size);
    const region input2 = detail::region_of("first2", first2, size);
    const region judged = detail::region_of(std::is_same_v<In1, absent> ? "first" : "stencil", stencil, size);
    const region output = detail::checked_output(out, size, {input1, input2, judged});
    const store_if_accepted<decltype(detail::as_output(out)), user_function<on_host, Op>,
                            callable<on_host, bool, Predicate>, input_t<In1>, input_t<In2>, input_t<Stencil>>
        take{detail::as_output(out),   {op}, {predicate}, detail::as_input(first1), detail::as_input(first2),
             detail::as_input(stencil)};
    detail::execute(policy, {input1, input2, judged, output}, [&](auto strategy, auto& call) {
      if constexpr (is_zip_v<Stencil>) {
        detail::run_transform(strategy, call, size, detail::sink_into(take), identity{}, indices());
      } else {
        detail::run_transform(strategy, call, size, detail::sink_into(take), identity{},
                              detail::carried_input<on_host>(stencil));
      }
    });
  }
  return out + size.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
