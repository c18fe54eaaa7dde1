// Policies of your own: a strategy written outside the library, or a built-in one with another size of block.
//
//   struct my_strategy {
//     static constexpr const char* name = "mine";
//     template <class In, class Out, class T, class Op>
//     static void reduce(gpuprim::strategy_call call, In in, std::int64_t size, Out out, T init, Op op);
//   };
//   constexpr auto mine = gpuprim::make_policy<my_strategy>(gpuprim::tuned);   // all else runs as under tuned
//   constexpr auto small = gpuprim::with_block_size<64>(gpuprim::shared_memory);
//
// A strategy has any of transform, reduce, scan, histogram and transpose; custom_policy/strategy.cuh calls them.
// Each result keeps its base's stream and resource.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/strategies.cuh>
#include <gpuprim/custom_policy/call.cuh>
#include <gpuprim/custom_policy/configured.cuh>
#include <gpuprim/custom_policy/functions.cuh>
#include <gpuprim/custom_policy/strategy.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/policy/basic_policy.cuh>

namespace gpuprim {

/// A policy that runs the functions of Strategy, and runs everything else as `base` does.
template <class Strategy, class Base>
constexpr auto make_policy(const basic_policy<Base>& base) {
  static_assert(!std::is_same_v<Base, detail::host_strategy>, "gpuprim: a policy's base must be a GPU policy");
  static_assert(detail::has_any_function_v<Strategy>,
                "gpuprim: a strategy needs a static transform, reduce, scan, histogram or transpose");
  return basic_policy<detail::custom_strategy<Strategy, Base>>(detail::policy_access::options_of(base));
}

/// A built-in GPU policy with Threads threads in each block: a power of two from 32 to 1024.
template <int Threads, class Strategy>
constexpr auto with_block_size(const basic_policy<Strategy>& policy) {
  static_assert(Threads >= 32 && Threads <= 1024 && (Threads & (Threads - 1)) == 0,
                "gpuprim: a block size is a power of two from 32 to 1024");
  return detail::configured<Threads, 0>(policy);
}

/// A built-in GPU policy in which each thread takes Items elements at a time: from 1 to 64.
template <int Items, class Strategy>
constexpr auto with_items_per_thread(const basic_policy<Strategy>& policy) {
  static_assert(Items >= 1 && Items <= 64, "gpuprim: a thread has 1 to 64 items");
  return detail::configured<0, Items>(policy);
}

} // namespace gpuprim

#endif
