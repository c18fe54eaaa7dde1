// Segmented reduce in one launch, in a fixed order.
//
// Each warp gets an equal stretch of the work, and stores the totals of the segments that lie wholly within it
// (warp_stretch.cuh). That leaves two loose ends: the segment that was open at its start, and the one open at its end.
// One thread joins the loose ends of its block's warps. If the block's first segment began in an earlier block, the
// block also collects what the blocks since then have published.
//
// This is no scan, so it does not use the single-pass kernel: a block goes through many tiles and waits at most once.
//
// Small inputs and most equal segments take simpler kernels: teams.cuh, warp_teams.cuh, short_segments.cuh and
// long_segments.cuh.
//
// Cost: one read of the data and the offsets, and one write of the totals, whatever the lengths.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/by_scan.cuh>
#include <gpuprim/segmented/long_segments.cuh>
#include <gpuprim/segmented/search.cuh>
#include <gpuprim/segmented/short_segments.cuh>
#include <gpuprim/segmented/spread.cuh>
#include <gpuprim/segmented/teams.cuh>
#include <gpuprim/segmented/warp_stretch.cuh>
#include <gpuprim/segmented/warp_teams.cuh>
#include <gpuprim/segmented/warp_tile.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct segmented_reduce_tuning {
  static constexpr int threads = 256;
  static constexpr int bytes_per_lane = 64;
  template <class T>
  static constexpr int resident_blocks = sizeof(T) <= 8 || sizeof(T) == 16 ? 4 : 3; // on a multiprocessor
  // A wave is as many blocks as are resident at once. With several waves, the faster multiprocessors take more blocks.
  // If each block must first search the offsets, that pays only for short segments, whose tiles take longer.
  static constexpr int most_waves_without_search = 8;
  static constexpr int most_waves_of_short_segments = 3;
  static constexpr int least_tiles_per_wave = 8; // of each warp, which pay for a block's start and end
  static constexpr int short_mean_length = 32;
};

template <class Tuning, class T>
struct segmented_reduce_storage {
  using tile = warp_tile<T, Tuning::bytes_per_lane>;
  using block = block_group<T, Tuning::threads>;

  tile tiles[block::warps];
  raw_array<loose_ends<T>, block::warps> loose;
  typename block::storage warp_totals;
  int index;
};

template <class Tuning, class T>
struct stretch_grid {
  int blocks;
  index_t steps_per_warp;
  index_t resident_blocks;

  // If the host did not know the size, there may be fewer steps, which are shared out anew.
  template <class Bounds>
  [[nodiscard]] __device__ stretch_grid now(const Bounds& given) const {
    using storage = segmented_reduce_storage<Tuning, T>;
    if (given.limit.is_known()) {
      return *this;
    }
    const Bounds segments = given.now();
    const index_t steps = max_of<index_t>(detail::steps_to<Bounds>(segments.size, segments.count), 1);
    const index_t each = min_of(
        steps_per_warp, round_up(divide_up(steps, resident_blocks * storage::block::warps), storage::tile::size));
    return {static_cast<int>(divide_up(steps, each * storage::block::warps)), each, resident_blocks};
  }
};

// The block's part of the total of the segment that is open at its end.
template <int Warps, class T, class Op>
__device__ T trailing_total(const raw_array<loose_ends<T>, Warps>& loose, const Op& op) {
  maybe<T> open;
  for (int warp = 0; warp < Warps; ++warp) {
    open.present &= !loose[warp].ends_first;
    open.append(loose[warp].trailing, op);
  }
  return open.value;
}

// Stores the first segment of each warp, if it ends there. `open` is what earlier blocks have of the first of those.
template <int Warps, class T, class Out, class Op>
__device__ void store_first_segments(const raw_array<loose_ends<T>, Warps>& loose, maybe<T> open, Out out,
                                     const T& init, const Op& op) {
  for (int warp = 0; warp < Warps; ++warp) {
    if (loose[warp].ends_first) {
      open.append(loose[warp].leading, op);
      detail::store(out, loose[warp].first_segment, open.present ? op(init, open.value) : init);
      open.present = false;
    }
    open.append(loose[warp].trailing, op);
  }
}

