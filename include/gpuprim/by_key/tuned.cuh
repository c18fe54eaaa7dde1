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
    typename Tile::template array<key> keys;
    bool starts_with_head;
  };

  key_runs<Keys, Equal> runs;
  const mark* seams; // the mark of each tile's first key, if the key before it may have been overwritten by now

  [[nodiscard]] index_t tile_count() const { return divide_up(runs.size, Tile::size); }
  [[nodiscard]] __device__ tiled_range range() const { return {0, runs.size, Tile::size}; }
  [[nodiscard]] __device__ tiled_range likely_range() const { return range(); }

  __device__ void warm_up(int tile) const { range().prefetch_tile(runs.keys, tile); }

  __device__ void find_heads(storage& shared, int tile, index_t first, int count) const {
    const pending_load keys = shared.keys.start_load(runs.keys + first, count);
    if (thread_index() == 0) {
      shared.starts_with_head = seams != nullptr ? seams[tile] == mark::head : runs.is_head(first);
    }
    keys.finish();
  }

  [[nodiscard]] __device__ typename Tile::flags my_heads(storage& shared, int count) const {
    using flags = typename Tile::flags;
    flags heads = 0;
    raw_array<key, 1> previous;
    previous[0] = shared.keys.elements[max_of(thread_index() * Tile::items - 1, 0)];
    Tile::read(shared.keys, count, [&](int item, const key& current) {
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
using key_tile = flagged_tile<Tuning, T, size_of<value_t<Keys>> + size_of<T>>;

template <class Tuning = scan_by_key_tuning, class Shape, class In, class Keys, class Equal, class Out, class T,
          class Op>
void run_segmented_scan(tuned_strategy<Shape> /*strategy*/, gpu_call& call, In in, const key_runs<Keys, Equal>& runs,
                        Out out, const T* init, scan_kind kind, Op op) {
  if constexpr (fits_key_tile_v<value_t<Keys>, T>) {
    using tile = key_tile<Tuning, Keys, T>;
    bool may_overwrite_keys = true;
    if constexpr (std::is_pointer_v<Keys> && std::is_pointer_v<Out>) {
      may_overwrite_keys = static_cast<const void*>(runs.keys) == out;
    }
    const index_t seam_count = may_overwrite_keys && runs.size > tile::size ? divide_up(runs.size, tile::size) : 0;
    const scratch<mark> seams(call, seam_count);
    detail::for_each_index(call, seam_count, mark_key<key_runs<Keys, Equal>>{runs, seams.data(), tile::size});
    detail::scan_tiles<tile>(call, in, tile_keys<tile, Keys, Equal>{runs, seams.data()}, out, init, kind, op);
  } else {
    detail::run_segmented_scan(warp_shuffle_strategy<Shape>{}, call, in, runs, out, init, kind, op);
  }
}

template <class Scan, class Cuts>
struct reduce_by_key_storage : segmented_storage<Scan, Cuts> {
  index_t earlier_runs;
};

template <class Tile, class In, class Cuts, class Outputs, class T, class Op>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::tuning::blocks_per_multiprocessor,
                                                        detail::blocks_that_fill(Tile::threads)))
    reduce_by_key_kernel(In in, Cuts cuts, Outputs out, Op op, mailboxes<T> boxes, mailboxes<index_t> count_boxes) {
  using scanner = tile_scan<Tile, T, Op>;
  auto& storage = block_storage<reduce_by_key_storage<scanner, Cuts>>();
  const tiled_range range = cuts.range();
  const int tile = detail::take_tile(boxes.room, storage.index, [&](int likely) {
    cuts.warm_up(likely);
    range.prefetch_tile(in, likely);
    boxes.warm_up(likely);
    count_boxes.warm_up(likely);
  });
  const int count = range.count_of(tile);
  const pending_load values = storage.scan.values.start_load(in + range.first_of(tile), count);
  cuts.find_heads(storage.cuts, tile, range.first_of(tile), count);
  values.finish();

  const maybe<T> no_init;
  const scanner scan{storage.scan, count, cuts.my_heads(storage.cuts, count), no_init, op};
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
    Tile::rewrite(storage.scan.values, count, [&](int item, const T& element) {
      const T before = running.value;
      scan.step(running, item, element, scan_kind::inclusive);
      return before;
    });
  }
  const int before = prefix.before.present ? prefix.before.value.heads : 0;
  Tile::compact(storage.cuts.keys, scan.heads, before);
  Tile::compact(storage.scan.values, scan.heads, before);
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
  const T* const totals = storage.scan.values.elements.items;
  Tile::store_compacted(out.keys + earlier, storage.cuts.keys.elements.items, heads);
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
    const cuts_type cuts{runs, nullptr};
    const index_t tiles = cuts.tile_count();
    const index_t total_bytes = tiles > 1 ? tiles * mailboxes<accumulator>::bytes_each : 0;
    const mailroom_scratch room(call, tiles > 1 ? total_bytes + tiles * mailboxes<index_t>::bytes_each : 0);
    detail::launch(call, detail::reduce_by_key_kernel<tile, In, cuts_type, Outputs, accumulator, Op>,
                   {tiles, tile::threads, sizeof(reduce_by_key_storage<tile_scan<tile, accumulator, Op>, cuts_type>)},
                   values, cuts, out, op, mailboxes<accumulator>{room.get()},
                   mailboxes<index_t>{room.get().after(total_bytes)});
  } else {
    detail::run_reduce_by_key(warp_shuffle_strategy<Shape>{}, call, values, runs, out, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
