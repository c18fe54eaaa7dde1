// How a block finds the heads in its tile from the segments, while the tile's elements are still on their way.
#pragma once

#include <gpuprim/device/flagged_tile.cuh>
#include <gpuprim/segmented/search.cuh>

namespace gpuprim::detail {

template <class Tile, class Layout>
struct tile_segments {
  struct storage {
    index_t first_segment;
    index_t last_segment;
    typename Tile::flag_bits head_bits;
  };

  Layout segments;
  int tile_size;

  // Empty segments are work too. Tiles shrink so that, on average, each meets no more segments than it could hold.
  tile_segments(const Layout& layout, int most_elements)
      : segments(layout),
        tile_size(
            layout.count <= layout.size
                ? most_elements
                : static_cast<int>(round_up(signed_128{most_elements} * layout.size / layout.count + 1, warp_size))) {}

  [[nodiscard]] index_t tile_count() const { return divide_up(segments.size, tile_size); }

  // Known without reading memory, and the same as range() unless some elements are outside the segments.
  [[nodiscard]] __device__ tiled_range likely_range() const { return {0, segments.size, tile_size}; }

  [[nodiscard]] __device__ tiled_range range() const {
    return {detail::clamped_offset(segments, 0), detail::clamped_offset(segments, segments.count), tile_size};
  }

  __device__ void warm_up(int /*tile*/) const {}

  // The whole block calls this, and then passes a barrier before it asks for my_heads().
  __device__ void find_heads(storage& shared, void* /*after_values*/, int /*tile*/, index_t first, int count) const {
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
    const auto position_of = [&](index_t segment) { // beyond the tile if it is before
      return static_cast<unsigned>(
          min_of<std::uint64_t>(static_cast<std::uint64_t>(segments.offset(segment)) - first, count));
    };
    const auto mark = [&](unsigned position) {
      if (position < static_cast<unsigned>(count)) {
        atomicOr(shared.head_bits + position / 32, 1U << position % 32);
      }
    };

    if (!Layout::may_be_empty || high - low <= most_segments) {
      // Each thread takes neighbouring segments, so that few lanes queue for one word.
      for (index_t segment = low + thread_index() * batch; segment < high; segment += Tile::threads * batch) {
        unsigned positions[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i) {
          positions[i] = segment + i < high ? position_of(segment + i) : count;
        }
        for (const unsigned position : positions) {
          mark(position);
        }
      }
    } else if constexpr (Layout::may_be_empty) {
      // Mostly empty segments: each thread goes along its own elements, and searches past the empty ones.
      const index_t my_end = first + min_of((thread_index() + 1) * Tile::items, count);
      index_t position = first + thread_index() * Tile::items;
      for (index_t segment = low; position < my_end && segment < high;
           position = max_of(position, segments.offset(++segment))) {
        if (segments.offset(segment + 1) <= position) {
          segment = segments.search(position, segment, high);
        }
        mark(position_of(segment));
      }
    }
  }

  [[nodiscard]] __device__ static typename Tile::flags my_heads(storage& shared, const void* /*after_values*/,
                                                                int /*count*/) {
    return Tile::my_flags(shared.head_bits);
  }

private:
  static constexpr int batch = 8;                          // offsets that a thread loads at once
  static constexpr index_t most_segments = 4 * Tile::size; // that a block goes through one by one
};

} // namespace gpuprim::detail
