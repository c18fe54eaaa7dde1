// From the public overloads of transform to a strategy: checks, and the output that makes it conditional.
#pragma once

#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/support/adapters.cuh>
#include <gpuprim/transform/host.cuh>
#include <gpuprim/transform/naive.cuh>
#include <gpuprim/transform/shared_memory.cuh>
#include <gpuprim/transform/tuned.cuh>
#include <gpuprim/transform/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Out>
region checked_output(Out out, index_t size, regions inputs) {
  const region output = region_of("out", out, size);
  for (const region& input : inputs) {
    require_apart_or_in_place(output, input);
  }
  return output;
}

template <class Policy, class Out, class Op, class... Ins>
Out transform(const Policy& policy, index_t size, const region& input1, const region& input2, Out out, Op op,
              Ins... ins) {
  if constexpr (can_call<Policy, Op>()) {
    if (size == 0) {
      return out;
    }
    execute(policy, {input1, input2, checked_output(out, size, {input1, input2})}, [&](auto strategy, auto& call) {
      run_transform(strategy, call, size, as_output(out), op, as_input(ins)...);
    });
  }
  return out + size;
}

// Takes each element of the stencil. The inputs are read only where it is accepted, as a masked gather needs.
template <class Out, class Op, class Predicate, class In1, class In2>
struct store_if_accepted {
  Out out;
  Op op;
  Predicate predicate;
  In1 first;
  In2 second;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Judged>
  __host__ __device__ void operator()(index_t i, const Judged& judged) const {
    if (!predicate(judged)) {
      return;
    }
    if constexpr (std::is_same_v<In1, absent>) {
      op.store_result(out, i, judged);
    } else if constexpr (std::is_same_v<In2, absent>) {
      op.store_result(out, i, load(first, i));
    } else {
      op.store_result(out, i, load(first, i), load(second, i));
    }
  }
};

template <class Policy, class In1, class In2, class Stencil, class Out, class Op, class Predicate>
Out transform_if(const Policy& policy, index_t size, In1 first1, In2 first2, Stencil stencil, Out out, Op op,
                 Predicate predicate) {
  if constexpr (can_call<Policy, Op, Predicate>()) {
    if (size == 0) {
      return out;
    }
    constexpr bool on_host = is_host_policy_v<Policy>;
    const region input1 = region_of(std::is_same_v<In2, absent> ? "first" : "first1", first1, size);
    const region input2 = region_of("first2", first2, size);
    const region judged = region_of(std::is_same_v<In1, absent> ? "first" : "stencil", stencil, size);
    const region output = checked_output(out, size, {input1, input2, judged});
    const store_if_accepted<decltype(as_output(out)), callable<on_host, void, Op>, callable<on_host, bool, Predicate>,
                            input_t<In1>, input_t<In2>>
        take{as_output(out), {op}, {predicate}, as_input(first1), as_input(first2)};
    execute(policy, {input1, input2, judged, output}, [&](auto strategy, auto& call) {
      run_transform(strategy, call, size, sink_into(take), identity{}, as_input(stencil));
    });
  }
  return out + size;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
