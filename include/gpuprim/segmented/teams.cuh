// Reduce of a small input by offsets, if the mean segment is short. Each segment has a team of threads, so there is no
// search, and nothing passes between blocks. The teams suit the mean length. If a team has several warps, each takes a
// piece of the segment. A segment that is too long for the lanes of its team is put on a list, and the block's warps
// then share those out:
//
//   elements   x x x x | x | x x x x x x x x x x x x x x x x | | x x x
//   threads    0 0 1 1   2   later, by one warp or by all        8 8 9
//
// Nothing balances the blocks, so offsets that put very many elements in a few segments go to the general kernel
// (spread.cuh). A tiny input is spared that test, and its second launch.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/underlying.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/segment_lanes.cuh>
#include <gpuprim/segmented/segment_warps.cuh>
#include <gpuprim/segmented/spread.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Tiles are those of segment_warps.
struct teams_tuning {
  static constexpr int batches_for_a_lane = 2; // in a segment of the mean length
  template <class T>
  static constexpr int most_batches_for_a_lane = sizeof(T) <= 4 ? 8 : 4;
  static constexpr int most_tiles_for_a_warp = 4; // unless it is one of the whole block
  static constexpr int enough_for_a_warp = 64;    // elements

  // For each multiprocessor. Up to so many blocks, teams get more lanes than they need, or more warps.
  static constexpr int blocks_for_more_lanes = 4;
  static constexpr int blocks_for_more_warps = 10;
  static constexpr int most_blocks = 32;
  template <class T, class In>
  static constexpr int most_tiles = grows_into_v<T, In> ? 200 : 100; // the general kernel is slower for the first

  // Elements. Totals beyond 16 bytes have short tiles.
  template <class T>
  static constexpr index_t most_untested(index_t tile_size) {
    return sizeof(T) > 16 ? 480 * 1024 / size_of<T> : 96 * tile_size;
  }
  static constexpr int spare_tiles_in_stretch = 32;
};

template <class Warps>
struct teams_storage {
  typename Warps::storage warp_totals;
  int listed[2];                     // for the team's own number of warps, and for all
  std::uint8_t list[Warps::threads]; // the first kind from the front, and the second from the back
};

template <class In, class Bounds, class Out, class T, class Op, class Warps = segment_warps<T, In, Op>>
__global__ void __launch_bounds__(Warps::threads)
    teams_kernel(In in, Bounds segments, int team_bits, int elements_per_block, spread_test spread, Out out, T init,
                 Op op) {
  using tuning = teams_tuning;
  auto& shared = shared_storage<teams_storage<Warps>>();
  const int first_segment = block_index() * (Warps::threads >> team_bits);
  const auto count = static_cast<int>(segments.count);
  const auto start_of = [&](int team) {
    return static_cast<int>(detail::clamped_offset(segments, min_of(first_segment + team, count)));
  };
  const int team = thread_index() >> team_bits;
  const int begin = start_of(team);
  const int length = start_of(team + 1) - begin;
  if (thread_index() == 0) { // so that the elements are on their way while the offsets are
    tiled_range{0, segments.size, elements_per_block}.prefetch_tile(in, block_index());
    shared.listed[0] = 0;
    shared.listed[1] = 0;
  }
  if (!spread.leaves_work_to_first(segments)) {
    return;
  }

  const int lane_bits = min_of(team_bits, 5);
  const int warp_bits = team_bits - lane_bits;
  const bool is_leader = thread_index() == team << team_bits;
  const bool is_short = length <= segment_lanes::batch<T> * tuning::most_batches_for_a_lane<T> << lane_bits;
  const int piece = max_of(((max_of(length, 1) - 1) >> warp_bits) + 1, int{warp_size});
  const int before = (warp_index() & ((1 << warp_bits) - 1)) * piece;
  const int for_lanes = is_short ? min_of(max_of(length - before, 0), piece) : 0;
  const auto store_total = [&](const T& total) { detail::store(out, first_segment + team, op(init, total)); };
  segment_lanes::with_bits(lane_bits, for_lanes)
      .reduce<T>(in + (begin + (for_lanes > 0 ? before : 0)), for_lanes, op, [&](const T& total) {
        if (piece >= length) {
          store_total(total);
        } else {
          shared.warp_totals[warp_index()] = total;
        }
      });
  if (is_leader && length <= 0 && first_segment + team < count) {
    detail::store(out, first_segment + team, init);
  }
  const bool are_all_short = __syncthreads_count(is_short ? 0 : 1) == 0;
  if (is_leader && is_short && piece < length) {
    T total = shared.warp_totals[warp_index()];
#pragma unroll 1
    for (int next = 1; next * piece < length; ++next) {
      total = op(total, shared.warp_totals[warp_index() + next]);
    }
    store_total(total);
  }
  if (are_all_short) {
    return;
  }

  if (is_leader && !is_short) {
    const bool takes_all = length > Warps::tile_size * tuning::most_tiles_for_a_warp << warp_bits;
    const int place = atomicAdd(shared.listed + (takes_all ? 1 : 0), 1);
    shared.list[takes_all ? Warps::threads - 1 - place : place] = static_cast<std::uint8_t>(team);
  }
  __syncthreads();
  const int shared_rounds = divide_up(shared.listed[0] << warp_bits, Warps::warps);
  // The rounds below zero are for the segments that take all warps, at the back of the list.
#pragma unroll 1
  for (int round = -shared.listed[1]; round < shared_rounds; ++round) {
    const int place = round < 0 ? Warps::threads + round : (round * Warps::warps + warp_index()) >> warp_bits;
    const bool has_segment = round < 0 || place < shared.listed[0];
    const int taken = has_segment ? shared.list[place] : 0;
    const int start = start_of(taken);
    const maybe<T> total = Warps{round < 0 ? Warps::most_bits : warp_bits}.reduce(
        in + start, has_segment ? start_of(taken + 1) - start : 0, op, shared.warp_totals);
    if (total.present) {
      detail::store(out, first_segment + taken, op(init, total.value));
    }
    __syncthreads(); // the warps' totals have been read
  }
}

