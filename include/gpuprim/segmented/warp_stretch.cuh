// One warp reducing the segments in its stretch of the work, tile by tile.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/device/warp_share.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/underlying.cuh>
#include <gpuprim/segmented/search.cuh>

namespace gpuprim::detail {

// The two segments that a warp may share with its neighbours: the one open at its start, and the one open at its end.
template <class T>
struct loose_ends {
  index_t first_segment;
  bool ends_first;   // whether that segment ends here
  maybe<T> leading;  // if so, the fold of its elements here
  maybe<T> trailing; // of the segment that is open at the end
};

template <class Tile, class Bounds, class Out, class T, class Op>
struct warp_stretch {
  static constexpr int batch = 4; // rounds of 32 offsets that are asked for at once

  Tile& tile;
  loose_ends<T>& loose;
  const Bounds& segments;
  const Out& out;
  const T& init;
  const Op& op;
  path_point now;
  path_point end;

  template <class In>
  __device__ void reduce(In in) {
    if (lane_index() == 0) {
      loose = {now.segment, now.segment < end.segment, {}, {}};
    }
    tile.clear_heads();
    bool is_first = true; // whether the open segment is the first
    index_t next_end = end_of_open_segment();
    maybe<T> carry; // in lane 0
    // The first tile is short, so that the others are aligned.
    int count = count_from(now.position, Tile::size - static_cast<int>(now.position % Tile::size));
    auto loaded = Tile::load(in + now.position, count);
    do {
      tile.template stage<In>(loaded, count);
      const int next_count = count_from(now.position + count, Tile::size);
      loaded = Tile::load(in + (now.position + count), next_count); // on its way while this tile is worked on
      if (count == Tile::size && next_end > now.position + count) {
        carry.append(maybe<T>{tile.fold(op), lane_index() == 0}, op); // the other lanes hold only part of the fold
      } else {
        const int ended = mark_heads(count);
        const T before = tile.scan_in_lanes(carry, op);
        const int last_end = store_totals(ended, count, before, is_first);
        carry = tile.total_of(last_end, count, before, op);
        is_first &= ended == 0;
        now.segment += ended;
        next_end = end_of_open_segment();
      }
      now.position += count;
      count = next_count;
      if constexpr (grows_into_v<T, In> && sizeof(T) <= 2 * widest_access) {
        // Staged totals lose their constant fields, which make the operator cheap. So a long segment goes on as in the
        // plain reduce, up to a last tile that holds its end.
        using plain = warp_share<block_config<>, source<T, In>, Op>;
        if (const index_t open = min_of(next_end, end.position) - now.position - 1; open >= plain::tile_size) {
          const source<T, In> elements{in, {}};
          const index_t start = now.position;
          now.position += open - open % plain::tile_size;
          const T total = plain(elements, now.position, op, nullptr).fold_whole({start, now.position});
          carry.append(maybe<T>{total, lane_index() == 0}, op);
          count = count_from(now.position, Tile::size);
          loaded = Tile::load(in + now.position, count);
        }
      }
    } while (count > 0);
    if (lane_index() == 0) {
      loose.trailing = carry;
    }
  }

private:
  [[nodiscard]] __device__ int count_from(index_t position, int most) const {
    return static_cast<int>(min_of<index_t>(max_of<index_t>(end.position - position, 0), most));
  }

  [[nodiscard]] __device__ index_t end_of_open_segment() const {
    return now.segment < end.segment ? segments.offset(now.segment + 1) : INT64_MAX;
  }

  // Marks where segments start in the tile, and gives the number of those that end in it.
  __device__ int mark_heads(int count) {
    const auto left = static_cast<int>(min_of<index_t>(end.segment - now.segment, INT32_MAX));
    const auto ends = segments.ends_from(now.segment, now.position, count + 1);
    tile.mark_heads_from(count);
    for (int ended = 0;;) {
      int positions[batch];
#pragma unroll
      for (int round = 0; round < batch; ++round) {
        const int ahead = ended + round * warp_size + lane_index();
        positions[round] = ahead < left ? ends.checked(ahead) : count + 1;
      }
#pragma unroll
      for (const int position : positions) {
        if (position < count) {
          tile.is_head[position] = true;
        }
        const unsigned within = __ballot_sync(whole_warp, position <= count ? 1 : 0);
        if (within != whole_warp) {
          return ended + __popc(within);
        }
        ended += warp_size;
      }
    }
  }

  // Stores the totals of the `ended` segments, and gives the position at which the last of them ends.
  __device__ int store_totals(int ended, int count, const T& before, bool is_first) {
    const auto ends = segments.ends_from(now.segment, now.position, count);
    const Out totals = out + now.segment;
    int last_end = 0;
#pragma unroll 1
    for (int ahead = lane_index(); ahead - lane_index() < ended; ahead += warp_size) {
      const int my_end = ends.unchecked(min_of(ahead, ended - 1));
      const int left_end = detail::shuffle(my_end, lane_index() - 1);
      const maybe<T> total = tile.total_of(lane_index() > 0 ? left_end : last_end, my_end, before, op);
      if (is_first && ahead == 0) {
        loose.leading = total;
      } else if (ahead < ended) {
        detail::store(totals, ahead, total.present ? op(init, total.value) : init);
      }
      last_end = detail::shuffle(my_end, warp_size - 1);
    }
    return last_end;
  }
};

} // namespace gpuprim::detail
