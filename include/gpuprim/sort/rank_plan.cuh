// Whether ranks suit a sort of numbers (by_ranks.cuh), and with which tiles.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/types/convert.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A pair is two keys of one segment. Counts of keys, pairs and threads are for each multiprocessor.
struct rank_tuning {
  static constexpr int longest_tile = detail::large_block(1024);
  static constexpr int joined_runs = 4; // in each turn of a tile's sort

  // Tiles that hold whole segments need no second kernel.
  static constexpr int longest_short_segment = min_of(longest_tile, 512);
  static constexpr int tile_of_short_segments = 256;
  static constexpr int longest_without_spare = 1024; // of equal segments, which are promised to need none

  // Beyond these, a merge sort or a radix sort is faster.
  static constexpr int most_keys = 1000;
  static constexpr int most_keys_in_short_segments = 2 * most_keys;

  // The radix sort of narrow keys has few passes, and the bits of a float take longer to find than an integer's.
  template <class Order>
  static constexpr index_t most_pairs() {
    if (Order::bit_count <= 16) {
      return Order::bit_count <= 8 ? 3'000'000 : 12'000'000;
    }
    if (is_floating_v<typename Order::key_type>) {
      return Order::bit_count <= 32 ? 22'000'000 : 12'000'000;
    }
    return 34'000'000;
  }

  // Longer tiles make the first kernel slower and the second faster. The best length is about the square root of a
  // multiprocessor's pairs divided by this.
  static constexpr int pairs_per_pair_of_tile = 8;
  // The host cannot see offsets. It plans as if there were at most this many segments, in case one is long.
  static constexpr int planned_segments = 4;

  struct joining {
    static constexpr int threads = 256;
    static constexpr int resident_blocks = 4;
    static constexpr int tiles_at_once = 4; // of a thread
    static constexpr int most_threads = 2048;
    static constexpr int most_threads_by_offsets = 1024; // each also searches the offsets
  };
};

struct rank_plan {
  int tile_length;
  int joining_key_bits; // a block that joins tiles takes 2^bits keys; zero if no segment spans tiles
};

// Threads share a key's tiles while there are enough of those, and the card has room.
inline int joining_key_bits_for(index_t size, index_t tiles_in_segment, index_t most_threads) {
  using tuning = rank_tuning::joining;
  int sharers = 1;
  while (sharers < tuning::threads / warp_size && 2 * size * sharers <= most_threads &&
         index_t{sharers} * tuning::tiles_at_once < tiles_in_segment) {
    sharers *= 2;
  }
  return log2_of(tuning::threads / sharers);
}

// Gives no plan if a merge sort or a radix sort is faster.
template <class Order, class Bounds>
std::optional<rank_plan> plan_ranks(const gpu_call& call, const Bounds& segments) {
  using tuning = rank_tuning;
  constexpr bool has_offsets = Bounds::may_be_empty;
  const index_t multiprocessors = call.multiprocessors();
  const index_t size = segments.size;
  const index_t longest = max_of<index_t>(min_of(detail::longest_of(segments), size), 1);
  // What one tile must hold for a single kernel to do: an equal segment, or with offsets the whole range.
  const index_t unit = has_offsets ? max_of(size, longest) : longest;
  const bool is_short = unit <= tuning::longest_short_segment;
  if (size > multiprocessors * (is_short ? tuning::most_keys_in_short_segments : tuning::most_keys)) {
    return std::nullopt;
  }
  if (is_short || (std::is_same_v<Bounds, equal_bounds> && unit <= tuning::longest_without_spare)) {
    const auto tile_length = static_cast<int>(max_of(tuning::tile_of_short_segments / unit * unit, unit));
    return unit <= tuning::longest_tile ? std::optional(rank_plan{tile_length, 0}) : std::nullopt;
  }

  const index_t length =
      has_offsets ? min_of(size / min_of<index_t>(segments.count, tuning::planned_segments), longest) : longest;
  if (size * length > multiprocessors * tuning::most_pairs<Order>()) {
    return std::nullopt;
  }
  const index_t pairs_of_tile = size * length / (multiprocessors * tuning::pairs_per_pair_of_tile);
  const int balanced = 1 << (detail::log2_rounded_up(pairs_of_tile) / 2);
  const int tile_length = min_of(max_of(balanced, warp_size), +tuning::longest_tile);
  const int threads = has_offsets ? tuning::joining::most_threads_by_offsets : tuning::joining::most_threads;
  return rank_plan{tile_length,
                   detail::joining_key_bits_for(size, divide_up(length, tile_length), multiprocessors * threads)};
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
