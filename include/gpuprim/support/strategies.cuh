// The tags that pick a strategy. Each algorithm has one run_ overload per tag, in the file of that name.
#pragma once

#include <gpuprim/support/config.cuh>

namespace gpuprim::detail {

// What with_block_size and with_items_per_thread ask for. Zero leaves the choice to the kernel.
template <int Threads = 0, int Items = 0>
struct block_shape {
  static constexpr int threads = Threads;
  static constexpr int items = Items;

  __host__ __device__ static constexpr int threads_or(int usual) { return Threads > 0 ? Threads : usual; }
  __host__ __device__ static constexpr int items_or(int usual) { return Items > 0 ? Items : usual; }

  // The blocks that have as many threads in all as the usual ones.
  static constexpr int blocks_like(int usual_blocks, int usual_threads) {
    return elements_in(usual_blocks * usual_threads, threads_or(usual_threads));
  }
};

// Which tag runs the derived algorithms. A user's strategy takes over only those whose primitive it has.
template <class Tag>
struct built_in_strategy { // NOLINT(bugprone-crtp-constructor-accessibility): it has no members to misuse
  using built_in = Tag;
  using scanner = Tag;    // for segments, keys and copy_if
  using transposer = Tag; // for the transpose in place
};

template <class Strategy>
typename Strategy::scanner scanner_of(Strategy /*strategy*/) {
  return {};
}

template <class Strategy>
typename Strategy::transposer transposer_of(Strategy /*strategy*/) {
  return {};
}

// Strategies from other headers. Calls are qualified, so each algorithm's front declares its overloads for these.
template <class Strategy, class Base>
struct custom_strategy;
template <class Local>
struct across_ranks;

// Whether a policy, or its strategy, works with other processes. It then has work even when its own range is empty.
template <class PolicyOrStrategy>
inline constexpr bool spans_ranks_v = false;

template <class Shape = block_shape<>>
struct naive_strategy : built_in_strategy<naive_strategy<Shape>> {
  static constexpr const char* name = "naive";
};
template <class Shape = block_shape<>>
struct shared_memory_strategy : built_in_strategy<shared_memory_strategy<Shape>> {
  static constexpr const char* name = "shared_memory";
};
template <class Shape = block_shape<>>
struct warp_shuffle_strategy : built_in_strategy<warp_shuffle_strategy<Shape>> {
  static constexpr const char* name = "warp_shuffle";
};
template <class Shape = block_shape<>>
struct tuned_strategy : built_in_strategy<tuned_strategy<Shape>> {
  static constexpr const char* name = "tuned";
};
struct host_strategy : built_in_strategy<host_strategy> {
  static constexpr const char* name = "host";
};

} // namespace gpuprim::detail
