// Reduce of equal segments that are long enough for a warp or more (segment_warps.cuh). If a segment has several
// blocks, they publish their totals, and the one that started last joins them.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/segmented/segment_warps.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct long_segments_tuning {
  static constexpr int shortest_for_a_warp = 96;
  static constexpr int shortest_for_a_warp_in_order = 256; // its lanes meet more often, and the operator may be costly
  static constexpr int wanted_warps_per_multiprocessor = 128;

  // Segments are shared until each multiprocessor has so many blocks; more only if each warp then has several tiles.
  static constexpr int least_blocks = 4;
  static constexpr int most_blocks = 16;
  static constexpr int tiles_for_more_blocks(bool commutes) { return commutes ? 4 : 16; }
  // Elements for each multiprocessor. For fewer, the general kernel is faster if segments start within a word.
  static constexpr int least_between_words = 32 * 1024;
};

template <class Warps>
struct shared_segments_storage {
  typename Warps::storage own_warps;
  typename Warps::storage other_blocks;
  int index;
};

template <class In, class Out, class T, class Op, class Warps = segment_warps<T, In, Op>>
__global__ void __launch_bounds__(Warps::threads)
    long_segments_kernel(In in, equal_bounds given, Warps warps, Out out, T init, Op op) {
  const equal_bounds segments = given.now();
  const index_t segment = grid_rank() / warp_size >> warps.bits;
  const index_t start = segments.offset(segment);
  const maybe<T> total =
      warps.reduce(in + start, segments.offset(segment + 1) - start, op, shared_storage<typename Warps::storage>());
  if (total.present) {
    detail::store(out, segment, op(init, total.value));
  }
}

template <class In, class Out, class T, class Op, class Warps = segment_warps<T, In, Op>>
__global__ void __launch_bounds__(Warps::threads)
    shared_segments_kernel(In in, equal_bounds given, int blocks_each, Out out, T init, Op op,
                           tile_status_array<T> totals) {
  const equal_bounds segments = given.now();
  auto& shared = shared_storage<shared_segments_storage<Warps>>();
  const int index =
      detail::take_tile(totals.memory, shared.index, block_count(), [&](int probable) { totals.prefetch(probable); });
  const int segment = index / blocks_each;
  const Warps warps{Warps::most_bits, {index % blocks_each, blocks_each}};
  const index_t start = segments.offset(segment);
  const index_t length = segments.offset(segment + 1) - start;
  maybe<T> total = warps.reduce(in + start, length, op, shared.own_warps);

  const int last_block = (warps.busy_warps(length) - 1) / Warps::warps;
  if (warps.block.index != last_block) {
    if (total.present) {
      totals.publish(index, tile_state::aggregate, total.value);
    }
    return;
  }
  if (last_block > 0) {
    const T earlier =
        totals.collect(block_group<T, Warps::threads>{shared.other_blocks}, index - last_block, last_block, op);
    if (total.present) {
      total.value = op(earlier, total.value);
    }
  }
  if (total.present) {
    detail::store(out, segment, op(init, total.value));
  }
}

// Gives false, and does nothing, if the segments do not suit these kernels.
template <class In, class Out, class T, class Op>
bool try_long_segments(gpu_call& call, In in, const equal_bounds& segments, Out out, const T& init, Op op) {
  using tuning = long_segments_tuning;
  using warps = segment_warps<T, In, Op>;
  const index_t tiles = segments.length / warps::tile_size;
  const auto warps_per_multiprocessor = [&](int bits) { return (segments.count << bits) / call.multiprocessors(); };
  int bits = 0;
  // While the card is nearly empty, a warp that has no tile costs less than one that has two.
  const auto most_warps = [&] {
    const index_t all_tiles = divide_up(segments.length, warps::tile_size);
    return warps_per_multiprocessor(bits) < warps::warps ? 2 * all_tiles - 1 : all_tiles;
  };
  while (2 << bits <= min_of<index_t>(most_warps(), warps::warps) &&
         warps_per_multiprocessor(bits) < tuning::wanted_warps_per_multiprocessor) {
    ++bits;
  }
  const index_t blocks = divide_up(segments.count << bits, warps::warps);
  // A short tile has no wide loads, which only a large input in plain memory misses.
  const bool misses_wide_loads =
      std::is_pointer_v<In> && Op::commutes && warps_per_multiprocessor(0) > tuning::wanted_warps_per_multiprocessor;
  const bool is_short = misses_wide_loads ? segments.length < warps::tile_size / (sizeof(value_t<In>) < 4 ? 1 : 2)
                                          : segments.length < (Op::commutes ? tuning::shortest_for_a_warp
                                                                            : tuning::shortest_for_a_warp_in_order);
  if (is_short || blocks > max_blocks) {
    return false;
  }

  const auto blocks_each_for = [&](int per_multiprocessor, int tiles_per_warp) {
    const index_t in_all = index_t{call.multiprocessors()} * per_multiprocessor;
    return min_of(tiles / warps::warps / tiles_per_warp, (in_all + segments.count / 2) / segments.count);
  };
  const index_t wanted = max_of(blocks_each_for(tuning::least_blocks, 1),
                                blocks_each_for(tuning::most_blocks, tuning::tiles_for_more_blocks(Op::commutes)));
  if (bits == warps::most_bits && wanted > 1) {
    if (segments.length * size_of<value_t<In>> % 4 != 0 &&
        segments.size / call.multiprocessors() < tuning::least_between_words) {
      return false;
    }
    const auto each =
        static_cast<int>(min_of<index_t>(wanted, warps::threads * tile_status_array<T>::collected_at_once));
    const status_scratch statuses(call, blocks * each * tile_status_array<T>::bytes_each);
    detail::launch(call, shared_segments_kernel<In, Out, T, Op>,
                   {blocks * each, warps::threads, sizeof(shared_segments_storage<warps>)}, in, segments, each, out,
                   init, op, tile_status_array<T>{statuses.get()});
  } else {
    detail::launch(call, long_segments_kernel<In, Out, T, Op>,
                   {blocks, warps::threads, sizeof(typename warps::storage)}, in, segments, warps{bits}, out, init, op);
  }
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
