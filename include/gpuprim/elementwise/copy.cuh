// Copy is the policy's transform, unless an array is in host memory. The copy engine then moves it: straight to the
// other array if that has its type, and otherwise by way of scratch.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The engine needs the size on the host. Without it, pinned memory is left to a kernel, so that nothing waits.
inline bool is_for_copy_engine(const region& memory) {
  cudaPointerAttributes attributes{};
  if (memory.bytes == 0) {
    return false;
  }
  detail::throw_if_failed(cudaPointerGetAttributes(&attributes, memory.start), "looking up a pointer");
  return attributes.type == cudaMemoryTypeUnregistered
             ? detail::host_can_read(memory.start)
             : attributes.type == cudaMemoryTypeHost && memory.size.is_known();
}

inline void copy_by_engine(const gpu_call& call, const void* to, const void* from, std::size_t bytes) {
  if (bytes > 0 && to != from) {
    detail::throw_if_failed(cudaMemcpyAsync(const_cast<void*>(to), from, bytes, cudaMemcpyDefault, call.stream()),
                            "copying");
  }
}

// The iterator, or `staged` in its place if that is not null.
template <class Iterator>
Iterator unless_staged(Iterator iterator, [[maybe_unused]] unsigned char* staged) {
  if constexpr (std::is_pointer_v<Iterator>) {
    return staged != nullptr ? reinterpret_cast<Iterator>(staged) : iterator;
  } else {
    return iterator;
  }
}

// `input` and `output` are empty for a range that is not in host memory.
template <class Strategy, class In, class Out>
void copy_with_host([[maybe_unused]] Strategy strategy, gpu_call& call, In in, index_t count, Out out,
                    [[maybe_unused]] const region& input, [[maybe_unused]] const region& output) {
  if constexpr (copies_bytes_v<Out, In>) {
    detail::copy_by_engine(call, out, in, count * sizeof(value_t<In>));
  } else if (count > 0) {
    const std::size_t in_bytes = count * input.element_bytes;
    const std::size_t out_bytes = count * output.element_bytes;
    const scratch<unsigned char> staged_in(call, static_cast<index_t>(in_bytes));
    const scratch<unsigned char> staged_out(call, static_cast<index_t>(out_bytes));
    detail::copy_by_engine(call, staged_in.data(), input.start, in_bytes);
    if constexpr (std::is_class_v<value_t<Out>>) { // its own assignment must find the old objects
      detail::copy_by_engine(call, staged_out.data(), output.start, out_bytes);
    }
    detail::run_transform(strategy, call, count, detail::unless_staged(out, staged_out.data()), identity{},
                          detail::carried<false>(detail::unless_staged(in, staged_in.data())));
    detail::copy_by_engine(call, output.start, staged_out.data(), out_bytes);
  }
}

template <class Policy, class In, class Out>
void copy_to_range(const Policy& policy, In in, const device_size& size, Out out, [[maybe_unused]] result kind) {
  const region input = detail::region_of("first", in, size);
  const region output = detail::region_of("out", out, size);
  detail::require_apart_or_in_place(output, input);
  if constexpr (!is_host_policy_v<Policy>) {
    const bool from_host = detail::is_for_copy_engine(input);
    const bool to_host = detail::is_for_copy_engine(output);
    if (from_host || to_host) {
      const index_t count = detail::size_on_host(policy, size);
      const region none;
      const auto work = [&](auto strategy, gpu_call& call) {
        detail::copy_with_host(strategy, call, in, count, out, from_host ? input : none, to_host ? output : none);
      };
      detail::execute(policy, {from_host ? none : input, to_host ? none : output}, work, kind);
      return;
    }
  }
  detail::execute_on_range(policy, size, {input, output}, [&](auto strategy, auto& call) {
    constexpr int bytes = size_of<value_t<In>>;
    using mover = with_small_tiles_t<decltype(strategy), copies_bytes_v<Out, In> && widest_access % bytes == 0,
                                     elements_in(widest_access, bytes)>;
    detail::run_transform(mover{}, call, size, out, identity{}, detail::carried<is_host_policy_v<Policy>>(in));
  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
