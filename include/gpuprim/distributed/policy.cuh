// A GPU policy and a communicator as one policy. The single-GPU calls then do all their checks and choose the
// accumulator, and their run_ overloads for this strategy add the exchange.
#pragma once

#include <gpuprim/base/strategies.cuh>
#include <gpuprim/distributed/communicator.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/policy/basic_policy.cuh>

namespace gpuprim {
namespace detail {

template <class Local>
struct across_ranks {
  Local local;
  const nccl_link& link;
};

template <class Local>
struct distributed_policy {
  Local local;
  nccl_link link;
  call_options options_ = policy_access::options_of(local);

  template <class Visitor>
  void visit(Visitor visitor) const {
    policy_access::visit_strategy(local,
                                  [&](auto strategy) { visitor(across_ranks<decltype(strategy)>{strategy, link}); });
  }
};

template <class Local>
inline constexpr bool spans_ranks_v<across_ranks<Local>> = true;
template <class Local>
inline constexpr bool spans_ranks_v<distributed_policy<Local>> = true;

template <class Policy>
auto across(const Policy& policy, const distributed::communicator& comm) {
  static_assert(!is_host_policy_v<Policy>, "gpuprim: a distributed call needs a GPU policy");
  return distributed_policy<typename policy_adapter<Policy>::type>{policy_adapter<Policy>::adapt(policy),
                                                                   nccl_link(comm)};
}

} // namespace detail

template <class Local>
inline constexpr bool is_policy_v<detail::distributed_policy<Local>> = true;

} // namespace gpuprim
