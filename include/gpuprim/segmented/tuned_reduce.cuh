// Segmented reduce in one launch, in a fixed order.
//
// Each warp gets an equal stretch of elements and segments, and stores the totals of those that lie within it
// (warp_stretch.cuh). One thread then joins its block's loose ends. If the first began in an earlier block, the block
// collects what the blocks since then have posted.
//
// Cost: one read of the data and the offsets, and one write of the totals, whatever the lengths.
#pragma once

#include <gpuprim/segmented/tuned_scan.cuh>
#include <gpuprim/segmented/warp_stretch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct segmented_reduce_tuning {
  static constexpr int threads = 256;
  static constexpr int bytes_per_lane = 64;
  static constexpr int blocks_per_multiprocessor = 4; // that are resident
  // More blocks than are resident let the faster multiprocessors do more. Where each must first search the offsets,
  // that pays only for short segments, whose tiles cost more than others.
  static constexpr int most_waves_without_search = 8;
  static constexpr int most_waves_of_short_segments = 3;
  static constexpr int short_mean_length = 32;
};

template <class Tuning, class T>
struct segmented_reduce_storage {
  using tile = warp_tile<T, Tuning::bytes_per_lane>;
  using block = shuffle_block<T, Tuning::threads>;

  tile tiles[block::warps];
  raw_array<loose_ends<T>, block::warps> loose;
  typename block::storage warp_totals;
  int index;
};

// Of the segment that is open at the block's end.
template <int Warps, class T, class Op>
__device__ T trailing_total(const raw_array<loose_ends<T>, Warps>& loose, const Op& op) {
  maybe<T> open;
  for (int warp = 0; warp < Warps; ++warp) {
    open.present &= !loose[warp].ends_first;
    open.append(loose[warp].trailing, op);
  }
  return open.value;
}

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

template <class Tuning, class In, class Layout, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads,
                                  min_of(Tuning::blocks_per_multiprocessor, detail::blocks_that_fill(Tuning::threads)))
    segmented_reduce_kernel(In in, Layout segments, index_t steps_per_warp, Out out, T init, Op op,
                            mailboxes<T> boxes) {
  using storage_type = segmented_reduce_storage<Tuning, T>;
  using tile = typename storage_type::tile;
  using block = typename storage_type::block;
  auto& storage = block_storage<storage_type>();
  const int index = detail::take_tile(boxes.room, storage.index, [&](int likely) { boxes.warm_up(likely); });

  const index_t steps_before = (index_t{index} * block::warps + warp_index()) * steps_per_warp;
  const path_stretch stretch = detail::warp_stretch_at(segments, steps_before, steps_per_warp);
  warp_stretch<tile, Layout, Out, T, Op>{
      storage.tiles[warp_index()], storage.loose[warp_index()], segments, out, init, op, stretch.start, stretch.end}
      .reduce(in);
  __syncthreads();
  if (thread_index() == 0 && block_count() > 1) {
    boxes.post(index, mail::total, detail::trailing_total(storage.loose, op));
  }

  const loose_ends<T>& last = storage.loose[block::warps - 1];
  const index_t segment = storage.loose[0].first_segment;
  if (last.first_segment == segment && !last.ends_first) { // no segment ends here
    return;
  }
  const index_t steps_to_segment = detail::steps_to<Layout>(detail::clamped_offset(segments, segment), segment);
  const auto first_block = static_cast<int>(min_of<index_t>(steps_to_segment / (steps_per_warp * block::warps), index));
  maybe<T> earlier;
  if (first_block < index) {
    constexpr int totals_in_flight = 4;
    const int each = divide_up(index - first_block, Tuning::threads);
    const int mine = first_block + thread_index() * each;
    const maybe<T> collected = boxes.template collect<totals_in_flight>(mine, min_of(each, index - mine), op);
    earlier = {block{storage.warp_totals}.reduce(collected.value, divide_up(index - first_block, each), op), true};
  }
  if (thread_index() == 0) {
    detail::store_first_segments(storage.loose, earlier, out, init, op);
  }
}

template <class Tuning = segmented_reduce_tuning, class Shape, class In, class Layout, class Out, class T, class Op>
void run_segmented_reduce(tuned_strategy<Shape> /*strategy*/, gpu_call& call, In in, const Layout& segments, Out out,
                          const T& init, Op op) {
  if constexpr (sizeof(T) > largest_tiled_bytes) {
    detail::run_segmented_reduce(warp_shuffle_strategy<Shape>{}, call, in, segments, out, init, op);
  } else {
    using storage = segmented_reduce_storage<Tuning, T>;
    constexpr int warps = storage::block::warps;
    const index_t steps = detail::steps_to<Layout>(segments.size, segments.count);
    const index_t tiles = divide_up(steps, warps * storage::tile::size);
    const int waves_with_search =
        segments.size / Tuning::short_mean_length < segments.count ? Tuning::most_waves_of_short_segments : 1;
    const index_t most_blocks = index_t{call.multiprocessors()} * Tuning::blocks_per_multiprocessor *
                                (Layout::may_be_empty ? waves_with_search : Tuning::most_waves_without_search);
    const index_t steps_per_warp = divide_up(tiles, most_blocks) * storage::tile::size;
    const index_t blocks = divide_up(steps, steps_per_warp * warps);
    const mailroom_scratch room(call, blocks > 1 ? blocks * mailboxes<T>::bytes_each : 0);
    detail::launch(call, segmented_reduce_kernel<Tuning, In, Layout, Out, T, Op>,
                   {blocks, Tuning::threads, sizeof(storage)}, in, segments, steps_per_warp, out, init, op,
                   mailboxes<T>{room.get()});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
