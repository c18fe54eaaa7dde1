// Segmented scan of a small input. A block takes a few whole segments, so it needs no search and nothing
// from other blocks. It scans their elements tile by tile, restarting at each head, and there is mostly just one tile.
//
//   elements   x x x | x | | x x x x x x | x x | x x x
//   blocks     [ three segments ][ the next three    ]
//
// Nothing balances the blocks, so offsets that put many elements in a few segments go to the general kernel
// (spread.cuh). An input of only a few tiles is spared that test, and its second launch.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/segment_total.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/spread.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct whole_segments_tuning {
  static constexpr int threads = 256;
  template <class T>
  static constexpr int most_items = sizeof(T) <= 2    ? 8
                                    : sizeof(T) <= 4  ? 4
                                    : sizeof(T) <= 16 ? 2
                                                      : 1;
  static constexpr int least_per_block = 64; // elements. A tiny input is spread out, as fewer warps have fewer steps.

  template <class T>
  static constexpr int most_tiles_untested = sizeof(T) == 4 ? 12 : 24;
  static constexpr int most_tiles_in_mean_segment = 2;
  static constexpr int spare_tiles_in_stretch = 3;
  static constexpr int most_blocks_per_multiprocessor = 12;
  static constexpr int percent_of_tile_between_offsets = 75; // on average, so that few blocks need a second tile
};

template <class T>
struct whole_segments_storage {
  using layout = tile_layout<whole_segments_tuning::threads, whole_segments_tuning::most_items<T>, 1>;
  using block = block_group<segment_total<T, int>, layout::threads>;

  typename block::storage warp_totals;
  unsigned is_head[layout::size]; // set by atomics, since offsets that fall may set one several times
};

template <class In, class Bounds, class Out, class T, class Op>
__global__ void __launch_bounds__(whole_segments_tuning::threads)
    whole_segments_kernel(In in, Bounds segments, int per_block, int elements_per_block, spread_test spread, Out out,
                          maybe<T> init, scan_kind kind, Op op) {
  using storage = whole_segments_storage<T>;
  using layout = typename storage::layout;
  auto& shared = shared_storage<storage>();

  // Each thread stands for one segment, and for a few neighbouring elements of each tile.
  const int first_segment = block_index() * per_block;
  const int count = min_of(static_cast<int>(segments.count) - first_segment, per_block);
  const auto start_of = [&](int segment) {
    return static_cast<int>(detail::clamped_offset(segments, first_segment + min_of(segment, count)));
  };
  const int begin = start_of(thread_index());
  const int end = start_of(thread_index() + 1);
  const int block_begin = start_of(0);
  const int block_end = start_of(count);
  if (Bounds::may_be_empty && thread_index() == 0) { // so that the elements are on their way while the offsets are
    tiled_range{0, segments.size, elements_per_block}.prefetch_tile(in, block_index());
  }
  if (!spread.leaves_work_to_first(segments)) {
    return;
  }

  maybe<T> carry;
#pragma unroll 1
  for (int first = block_begin; first < block_end; first += layout::size) {
    const int in_tile = min_of(block_end - first, int{layout::size});
    // In a short tile, each thread has fewer items, which shortens its chain of steps.
    int item_bits = 0;
    for (int items = 1; items < layout::items; items *= 2) {
      item_bits += in_tile > items * layout::threads ? 1 : 0;
    }
    const int before = min_of(thread_index() << item_bits, in_tile);
    const int my_count = min_of(in_tile - before, 1 << item_bits);
    const auto elements = detail::load_tile<tile_layout<1, layout::items, 1>>(in + (first + before), 0, my_count);
    for (int item = 0; item < layout::items; ++item) {
      shared.is_head[layout::position(thread_index(), item)] = 0;
    }
    __syncthreads();
    if (begin < end && begin >= first && begin - first < in_tile) {
      atomicExch(shared.is_head + (begin - first), 1U);
    }
    __syncthreads();

    bool is_head[layout::items];
    for (int item = 0; item < layout::items; ++item) {
      is_head[item] = item < my_count && shared.is_head[before + item] != 0;
    }

    // Calls take(item, its result).
    const auto scan_items = [&](maybe<T> running, auto take) {
      int heads = 0;
#pragma unroll
      for (int item = 0; item < layout::items; ++item) {
        if (item < my_count) {
          if (is_head[item]) {
            running = init;
            heads = 1;
          }
          take(item, detail::scan_step(running, detail::convert<T>(elements.get(item)), kind, op));
        }
      }
      return segment_total<T, int>{running.value, heads};
    };
    const auto mine = scan_items(maybe<T>{carry.value, carry.present && thread_index() == 0}, [](int, const T&) {});
    const int threads_in_use = ((in_tile - 1) >> item_bits) + 1;
    const auto in_block =
        typename storage::block{shared.warp_totals}.scan(mine, threads_in_use, restart_at_heads<const Op&>{op});
    scan_items(thread_index() == 0 ? carry : maybe<T>{in_block.before.value.value, true},
               [&](int item, const T& result) { detail::store(out, first + before + item, result); });
    carry = {in_block.total.value, true};
  }
}

// How the blocks share the segments.
template <class T>
class whole_segments : public simpler_grid {
public:
  template <class Bounds>
  whole_segments(const gpu_call& call, const Bounds& segments) {
    if (!segments.limit.is_known() || segments.count == 0 ||
        segments.size / segments.count > tile_size * tuning::most_tiles_in_mean_segment) {
      return;
    }
    const index_t filling = tile_size * (Bounds::may_be_empty ? tuning::percent_of_tile_between_offsets : 100) / 100;
    const index_t spreading = segments.size * 4 / (3 * call.multiprocessors()); // a little short of one block on each
    const index_t wanted = min_of(filling, max_of(spreading, index_t{tuning::least_per_block}));
    per_block_ =
        min_of(max_of<index_t>(wanted / divide_up(segments.size, segments.count), 1), index_t{tuning::threads});
    const index_t needed = divide_up(segments.count, per_block_);
    if (max_of(needed, segments.size / tile_size) > call.multiprocessors() * tuning::most_blocks_per_multiprocessor) {
      return;
    }
    blocks = needed;
    if (Bounds::may_be_empty && segments.size > tile_size * tuning::most_tiles_untested<T>) {
      spread = spread_test::of_blocks(segments, per_block_, tile_size * tuning::spare_tiles_in_stretch);
    }
  }

  // Gives whether there was anything to launch.
  template <class In, class Bounds, class Out, class Op>
  bool run(gpu_call& call, In in, const Bounds& segments, Out out, const T* init, scan_kind kind, Op op) const {
    if (blocks > 0) {
      detail::launch(call, whole_segments_kernel<In, Bounds, Out, T, Op>,
                     {blocks, tuning::threads, sizeof(whole_segments_storage<T>)}, in, segments,
                     static_cast<int>(per_block_), static_cast<int>(divide_up(segments.size, blocks)), spread, out,
                     detail::maybe_from(init), kind, op);
    }
    return blocks > 0;
  }

private:
  using tuning = whole_segments_tuning;
  static constexpr index_t tile_size = whole_segments_storage<T>::layout::size;

  index_t per_block_ = 0;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
