// Reduce of a small input by offsets whose mean segment is long enough for a warp. Each segment has a team of warps
// (segment_warps.cuh), so there is no search, and nothing passes between blocks. One that is far longer than the mean
// waits for a round of its own, in which all warps of the block take it.
//
// As for teams.cuh, offsets that put very many elements in a few segments go to the general kernel (spread.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/underlying.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/segment_warps.cuh>
#include <gpuprim/segmented/spread.cuh>
#include <gpuprim/segmented/teams.cuh>

#include <cmath>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct warp_teams_tuning : teams_tuning {
  // A team doubles while each warp keeps so much of a mean segment. In order, a warp's last steps take longer.
  static constexpr int quarter_tiles_for_a_warp(bool commutes) { return commutes ? 3 : 12; }
  static constexpr int most_means_for_a_team = 3;
  static constexpr int most_tiles_in_mean_segment = 48;
  static constexpr int deviations_by_chance = 3;
  // For each multiprocessor. The general kernel takes long to start, but then shares the work out better.
  template <class T, class In, class Op>
  static constexpr int most_tiles = grows_into_v<T, In> ? 600
                                    : Op::commutes      ? 160
                                                        : 100;
};

template <class In, class Bounds, class Out, class T, class Op, class Warps = segment_warps<T, In, Op>>
__global__ void __launch_bounds__(Warps::threads)
    warp_teams_kernel(In in, Bounds segments, int team_bits, int longest_for_team, int elements_per_block,
                      spread_test spread, Out out, T init, Op op) {
  // In every warp, the first lanes stand for the block's segments.
  const int first_segment = block_index() * (Warps::warps >> team_bits);
  const int count = min_of(static_cast<int>(segments.count) - first_segment, Warps::warps >> team_bits);
  const auto begin = static_cast<int>(detail::clamped_offset(segments, first_segment + min_of(lane_index(), count)));
  if (thread_index() == 0) { // so that the elements are on their way while the offsets are
    tiled_range{0, segments.size, elements_per_block}.prefetch_tile(in, block_index());
  }
  if (!spread.leaves_work_to_first(segments)) {
    return;
  }
  const int length = detail::shuffle(begin, min_of(lane_index() + 1, count)) - begin;
  if (thread_index() < count && length <= 0) {
    detail::store(out, first_segment + thread_index(), init);
  }

  unsigned waiting = __ballot_sync(whole_warp, length > longest_for_team ? 1 : 0);
  Warps warps{team_bits};
  int taken = warp_index() >> team_bits;
#pragma unroll 1
  while (true) {
    const int taken_length = (waiting >> taken & 1U) == 0 ? max_of(detail::shuffle(length, taken), 0) : 0;
    const maybe<T> total =
        warps.reduce(in + detail::shuffle(begin, taken), taken_length, op, shared_storage<typename Warps::storage>());
    if (total.present) {
      detail::store(out, first_segment + taken, op(init, total.value));
    }
    if (waiting == 0) {
      return;
    }
    warps.bits = Warps::most_bits;
    taken = __ffs(static_cast<int>(waiting)) - 1;
    waiting &= waiting - 1;
    __syncthreads(); // the warps' totals have been read
  }
}

// The size of the teams.
template <class T, class In, class Op>
class warp_teams : public simpler_grid {
public:
  // Shorter segments leave too much of a tile empty.
  static constexpr index_t least_mean = max_of(256, segment_warps<T, In, Op>::tile_size / 4);

  template <class Bounds>
  warp_teams(const gpu_call& call, const Bounds& segments) {
    if (!segments.limit.is_known() || segments.count == 0 ||
        segments.size / segments.count > tile_size * tuning::most_tiles_in_mean_segment ||
        segments.size / call.multiprocessors() > tile_size * tuning::most_tiles<T, In, Op>) {
      return;
    }
    const index_t mean = segments.size / segments.count;
    const auto blocks_with = [&](int bits) { return divide_up(segments.count, warps::warps >> bits); };
    const auto suits = [&](int bits) {
      const bool is_small = blocks_with(bits) <= call.multiprocessors() * tuning::blocks_for_more_lanes;
      return mean >> bits >= (is_small ? min_of<index_t>(tile_size / 4, tuning::enough_for_a_warp)
                                       : tile_size * tuning::quarter_tiles_for_a_warp(Op::commutes) / 4);
    };
    while (team_bits_ < warps::most_bits && suits(team_bits_ + 1)) {
      ++team_bits_;
    }
    if (blocks_with(team_bits_) > call.multiprocessors() * tuning::most_blocks) {
      return;
    }
    blocks = blocks_with(team_bits_);
    longest_for_team_ =
        max_of(tile_size * tuning::most_tiles_for_a_warp << team_bits_, mean * tuning::most_means_for_a_team);
    if (segments.size > tuning::most_untested<T>(tile_size)) {
      // If lengths vary by about their mean, that of n segments varies by sqrt(n) times as much.
      const double deviation =
          static_cast<double>(mean) * std::sqrt(divide_up(segments.count, spread_test::most_stretches));
      spread = spread_test::of_blocks(segments, warps::warps >> team_bits_,
                                      tile_size * tuning::spare_tiles_in_stretch +
                                          static_cast<index_t>(tuning::deviations_by_chance * deviation));
    }
  }

  // Gives whether there was anything to launch.
  template <class Bounds, class Out>
  bool run(gpu_call& call, In in, const Bounds& segments, Out out, const T& init, Op op) const {
    if (blocks > 0) {
      detail::launch(call, warp_teams_kernel<In, Bounds, Out, T, Op>,
                     {blocks, warps::threads, sizeof(typename warps::storage)}, in, segments, team_bits_,
                     static_cast<int>(longest_for_team_), static_cast<int>(divide_up(segments.size, blocks)), spread,
                     out, init, op);
    }
    return blocks > 0;
  }

private:
  using tuning = warp_teams_tuning;
  using warps = segment_warps<T, In, Op>;
  static constexpr index_t tile_size = warps::tile_size;

  int team_bits_ = 0;
  index_t longest_for_team_ = 0;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
