// Policies choose the strategy that runs a call, and say on which stream it runs and where its scratch comes from.
//
// Every policy has these three members. The first two give a changed copy.
//
//   policy.on(stream)       enqueues on the stream, and does not wait unless the call returns a result to the host
//   policy.with(resource)   takes all scratch from the resource
//   policy.name()           such as "tuned"
#pragma once

#include <gpuprim/base/strategies.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/policy/basic_policy.cuh>

#include <array>
#include <string>
#include <string_view>

namespace gpuprim {

/// The type of every policy whose strategy is known when compiling. That is all but any_policy.
template <class Strategy>
using basic_policy = detail::policy<Strategy>;

using naive_policy = basic_policy<detail::naive_strategy<>>;
using shared_memory_policy = basic_policy<detail::shared_memory_strategy<>>;
using warp_shuffle_policy = basic_policy<detail::warp_shuffle_strategy<>>;
using tuned_policy = basic_policy<detail::tuned_strategy<>>;
using host_policy = basic_policy<detail::host_strategy>;

/// Global memory and global atomics: the first version that anyone writes.
inline constexpr naive_policy naive{};
/// Works on a copy private to the block, in shared memory.
inline constexpr shared_memory_policy shared_memory{};
/// Works in registers, and passes values between the lanes of a warp.
inline constexpr warp_shuffle_policy warp_shuffle{};
/// The default: the fastest way known for the type, size and shape, with repeatable reduce and scan.
inline constexpr tuned_policy tuned{};
/// Serial, on host memory. Needs no GPU and no driver.
inline constexpr host_policy host{};

/// One of the four GPU policies, picked at run time. A call through it compiles all four.
class any_policy : public detail::policy_base<any_policy> {
public:
  constexpr any_policy() : any_policy(tuned) {}

  /// Keeps the policy's stream and resource.
  template <class Strategy>
  constexpr any_policy(const basic_policy<Strategy>& policy)
      : policy_base(detail::policy_access::options_of(policy)), name_(Strategy::name) {
    static_assert(detail::is_plain_gpu_policy_v<basic_policy<Strategy>>,
                  "gpuprim: any_policy holds GPU policies only, and only the four built-in ones as they are; pass any "
                  "other policy to the call itself");
  }

  /// Throws std::invalid_argument, which lists the names, if `name` is not one of them.
  explicit any_policy(std::string_view name);

  [[nodiscard]] constexpr const char* name() const { return name_; }

  /// Compares only the strategies, and not the streams or resources.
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

/// The four GPU policies.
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

/// Whether a call takes Policy as its first argument.
template <class Policy>
inline constexpr bool is_policy_v = std::is_same_v<Policy, any_policy> || detail::policy_adapter<Policy>::adapts;
template <class Strategy>
inline constexpr bool is_policy_v<basic_policy<Strategy>> = true;
template <class Policy>
inline constexpr bool is_policy_v<const Policy> = is_policy_v<Policy>;
template <class Policy>
inline constexpr bool is_policy_v<Policy&> = is_policy_v<Policy>;
template <class Policy>
inline constexpr bool is_policy_v<Policy&&> = is_policy_v<Policy>;

} // namespace gpuprim
