// Segmented scan in a single pass: the tuned scan, with a flag for each element that starts a segment.
//
// Tiles are cut by elements, whatever the segments are. A tile that holds a head needs nothing from earlier tiles to
// post its prefix, so the chain of look-backs is never longer than a segment.
//
// Cost: one read and one write of the data, and one read of the offsets or keys.
#pragma once

#include <gpuprim/runtime/fitted_tile.cuh>
#include <gpuprim/segmented/marked_scan.cuh>
#include <gpuprim/segmented/tile_scan.cuh>
#include <gpuprim/segmented/tile_segments.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

using segmented_scan_tuning = tile_tuning<256, 208, 4>;

// Cuts finds the heads of a tile: it is tile_segments or tile_keys.
template <class Tile, class T, class Op, class Cuts>
struct segmented_storage {
  typename tile_scan<Tile, T, Op>::storage scan;
  typename Cuts::storage cuts;
  index_t earlier_runs; // for a reduce by key
  int index;

  __device__ static T* values() { return tile_after<segmented_storage, T>(); }

  // Where the keys go, if there are any.
  __device__ static void* after_values(int tile_size) {
    return tile_after<segmented_storage, unsigned char>(round_up(tile_size * size_of<T>, line_bytes));
  }
};

template <class Tile, class In, class Cuts, class Out, class T, class Op>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::tuning::blocks_per_multiprocessor,
                                                        detail::blocks_that_fill(Tile::threads)))
    segmented_scan_kernel(In in, Cuts cuts, Out out, maybe<T> init, scan_kind kind, Op op, mailboxes<T> boxes) {
  using scanner = tile_scan<Tile, T, Op>;
  auto& storage = block_storage<segmented_storage<Tile, T, Op, Cuts>>();
  const tiled_range range = cuts.range();
  void* const keys = storage.after_values(range.tile_size);
  const int tile = detail::take_tile(boxes.room, storage.index, [&](int likely) {
    cuts.warm_up(likely);
    cuts.likely_range().prefetch_tile(in, likely);
    boxes.warm_up(likely);
  });
  const index_t first = range.first_of(tile);
  const int count = range.count_of(tile);
  if (count == 0) {
    return;
  }

  const pending_load values = Tile::start_load(storage.values(), in + first, count, storage.scan.arrival);
  cuts.find_heads(storage.cuts, keys, tile, first, count);
  values.finish();

  const scanner scan{storage.scan, storage.values(), count, cuts.my_heads(storage.cuts, keys, count), init, op};
  const auto prefix = scan.fold();
  if (thread_index() == 0) {
    scan.post(tile, prefix.total, boxes);
  }
  if (warp_index() == 0) {
    scan.find_carry(tile, prefix.total, boxes, tile > 0 && !Tile::is_set(detail::shuffle(scan.heads, 0), 0));
  }
  __syncthreads();
  scan.scan(scan.start_from(storage.scan.carry[0], prefix.before), kind);

  constexpr int warp_items = warp_size * Tile::items;
  if (const int offset = warp_index() * warp_items; offset < count) {
    detail::warp_store(out + first + offset, storage.values() + offset, min_of(count - offset, warp_items));
  }
}

template <class Tile, class In, class Cuts, class Out, class T, class Op>
void scan_tiles(gpu_call& call, In in, const Cuts& cuts, std::size_t shared_bytes, Out out, const T* init,
                scan_kind kind, Op op) {
  const index_t tiles = cuts.tile_count();
  const mailroom_scratch room(call, tiles > 1 ? tiles * mailboxes<T>::bytes_each : 0);
  detail::launch(call, segmented_scan_kernel<Tile, In, Cuts, Out, T, Op>, {tiles, Tile::threads, shared_bytes}, in,
                 cuts, out, detail::maybe_from(init), kind, op, mailboxes<T>{room.get()});
}

template <class Tuning = segmented_scan_tuning, class Shape, class In, class Layout, class Out, class T, class Op>
void run_segmented_scan(tuned_strategy<Shape> /*strategy*/, gpu_call& call, In in, const Layout& segments, Out out,
                        const T* init, scan_kind kind, Op op) {
  if constexpr (sizeof(T) > largest_tiled_bytes) {
    detail::run_segmented_scan(warp_shuffle_strategy<Shape>{}, call, in, segments, out, init, kind, op);
  } else {
    using tile = flagged_tile<Tuning, T, mailboxes<T>::bytes_each>;
    using cuts = tile_segments<tile, Layout>;
    const fitted_tile fitted = detail::fit_tile<tile, segmented_storage<tile, T, Op, cuts>>(call);
    detail::scan_tiles<tile>(call, in, cuts(segments, fitted.size), fitted.shared_bytes, out, init, kind, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
