// Sorts the short segments of numbers in a tile, each in the registers of a team of lanes, by a bitonic network. Sorted
// runs of 1, 2, 4, ... entries are merged in pairs: each entry meets its mirror image, and then the entries at half the
// distance, at a quarter, and so on. The lesser always goes to the left.
//
//   runs      1 4 6 7 | 2 3 5 8
//   mirror    1 4 3 2 | 7 6 5 8       all on the left are now less than all on the right
//   2 apart   1 2 3 4 | 5 6 7 8       and then 1 apart
//
// A network is not stable. So a key that has a value carries its place in its low bits, and a tile in which equal keys
// can be told apart is left to the merges.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/tiles.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct network_tuning {
  static constexpr int items = 8;
  static constexpr int longest = items * warp_size;

  // Every segment of a tile is padded to the same power of two, and longer networks cost more for each entry. These
  // compare that with what a place of the tile costs otherwise. The shortest segments need no merges, and are cheap.
  __device__ static int cost_of_entry(int team_bits) { return team_bits == 0 ? 8 : 2 + team_bits; }
  template <class Entry>
  static constexpr int cost_of_merging = sizeof(Entry) <= 4 ? 13 : 8;
};

template <class Entry>
struct team_network {
  static constexpr int items = network_tuning::items;

  Entry entries[items];

  // Lane i of a team ends with the entries from i * items on.
  __device__ void sort(int team_size) {
#pragma unroll
    for (int run = 1; run < items; run *= 2) {
      order_in_lane(2 * run - 1);
      finish_in_lane(run / 2);
    }
#pragma unroll 1
    for (int run = 1; run < team_size; run *= 2) {
      order_across_lanes<items - 1>(2 * run - 1, run);
#pragma unroll 1
      for (int distance = run / 2; distance > 0; distance /= 2) {
        order_across_lanes<0>(distance, distance);
      }
      finish_in_lane(items / 2);
    }
  }

private:
  // Partners' numbers differ in the bits of `flip`.
  __device__ void order_in_lane(int flip) {
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (item < (item ^ flip)) {
        const Entry mine = entries[item];
        const Entry other = entries[item ^ flip];
        const bool swaps = other < mine;
        entries[item] = swaps ? other : mine;
        entries[item ^ flip] = swaps ? mine : other;
      }
    }
  }

  __device__ void finish_in_lane(int first_distance) {
#pragma unroll
    for (int distance = items / 2; distance > 0; distance /= 2) {
      if (distance <= first_distance) {
        order_in_lane(distance);
      }
    }
  }

  template <int ItemFlip>
  __device__ void order_across_lanes(int lane_flip, int bit_of_right_lane) {
    const bool is_right = (lane_index() & bit_of_right_lane) != 0;
    Entry others[items];
#pragma unroll
    for (int item = 0; item < items; ++item) {
      others[item] = detail::shuffle(entries[item ^ ItemFlip], lane_index() ^ lane_flip);
    }
#pragma unroll
    for (int item = 0; item < items; ++item) {
      entries[item] = (others[item] < entries[item]) != is_right ? others[item] : entries[item];
    }
  }
};

template <class Job>
__device__ constexpr bool fits_networks() {
  if constexpr (Job::order_type::is_by_bits) {
    return !Job::has_values || Job::order_type::bit_count <= 32;
  } else {
    return false;
  }
}

template <class Job>
struct tile_networks {
  using order = typename Job::order_type;
  static constexpr int threads = merge_tuning<Job>::threads;
  static constexpr int items = network_tuning::items;
  static constexpr int place_bits = Job::has_values ? max_of(order::bit_count, 8 * size_of<tile_place>) : 0;
  using entry = std::conditional_t<order::bit_count + place_bits <= 32, unsigned, std::uint64_t>;

  merge_storage<Job>& shared;
  const sort_tile& tile;

  // Gives false, and moves no key, if merges should sort the tile. The whole block calls this.
  template <class Bounds>
  __device__ bool try_sort(const Bounds& segments, int segment_count, int longest) const {
    const int team_bits = detail::log2_rounded_up(divide_up(longest, items));
    const index_t cost = (index_t{segment_count} * items << team_bits) * network_tuning::cost_of_entry(team_bits);
    if (tile.first_number < 0 || longest < 2 || longest > network_tuning::longest ||
        cost > merge_tuning<Job>::size * network_tuning::cost_of_merging<entry> || !prepare()) {
      return false;
    }
    for (int rank = thread_index(); (rank - lane_index()) >> team_bits < segment_count; rank += threads) {
      const interval segment =
          detail::interval_of(segments, tile.first_number + min_of(rank >> team_bits, segment_count - 1));
      const bool is_in_tile =
          rank >> team_bits < segment_count && segment.begin >= tile.first && segment.end <= tile.first + tile.count;
      sort_segment(static_cast<int>(segment.begin - tile.first), is_in_tile ? static_cast<int>(segment.length()) : 0,
                   team_bits);
    }
    return true;
  }

private:
  // Gives false if the tile has a negative zero or a NaN, which its bits alone could not bring back.
  __device__ bool prepare() const {
    if constexpr (Job::has_values || is_floating_v<typename Job::key>) {
      bool has_twin = false; // NOLINT(misc-const-correctness): it may change below
#pragma unroll
      for (int place = thread_index(), item = 0; item < merge_tuning<Job>::items; place += threads, ++item) {
        if constexpr (Job::has_values) {
          shared.origins[place] = static_cast<tile_place>(place); // bad offsets may leave some keys in no segment
        } else {
          has_twin |= order::differs_from_key_of(shared.keys[min_of(place, tile.count - 1)]);
        }
      }
      return __syncthreads_count(has_twin ? 1 : 0) == 0;
    }
    return true;
  }

  __device__ void sort_segment(int begin, int length, int team_bits) const {
    const int team_size = 1 << team_bits;
    const int member = lane_index() & (team_size - 1);
    // Teams start at different items, or segments of a power of two would meet in the same banks.
    const int shuffled = member | lane_index() >> max_of(team_bits, log2_of(warp_size / items)) << team_bits;
    team_network<entry> network;
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const int i = item * team_size ^ shuffled;
      network.entries[item] = i < length ? entry_at(begin + i) : ~entry{0};
    }
    network.sort(team_size);

    const int first = begin + member * items;
    const int rest = length - member * items;
    raw_array<typename Job::key, items> keys;
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if constexpr (!Job::has_values) {
        keys[item] = order::key_of(network.entries[item]);
      } else if (item < rest) {
        keys[item] = shared.keys[static_cast<tile_place>(network.entries[item])];
      }
    }
    __syncwarp();
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (item < rest) {
        shared.keys[first + item] = keys[item];
        if constexpr (Job::has_values) {
          shared.origins[first + item] = static_cast<tile_place>(network.entries[item]);
        }
      }
    }
  }

  __device__ entry entry_at(int place) const {
    return entry{order::bits_of(shared.keys[place])} << place_bits | (Job::has_values ? place : 0);
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