// The size of the teams.
template <class T, class In, class Op>
class segment_teams : public simpler_grid {
public:
  template <class Bounds>
  segment_teams(const gpu_call& call, const Bounds& segments) {
    const index_t multiprocessors = call.multiprocessors();
    if (!segments.limit.is_known() || segments.count == 0 ||
        segments.size / multiprocessors > tile_size * tuning::most_tiles<T, In>) {
      return;
    }
    const auto mean = static_cast<int>(segments.size / segments.count);
    const auto blocks_with = [&](int bits) { return divide_up(segments.count, warps::threads >> bits); };
    // Teams double while the grid stays small. Even a small part of a tile is worth another warp, as a short tile is
    // slow.
    const auto may_double = [&](int bits) {
      const int own_warps = (1 << bits) / warp_size;
      const int most_blocks = own_warps > 0 ? tuning::blocks_for_more_warps : tuning::blocks_for_more_lanes;
      const bool has_work_for_more =
          own_warps == 0 || mean > min_of<index_t>(tile_size / 4, tuning::enough_for_a_warp) * own_warps;
      return own_warps < warps::warps && has_work_for_more && blocks_with(bits + 1) <= multiprocessors * most_blocks;
    };
    int bits = segment_lanes::with_about(tuning::batches_for_a_lane * segment_lanes::batch<T>, mean).bits;
    while (may_double(bits)) {
      ++bits;
    }
    if (blocks_with(bits) > multiprocessors * tuning::most_blocks) {
      return;
    }
    team_bits_ = bits;
    blocks = blocks_with(bits);
    if (segments.size > tuning::most_untested<T>(tile_size)) {
      spread = spread_test::of_blocks(segments, warps::threads >> bits, tile_size * tuning::spare_tiles_in_stretch);
    }
  }

  // Gives whether there was anything to launch.
  template <class Bounds, class Out>
  bool run(gpu_call& call, In in, const Bounds& segments, Out out, const T& init, Op op) const {
    if (blocks > 0) {
      detail::launch(call, teams_kernel<In, Bounds, Out, T, Op>, {blocks, warps::threads, sizeof(teams_storage<warps>)},
                     in, segments, team_bits_, static_cast<int>(divide_up(segments.size, blocks)), spread, out, init,
                     op);
    }
    return blocks > 0;
  }

private:
  using tuning = teams_tuning;
  using warps = segment_warps<T, In, Op>;
  static constexpr index_t tile_size = warps::tile_size;

  int team_bits_ = 0;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
