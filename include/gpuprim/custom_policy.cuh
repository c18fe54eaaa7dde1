// Policies of your own: a strategy written outside the library, or a built-in one with another shape of block.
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

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/custom_policy/reshaped.cuh>
#include <gpuprim/custom_policy/strategy.cuh>

namespace gpuprim {

template <class Strategy, class Base>
constexpr auto make_policy(const detail::policy<Base>& base) {
  static_assert(!std::is_same_v<Base, detail::host_strategy>, "gpuprim: a policy's base must be a GPU policy");
  static_assert(detail::members_of<Strategy>::any,
                "gpuprim: a strategy needs a static transform, reduce, scan, histogram or transpose");
  return detail::policy<detail::custom_strategy<Strategy, Base>>(detail::policy_access::options_of(base));
}

template <int Threads, class Strategy>
constexpr auto with_block_size(const detail::policy<Strategy>& policy) {
  static_assert(Threads >= 32 && Threads <= 1024 && (Threads & (Threads - 1)) == 0,
                "gpuprim: a block size is a power of two from 32 to 1024");
  return detail::reshaped<Threads, 0>(policy);
}

template <int Items, class Strategy>
constexpr auto with_items_per_thread(const detail::policy<Strategy>& policy) {
  static_assert(Items >= 1 && Items <= 64, "gpuprim: a thread has 1 to 64 items");
  return detail::reshaped<0, Items>(policy);
}

} // namespace gpuprim

#endif
