// The flags of the tuned segmented scan: the first element of each segment, its head. A block finds the segments that
// touch its tile, and sets a bit for each, while the tile's elements are still on their way.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/search.cuh>
#include <gpuprim/segmented/spread.cuh>
#include <gpuprim/single_pass/flags.cuh>

namespace gpuprim::detail {

template <class Bounds>
struct segment_heads : basic_flags {
  template <class Tile>
  struct storage {
    index_t first_segment;
    index_t last_segment;
    typename Tile::flag_bits head_bits;
  };

  Bounds segments;
  spread_test spread;

  [[nodiscard]] __device__ bool leaves_no_work() const { return spread.leaves_no_work(segments); }

  // Elements before the first segment and after the last are left alone.
  [[nodiscard]] __device__ tiled_range covered(const tiled_range& input) const {
    return {detail::clamped_offset(segments, 0), detail::clamped_offset(segments, segments.count), input.tile_size};
  }

  template <class Tile>
  __device__ void prepare(const Tile& tile, storage<Tile>& shared) const {
    constexpr index_t most_segments = 4 * Tile::size; // that a block goes through one by one
    const index_t first = tile.first;
    const int count = tile.count;

    for (int word = thread_index(); word < size_of<decltype(shared.head_bits)> / 4; word += Tile::threads) {
      shared.head_bits[word] = 0;
    }
    if (warp_index() < 2) {
      const index_t segment = detail::warp_segment_at(segments, warp_index() == 0 ? first : first + count - 1);
      if (lane_index() == 0) {
        (warp_index() == 0 ? shared.first_segment : shared.last_segment) = segment;
      }
    }
    __syncthreads();
    const index_t low = shared.first_segment;
    const index_t high = shared.last_segment + 1;
    const auto position_of = [&](index_t segment) { // `count` if it starts outside the tile
      return static_cast<unsigned>(
          min_of<std::uint64_t>(static_cast<std::uint64_t>(segments.offset(segment)) - first, count));
    };

    if (!Bounds::may_be_empty || high - low <= most_segments) {
      flag_each<Tile::threads>(low, high, count, position_of, shared.head_bits);
    } else if constexpr (Bounds::may_be_empty) {
      // Mostly empty segments: each thread goes along its own elements, and searches past the empty ones.
      const index_t my_end = first + min_of((thread_index() + 1) * Tile::items, count);
      index_t position = first + thread_index() * Tile::items;
      for (index_t segment = low; position < my_end && segment < high;
           position = max_of(position, segments.offset(++segment))) {
        if (segments.offset(segment + 1) <= position) {
          segment = segments.search(position, segment, high);
        }
        if (const unsigned head = position_of(segment); head < static_cast<unsigned>(count)) {
          flag(shared.head_bits, head);
        }
      }
    }
  }

  template <class Tile>
  __device__ static typename Tile::flags of_this_thread(const Tile& /*tile*/, storage<Tile>& shared) {
    return Tile::flags_from(shared.head_bits);
  }

private:
  __device__ static void flag(unsigned* head_bits, unsigned position) {
    atomicOr(head_bits + position / 32, 1U << position % 32);
  }

  // Each thread takes neighbouring segments, and joins the bits of their first word, so that few lanes queue for it.
  template <int Threads, class PositionOf>
  __device__ void flag_each(index_t low, index_t high, unsigned outside, PositionOf position_of,
                            unsigned* head_bits) const {
    constexpr int batch = 8; // offsets that a thread loads at once
    constexpr int round = Threads * batch;
    if constexpr (Bounds::may_be_empty) {
      constexpr int most_prefetched = 4 * round;
      if (thread_index() == 0 && high - low > round) {
        detail::prefetch(segments.offsets + low, static_cast<int>(min_of<index_t>(high - low, most_prefetched)));
      }
    }
    for (index_t segment = low + thread_index() * batch; segment < high; segment += round) {
      unsigned positions[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        positions[i] = segment + i < high ? position_of(segment + i) : outside;
      }
      const unsigned word = positions[0] / 32;
      unsigned bits = 0;
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (positions[i] < outside) {
          if (i == 0 || positions[i] / 32 == word) {
            bits |= 1U << positions[i] % 32;
          } else if (positions[i] != positions[i - 1]) { // empty segments repeat a position
            flag(head_bits, positions[i]);
          }
        }
      }
      if (bits != 0) {
        atomicOr(head_bits + word, bits);
      }
    }
  }
};

} // namespace gpuprim::detail
