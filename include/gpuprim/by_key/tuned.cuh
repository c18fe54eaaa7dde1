// Scan and reduce by key in a single pass, with the keys beside the values in shared memory.
//
// The scan is the tuned segmented scan. The reduce also counts the heads, in a second look-back by a second warp, and
// then moves each run's first key and its total to the front of the tile, so that its stores are coalesced.
//
// Cost: one read of the keys and the values, and one write of the results.
#pragma once

#include <gpuprim/by_key/marks.cuh>
#include <gpuprim/segmented/tuned_scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

using scan_by_key_tuning = tile_tuning<256, 224, 3>;
using reduce_by_key_tuning = tile_tuning<192, 288, 4>;

// How a block finds the heads of its tile from the keys.
template <class Tile, class Keys, class Equal>
struct tile_keys {
  using key = value_t<Keys>;

  struct storage {
    arrival_barrier arrival;
    bool starts_with_head;
  };

  key_runs<Keys, Equal> runs;
  int tile_size;
  const mark* seams; // the mark of each tile's first key, if the key before it may have been overwritten by now

  [[nodiscard]] index_t tile_count() const { return divide_up(runs.size, tile_size); }
  [[nodiscard]] __device__ tiled_range range() const { return {0, runs.size, tile_size}; }
  [[nodiscard]] __device__ tiled_range likely_range() const { return range(); }

  __device__ void warm_up(int tile) const { range().prefetch_tile(runs.keys, tile); }

  __device__ void find_heads(storage& shared, void* staged, int tile, index_t first, int count) const {
    const pending_load keys = Tile::start_load(static_cast<key*>(staged), runs.keys + first, count, shared.arrival);
    if (thread_index() == 0) {
      shared.starts_with_head = seams != nullptr ? seams[tile] == mark::head : runs.is_head(first);
    }
    keys.finish();
  }

  [[nodiscard]] __device__ typename Tile::flags my_heads(storage& shared, const void* staged, int count) const {
    const auto* const keys = static_cast<const key*>(staged);
    using flags = typename Tile::flags;
    flags heads = 0;
    raw_array<key, 1> previous;
    previous[0] = keys[max_of(min_of(thread_index() * Tile::items, count) - 1, 0)];
    Tile::read(keys, count, [&](int item, const key& current) {
      if (item == 0 && thread_index() == 0 ? shared.starts_with_head : !runs.equal(previous[0], current)) {
        heads |= flags{1} << item;
      }
      previous[0] = current;
    });
    return heads;
  }
};

template <class Key, class T>
inline constexpr bool fits_key_tile_v = sizeof(Key) <= largest_tiled_bytes && sizeof(T) <= largest_tiled_bytes;

template <class Tuning, class Keys, class T>
using key_tile = flagged_tile<Tuning, T, mailboxes<T>::bytes_each + mailboxes<index_t>::bytes_each,
                              size_of<value_t<Keys>> + size_of<T>>;

template <class Tuning = scan_by_key_tuning, class Shape, class In, class Keys, class Equal, class Out, class T,
          class Op>
void run_segmented_scan(tuned_strategy<Shape> /*strategy*/, gpu_call& call, In in, const key_runs<Keys, Equal>& runs,
                        Out out, const T* init, scan_kind kind, Op op) {
  if constexpr (fits_key_tile_v<value_t<Keys>, T>) {
    using tile = key_tile<Tuning, Keys, T>;
    using cuts = tile_keys<tile, Keys, Equal>;
    const fitted_tile fitted = detail::fit_tile<tile, segmented_storage<tile, T, Op, cuts>>(call);
    bool may_overwrite_keys = true;
    if constexpr (std::is_pointer_v<Keys> && std::is_pointer_v<Out>) {
      may_overwrite_keys = static_cast<const void*>(runs.keys) == out;
    }
    const index_t seam_count = may_overwrite_keys && runs.size > fitted.size ? divide_up(runs.size, fitted.size) : 0;
    const scratch<mark> seams(call, seam_count);
    detail::for_each_index(call, seam_count, mark_key<key_runs<Keys, Equal>>{runs, seams.data(), fitted.size});
    detail::scan_tiles<tile>(call, in, cuts{runs, fitted.size, seams.data()}, fitted.shared_bytes, out, init, kind, op);
  } else {
    detail::run_segmented_scan(warp_shuffle_strategy<Shape>{}, call, in, runs, out, init, kind, op);
  }
}

