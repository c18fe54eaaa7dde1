// What every policy is made of: a strategy, and the options of a call.
#pragma once

#include <gpuprim/base/strategies.cuh>

#include <type_traits>
#include <utility>

namespace gpuprim::detail {

// The caller's memory resource with its type erased, so that each type of resource does not compile the calls again.
struct resource_reference {
  void* object = nullptr;
  void* (*allocate)(void* object, cudaStream_t, std::size_t bytes, std::size_t alignment) = nullptr;
  void (*deallocate)(void* object, cudaStream_t, void* pointer, std::size_t bytes, std::size_t alignment) = nullptr;
};

struct call_options {
  cudaStream_t stream = nullptr;
  bool has_stream = false; // if not, the call waits for `stream`
  resource_reference resource;
};

struct policy_access;

template <class Policy>
class policy_base {
public:
  /// Enqueues on `stream` and returns without waiting, unless the call returns a result to the host.
  [[nodiscard]] constexpr Policy on(cudaStream_t stream) const {
    Policy copy = static_cast<const Policy&>(*this);
    copy.options_.stream = stream;
    copy.options_.has_stream = true;
    return copy;
  }

  /// The same for a cuda::stream_ref, or anything else whose get() is a stream.
  template <class Stream, class = decltype(std::declval<const Stream&>().get())>
  [[nodiscard]] Policy on(const Stream& stream) const {
    return on(stream.get());
  }

  /// Takes all scratch from `resource`, which has allocate(stream, bytes, alignment) and
  /// deallocate(stream, pointer, bytes, alignment), and must outlive the policy.
  template <class Resource>
  [[nodiscard]] Policy with(Resource& resource) const {
    Policy copy = static_cast<const Policy&>(*this);
    copy.options_.resource = {
        const_cast<std::remove_const_t<Resource>*>(__builtin_addressof(resource)),
        [](void* object, cudaStream_t stream, std::size_t bytes, std::size_t alignment) -> void* {
          return static_cast<Resource*>(object)->allocate(stream, bytes, alignment);
        },
        [](void* object, cudaStream_t stream, void* pointer, std::size_t bytes, std::size_t alignment) {
          static_cast<Resource*>(object)->deallocate(stream, pointer, bytes, alignment);
        }};
    return copy;
  }

private:
  friend Policy;
  friend struct policy_access;
  constexpr policy_base() = default;
  constexpr explicit policy_base(const call_options& options) : options_(options) {}

  call_options options_;
};

template <class Strategy>
class policy : public policy_base<policy<Strategy>> {
public:
  constexpr policy() : policy_base<policy>() {}
  constexpr explicit policy(const call_options& options) : policy_base<policy>(options) {}

  [[nodiscard]] static constexpr const char* name() { return Strategy::name; }

private:
  friend struct policy_access;

  template <class Visitor>
  void visit(Visitor visitor) const {
    visitor(Strategy{});
  }
};

// The library's way into a policy's private parts.
struct policy_access {
  template <class Policy>
  static constexpr const call_options& options_of(const Policy& policy) {
    return policy.options_;
  }

  // Calls visitor(the policy's strategy).
  template <class Policy, class Visitor>
  static void visit_strategy(const Policy& policy, Visitor visitor) {
    policy.visit(visitor);
  }
};

// thrust.cuh specialises this for Thrust's policies. adapt(policy) gives one of ours, whose type is `type`.
template <class Policy, class = void>
struct policy_adapter {
  static constexpr bool adapts = false;
  using type = Policy;

  static const Policy& adapt(const Policy& policy) {
    return policy; // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the call
  }
};

template <class Policy>
inline constexpr bool is_host_policy_v = std::is_same_v<typename policy_adapter<Policy>::type, policy<host_strategy>>;

// Whether any_policy can hold it.
template <class Policy>
inline constexpr bool is_plain_gpu_policy_v =
    std::is_same_v<Policy, policy<naive_strategy<>>> || std::is_same_v<Policy, policy<shared_memory_strategy<>>> ||
    std::is_same_v<Policy, policy<warp_shuffle_strategy<>>> || std::is_same_v<Policy, policy<tuned_strategy<>>>;

} // namespace gpuprim::detail
