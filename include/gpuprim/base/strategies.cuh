// The tags that pick a strategy. Each algorithm overloads its run_ function on them: run_reduce for naive_strategy is
// in reduce/naive.cuh, and so on.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

// What with_block_size and with_items_per_thread ask for. Zero leaves the choice to the kernel.
template <int Threads = 0, int Items = 0>
struct block_config {
  static constexpr int threads = Threads;
  static constexpr int items = Items;

  __host__ __device__ static constexpr int threads_or(int usual) { return Threads > 0 ? Threads : usual; }
  __host__ __device__ static constexpr int items_or(int usual) { return Items > 0 ? Items : usual; }

  // How many blocks of the chosen size have as many threads as `usual_blocks` of the usual size.
  static constexpr int blocks_like(int usual_blocks, int usual_threads) {
    return elements_in(usual_blocks * usual_threads, threads_or(usual_threads));
  }
};

// Names the tags that run the algorithms which are built on a primitive. For a built-in strategy that is always itself.
// A user's strategy takes over only the algorithms whose primitive it has, and leaves the others to its base.
template <class Tag>
struct built_in_strategy { // NOLINT(bugprone-crtp-constructor-accessibility): it has no members to misuse
  using built_in = Tag;
  using transformer = Tag; // for merges and binary searches
  using reducer = Tag;     // for find
  using scanner = Tag;     // for segments, keys, selections and sets
  using transposer = Tag;  // for the transpose in place
  using sorter = Tag;      // for sorts, which use the histogram, the scan and the transform
};

template <class Strategy>
typename Strategy::transformer transformer_of(Strategy /*strategy*/) {
  return {};
}

template <class Strategy>
typename Strategy::reducer reducer_of(Strategy /*strategy*/) {
  return {};
}

template <class Strategy>
typename Strategy::scanner scanner_of(Strategy /*strategy*/) {
  return {};
}

template <class Strategy>
typename Strategy::transposer transposer_of(Strategy /*strategy*/) {
  return {};
}

template <class Strategy>
typename Strategy::sorter sorter_of(Strategy /*strategy*/) {
  return {};
}

// The strategies of custom_policy.cuh and distributed.cuh. A qualified call sees only the overloads declared before it,
// so each algorithm's dispatch.cuh declares its overloads for these two.
template <class Strategy, class Base>
struct custom_strategy;
template <class Local>
struct across_ranks;

// Whether a policy, or its strategy, works with other processes. It then has work even when its own range is empty.
template <class PolicyOrStrategy>
inline constexpr bool spans_ranks_v = false;

template <class Config = block_config<>>
struct naive_strategy : built_in_strategy<naive_strategy<Config>> {
  static constexpr const char* name = "naive";
};
template <class Config = block_config<>>
struct shared_memory_strategy : built_in_strategy<shared_memory_strategy<Config>> {
  static constexpr const char* name = "shared_memory";
};
template <class Config = block_config<>>
struct warp_shuffle_strategy : built_in_strategy<warp_shuffle_strategy<Config>> {
  static constexpr const char* name = "warp_shuffle";
};
template <class Config = block_config<>>
struct tuned_strategy : built_in_strategy<tuned_strategy<Config>> {
  static constexpr const char* name = "tuned";
};
struct host_strategy : built_in_strategy<host_strategy> {
  static constexpr const char* name = "host";
};

template <class Strategy>
inline constexpr bool is_tuned_v = false;
template <class Config>
inline constexpr bool is_tuned_v<tuned_strategy<Config>> = true;

// The tuned transform, for work that only moves elements. That is faster if fewer sectors are under way at a time.
template <int Items>
struct small_tiles_strategy {};

template <class Strategy, bool Applies, int Items>
using with_small_tiles_t =
    std::conditional_t<std::is_same_v<Strategy, tuned_strategy<>> && Applies, small_tiles_strategy<Items>, Strategy>;

} // namespace gpuprim::detail