template <class Tuning, class In, class Bounds, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads, min_of(Tuning::template resident_blocks<T>,
                                                          detail::blocks_that_fill(Tuning::threads)))
    segmented_reduce_kernel(In in, Bounds given, spread_test spread, stretch_grid<Tuning, T> planned, Out out, T init,
                            Op op, tile_status_array<T> statuses) {
  using storage_type = segmented_reduce_storage<Tuning, T>;
  using tile = typename storage_type::tile;
  using block = typename storage_type::block;
  if (spread.leaves_no_work(given)) {
    return;
  }
  const auto at_start = planned.now(given);
  if (block_index() >= at_start.blocks) {
    return;
  }
  auto& storage = shared_storage<storage_type>();
  const int index = detail::take_tile(statuses.memory, storage.index, at_start.blocks,
                                      [&](int probable) { statuses.prefetch(probable); });

  const index_t steps = at_start.steps_per_warp;
  const Bounds segments = given.now();
  const path_stretch stretch =
      detail::warp_stretch_at(segments, (index_t{index} * block::warps + warp_index()) * steps, steps);
  warp_stretch<tile, Bounds, Out, T, Op>{storage.tiles[warp_index()],
                                         storage.loose[warp_index()],
                                         Bounds::may_be_empty ? given : segments,
                                         out,
                                         init,
                                         op,
                                         stretch.start,
                                         stretch.end}
      .reduce(in);
  __syncthreads();
  const auto at_end = planned.now(given); // again, which spares the warps' loop registers
  if (thread_index() == 0 && at_end.blocks > 1) {
    statuses.publish(index, tile_state::aggregate, detail::trailing_total(storage.loose, op));
  }

  const loose_ends<T>& last = storage.loose[block::warps - 1];
  const index_t segment = storage.loose[0].first_segment;
  if (last.first_segment == segment && !last.ends_first) { // no segment ends here
    return;
  }
  const index_t steps_to_segment = detail::steps_to<Bounds>(detail::clamped_offset(given, segment), segment);
  const auto first_block =
      static_cast<int>(min_of<index_t>(steps_to_segment / (at_end.steps_per_warp * block::warps), index));
  maybe<T> earlier;
  if (first_block < index) {
    earlier = {statuses.collect(block{storage.warp_totals}, first_block, index - first_block, op), true};
  }
  if (thread_index() == 0) {
    detail::store_first_segments(storage.loose, earlier, out, init, op);
  }
}

template <class Tuning, class In, class Bounds, class Out, class T, class Op, class Earlier = no_earlier_kernel>
void reduce_in_stretches(gpu_call& call, In in, const Bounds& segments, Out out, const T& init, Op op,
                         const spread_test& spread = {}, Earlier launch_earlier = {}) {
  using storage = segmented_reduce_storage<Tuning, T>;
  constexpr int warps = storage::block::warps;
  const index_t steps = detail::steps_to<Bounds>(segments.size, segments.count);
  const index_t tiles = divide_up(steps, warps * storage::tile::size);
  const int waves_with_search =
      segments.size / Tuning::short_mean_length < segments.count ? Tuning::most_waves_of_short_segments : 1;
  const index_t wave = index_t{call.multiprocessors()} * Tuning::template resident_blocks<T>;
  const index_t most_blocks =
      wave * min_of<index_t>(max_of<index_t>(tiles / wave / Tuning::least_tiles_per_wave, 1),
                             Bounds::may_be_empty ? waves_with_search : Tuning::most_waves_without_search);
  const index_t steps_per_warp = divide_up(tiles, most_blocks) * storage::tile::size;
  const index_t blocks = divide_up(steps, steps_per_warp * warps);
  const status_scratch statuses(call, blocks > 1 ? blocks * tile_status_array<T>::bytes_each : 0);
  const bool overlaps = launch_earlier();
  detail::launch(call, segmented_reduce_kernel<Tuning, In, Bounds, Out, T, Op>,
                 {blocks, Tuning::threads, sizeof(storage), overlaps}, in, segments, spread,
                 stretch_grid<Tuning, T>{static_cast<int>(blocks), steps_per_warp, min_of(wave, blocks)}, out, init, op,
                 tile_status_array<T>{statuses.get()});
}

template <class Tuning = segmented_reduce_tuning, class Config, class In, class Bounds, class Out, class T, class Op>
void run_segmented_reduce(tuned_strategy<Config> /*strategy*/, gpu_call& call, In in, const Bounds& segments, Out out,
                          const T& init, Op op) {
  if constexpr (sizeof(T) > largest_staged_bytes) {
    detail::run_segmented_reduce(warp_shuffle_strategy<Config>{}, call, in, segments, out, init, op);
  } else if constexpr (std::is_same_v<Bounds, equal_bounds>) {
    if (!detail::try_short_segments(call, in, segments, out, init, op) &&
        !detail::try_long_segments(call, in, segments, out, init, op)) {
      detail::reduce_in_stretches<Tuning>(call, in, segments, out, init, op);
    }
  } else {
    const auto run_with = [&](const auto& simpler) {
      const auto launch_simpler = [&] { return simpler.run(call, in, segments, out, init, op); };
      if (simpler.is_enough()) {
        launch_simpler();
      } else {
        detail::reduce_in_stretches<Tuning>(call, in, segments, out, init, op, simpler.spread, launch_simpler);
      }
    };
    if (segments.size / warp_teams<T, In, Op>::least_mean >= segments.count) {
      run_with(warp_teams<T, In, Op>(call, segments));
    } else {
      run_with(segment_teams<T, In, Op>(call, segments));
    }
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