template <class Tile, class In, class Cuts, class Outputs, class T, class Op>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::tuning::blocks_per_multiprocessor,
                                                        detail::blocks_that_fill(Tile::threads)))
    reduce_by_key_kernel(In in, Cuts cuts, Outputs out, Op op, mailboxes<T> boxes, mailboxes<index_t> count_boxes) {
  using scanner = tile_scan<Tile, T, Op>;
  auto& storage = block_storage<segmented_storage<Tile, T, Op, Cuts>>();
  const tiled_range range = cuts.range();
  T* const totals = storage.values();
  auto* const keys = static_cast<typename Cuts::key*>(storage.after_values(range.tile_size));
  const int tile = detail::take_tile(boxes.room, storage.index, [&](int likely) {
    cuts.warm_up(likely);
    range.prefetch_tile(in, likely);
    boxes.warm_up(likely);
    count_boxes.warm_up(likely);
  });
  const int count = range.count_of(tile);
  const pending_load values = Tile::start_load(totals, in + range.first_of(tile), count, storage.scan.arrival);
  cuts.find_heads(storage.cuts, keys, tile, range.first_of(tile), count);
  values.finish();

  const maybe<T> no_init;
  const scanner scan{storage.scan, totals, count, cuts.my_heads(storage.cuts, keys, count), no_init, op};
  const auto prefix = scan.fold();
  const int heads = prefix.total.heads;
  const count_look_back<Tile::tuning::window> counts{count_boxes};
  if (thread_index() == 0) {
    scan.post(tile, prefix.total, boxes);
  } else if (thread_index() == warp_size) {
    counts.post(tile, heads);
  }

  // Each head's element becomes the total of the run before it, as far as that lies in this tile.
  if (scan.heads != 0) {
    maybe<T> running = scan.start_from({}, prefix.before);
    Tile::rewrite(totals, count, [&](int item, const T& element) {
      const T before = running.value;
      scan.step(running, item, element, scan_kind::inclusive);
      return before;
    });
  }
  const int before = prefix.before.present ? prefix.before.value.heads : 0;
  Tile::compact(keys, scan.heads, before);
  Tile::compact(totals, scan.heads, before);
  if (warp_index() == 0) {
    scan.find_carry(tile, prefix.total, boxes, tile > 0);
  } else if (warp_index() == 1) {
    const index_t earlier = counts.count_before(tile, heads);
    if (lane_index() == 0) {
      storage.earlier_runs = earlier;
    }
  }
  __syncthreads();

  const index_t earlier = storage.earlier_runs;
  Tile::store_compacted(out.keys + earlier, keys, heads);
  Tile::store_compacted(out.values + earlier, totals + 1, heads - 1);
  if (thread_index() == 0) {
    const maybe<T> carry = storage.scan.carry[0];
    if (heads > 0 && carry.present) {
      detail::store(out.values, earlier - 1, Tile::is_set(scan.heads, 0) ? carry.value : op(carry.value, totals[0]));
    }
    if (tile == block_count() - 1) {
      detail::store(out.values, earlier + heads - 1,
                    heads > 0 ? prefix.total.value : op(carry.value, prefix.total.value));
      detail::store(out.count, 0, earlier + heads);
    }
  }
}

template <class Tuning = reduce_by_key_tuning, class Shape, class In, class Keys, class Equal, class Outputs, class Op>
void run_reduce_by_key(tuned_strategy<Shape> /*strategy*/, gpu_call& call, In values, const key_runs<Keys, Equal>& runs,
                       const Outputs& out, Op op) {
  using accumulator = typename Op::value_type;
  if constexpr (fits_key_tile_v<value_t<Keys>, accumulator>) {
    using tile = key_tile<Tuning, Keys, accumulator>;
    using cuts_type = tile_keys<tile, Keys, Equal>;
    const fitted_tile fitted = detail::fit_tile<tile, segmented_storage<tile, accumulator, Op, cuts_type>>(call);
    const cuts_type cuts{runs, fitted.size, nullptr};
    const index_t tiles = cuts.tile_count();
    const index_t total_bytes = tiles > 1 ? tiles * mailboxes<accumulator>::bytes_each : 0;
    const mailroom_scratch room(call, tiles > 1 ? total_bytes + tiles * mailboxes<index_t>::bytes_each : 0);
    detail::launch(call, detail::reduce_by_key_kernel<tile, In, cuts_type, Outputs, accumulator, Op>,
                   {tiles, tile::threads, fitted.shared_bytes}, values, cuts, out, op,
                   mailboxes<accumulator>{room.get()}, mailboxes<index_t>{room.get().after(total_bytes)});
  } else {
    detail::run_reduce_by_key(warp_shuffle_strategy<Shape>{}, call, values, runs, out, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
