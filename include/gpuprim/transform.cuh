// Transform: out[i] = op(x[i]), or op(x[i], y[i]).
//
//   const auto saxpy = [=] __device__(float x, float y) { return a * x + y; };
//   gpuprim::transform(x.begin(), x.end(), y.begin(), y.begin(), saxpy);
//
// - `op` is called once for each element, in no particular order, on copies of the elements.
// - `out` may be either input; any other overlap with an input is refused. Each call returns the end of the output.
#pragma once

#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/transform/host.cuh>
#include <gpuprim/transform/naive.cuh>
#include <gpuprim/transform/shared_memory.cuh>
#include <gpuprim/transform/tuned.cuh>
#include <gpuprim/transform/warp_shuffle.cuh>

namespace gpuprim {
namespace detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class Out, class Op, class... Ins>
Out transform(const Policy& policy, index_t size, const region& input1, const region& input2, Out out, Op op,
              Ins... ins) {
  if constexpr (can_call<Policy, Op>()) {
    if (size == 0) {
      return out;
    }
    const region output = region_of("out", out, size);
    require_apart_or_in_place(output, input1);
    require_apart_or_in_place(output, input2);
    execute(policy, {input1, input2, output}, [&](auto strategy, auto& call) {
      run_transform(strategy, call, size, as_output(out), op, as_input(ins)...);
    });
  }
  return out + size;
}

} // namespace GPUPRIM_ABI
} // namespace detail

inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Out, class Op, detail::if_policy<Policy> = 0>
Out transform(const Policy& policy, In first, In last, Out out, Op op) {
  const detail::index_t size = detail::checked_size(first, last);
  return detail::transform(policy, size, detail::region_of("first", first, size), {}, out, op, first);
}

template <class Policy, class In1, class In2, class Out, class Op, detail::if_policy<Policy> = 0>
Out transform(const Policy& policy, In1 first1, In1 last1, In2 first2, Out out, Op op) {
  const detail::index_t size = detail::checked_size(first1, last1);
  const detail::region input1 = detail::region_of("first1", first1, size);
  return detail::transform(policy, size, input1, detail::region_of("first2", first2, size), out, op, first1, first2);
}

// The same without a policy, under `tuned`.

template <class In, class Out, class Op>
Out transform(In first, In last, Out out, Op op) {
  return gpuprim::transform(tuned, first, last, out, op);
}

template <class In1, class In2, class Out, class Op>
Out transform(In1 first1, In1 last1, In2 first2, Out out, Op op) {
  return gpuprim::transform(tuned, first1, last1, first2, out, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim
