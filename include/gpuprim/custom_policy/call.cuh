// What a strategy of your own gets from the library: the call's stream and scratch, and checked launches.
#pragma once

#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim {
namespace detail {
struct strategy_call_access;
} // namespace detail

inline namespace scratch_v2 {

/// Good until the strategy returns. All its work goes to stream(), and it does not wait.
class strategy_call {
public:
  explicit strategy_call(detail::gpu_call& call) : call_(call) {}

  [[nodiscard]] cudaStream_t stream() const { return call_.stream(); }
  [[nodiscard]] int multiprocessors() const { return call_.multiprocessors(); }

  /// Uninitialised elements, with data() and clear(). They are freed in stream order when the result is destroyed.
  template <class T>
  [[nodiscard]] detail::scratch<T> scratch(std::int64_t size) const {
    return {call_, size};
  }

private:
  friend struct detail::strategy_call_access;

  detail::gpu_call& call_;
};

} // namespace scratch_v2

struct detail::strategy_call_access {
  static gpu_call& inner(const strategy_call& call) { return call.call_; }
};

/// launch(call, kernel, {blocks, threads [, shared bytes]}, arguments...). Throws gpuprim::error.
template <class... Parameters, class... Arguments>
static void launch(const strategy_call& call, void (*kernel)(Parameters...), detail::grid shape,
                   const Arguments&... arguments) {
  const detail::gpu_call& inner = detail::strategy_call_access::inner(call);
  if (shape.shared_bytes > 0) { // the kernel's __shared__ variables count towards the limit too
    detail::allow_shared_memory(inner, reinterpret_cast<const void*>(kernel), shape.shared_bytes);
  }
  detail::launch(inner, kernel, shape, arguments...);
}

} // namespace gpuprim
