// Policies choose the strategy that runs a call, and say on which stream it runs and where its scratch comes from.
#pragma once

#include <gpuprim/error.cuh>
#include <gpuprim/support/strategies.cuh>

#include <array>
#include <string>
#include <string_view>
#include <utility>

namespace gpuprim {
namespace detail {

// The caller's memory resource with its type erased, so that it multiplies no kernels.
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

// What the library needs of a policy, and users don't.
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

// Specialised for another library's policies, with `type` and adapt(policy), which gives one of ours.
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

} // namespace detail

/// Global memory and global atomics: the first version that anyone writes.
inline constexpr detail::policy<detail::naive_strategy<>> naive{};
/// Works on a copy private to the block, in shared memory.
inline constexpr detail::policy<detail::shared_memory_strategy<>> shared_memory{};
/// Works in registers, and passes values between the lanes of a warp.
inline constexpr detail::policy<detail::warp_shuffle_strategy<>> warp_shuffle{};
/// The default: the fastest way known for the type, size and shape, with repeatable reduce and scan.
inline constexpr detail::policy<detail::tuned_strategy<>> tuned{};
/// Serial, on host memory. Needs no GPU and no driver.
inline constexpr detail::policy<detail::host_strategy> host{};

/// One of the four GPU policies, picked at run time. A call through it compiles all four.
class any_policy : public detail::policy_base<any_policy> {
public:
  constexpr any_policy() : any_policy(tuned) {}

  /// Keeps the policy's stream and resource.
  template <class Strategy>
  constexpr any_policy(const detail::policy<Strategy>& policy)
      : policy_base(detail::policy_access::options_of(policy)), name_(Strategy::name) {
    static_assert(detail::is_plain_gpu_policy_v<detail::policy<Strategy>>,
                  "gpuprim: any_policy holds GPU policies only, and only the four built-in ones as they are; pass any "
                  "other policy to the call itself");
  }

  /// Throws std::invalid_argument, which lists the names, if `name` is not one of them.
  explicit any_policy(std::string_view name);

  [[nodiscard]] constexpr const char* name() const { return name_; }

  /// Compares the strategies alone.
  friend constexpr bool operator==(const any_policy& a, const any_policy& b) {
    return std::string_view(a.name_) == b.name_;
  }
  friend constexpr bool operator!=(const any_policy& a, const any_policy& b) { return !(a == b); }

private:
  friend struct detail::policy_access;

  template <class Visitor>
  void visit(Visitor visitor) const {
    if (*this == tuned) {
      visitor(detail::tuned_strategy<>{});
    } else if (*this == warp_shuffle) {
      visitor(detail::warp_shuffle_strategy<>{});
    } else if (*this == shared_memory) {
      visitor(detail::shared_memory_strategy<>{});
    } else {
      visitor(detail::naive_strategy<>{});
    }
  }

  const char* name_ = nullptr;
};

constexpr std::array<any_policy, 4> gpu_policies() { return {naive, shared_memory, warp_shuffle, tuned}; }

inline any_policy::any_policy(std::string_view name) {
  std::string known;
  for (const any_policy& policy : gpu_policies()) {
    if (name == policy.name()) {
      name_ = policy.name();
      return;
    }
    known += (known.empty() ? "" : ", ") + std::string(policy.name());
  }
  detail::refuse("there is no GPU policy named \"" + std::string(name) + "\"; the names are " + known);
}

template <class Policy>
inline constexpr bool is_policy_v = std::is_same_v<Policy, any_policy> || detail::policy_adapter<Policy>::adapts;
template <class Strategy>
inline constexpr bool is_policy_v<detail::policy<Strategy>> = true;
template <class Policy>
inline constexpr bool is_policy_v<const Policy> = is_policy_v<Policy>;
template <class Policy>
inline constexpr bool is_policy_v<Policy&> = is_policy_v<Policy>;
template <class Policy>
inline constexpr bool is_policy_v<Policy&&> = is_policy_v<Policy>;

namespace detail {

template <class Policy>
using if_policy = std::enable_if_t<is_policy_v<Policy>, int>;

} // namespace detail
} // namespace gpuprim
