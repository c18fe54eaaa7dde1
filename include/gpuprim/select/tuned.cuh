// Selection in a single pass.
//
// A block brings a tile into shared memory, flags its elements, and moves the flagged ones to the front. One warp
// then finds where they go: by looking back, or by one atomic if their order does not matter.
//
// Cost: one read of the input, and one coalesced write of what is kept.
#pragma once

#include <gpuprim/device/flagged_tile.cuh>
#include <gpuprim/device/look_back.cuh>
#include <gpuprim/runtime/fitted_tile.cuh>
#include <gpuprim/select/by_scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

using select_tuning = tile_tuning<256, 208, 4, 32>;

template <class Tuning, class Selection>
using selection_tile = flagged_tile<Tuning, typename Selection::element, mailboxes<index_t>::bytes_each>;

template <class Tile>
struct select_storage {
  using block = shuffle_block<int, Tile::threads>;

  arrival_barrier arrival;
  typename block::storage warp_totals;
  typename Tile::flag_bits stencil_bits;
  index_t earlier;
  int index;
};

// The whole block loads a tile, and each thread gets the flags of its own elements.
template <class Tile, class Storage, class Selection>
__device__ typename Tile::flags load_and_flag(Storage& storage, const Selection& selected, index_t first, int count) {
  using flags = typename Tile::flags;
  auto* const staged = tile_after<Storage, typename Selection::element>();
  const pending_load elements = Tile::start_load(staged, selected.in + first, count, storage.arrival);
  if constexpr (Selection::has_stencil) {
    // The stencil is read with coalesced loads, and reaches the elements' owners as bits.
    using stencil_type = value_t<decltype(selected.stencil)>;
    using batch =
        tile_layout<Tile::threads, 1, min_of(min_of(elements_in(64, size_of<stencil_type>), 16), int{Tile::items})>;
    for (int done = 0; done < Tile::size; done += batch::size) {
      const auto loaded =
          detail::load_tile<batch>(selected.stencil + (first + min_of(done, count)), thread_index(), count - done);
#pragma unroll
      for (int item = 0; item < batch::items; ++item) {
        const int position = done + batch::position(thread_index(), item);
        const unsigned bits =
            __ballot_sync(whole_warp, position < count && selected.predicate(loaded.get(item)) ? 1 : 0);
        if (lane_index() == 0 && position < Tile::size) {
          storage.stencil_bits[position / 32] = bits;
        }
      }
    }
    elements.finish();
    return Tile::my_flags(storage.stencil_bits);
  } else {
    elements.finish();
    flags mine = 0;
    Tile::read(staged, count, [&](int item, const typename Selection::element& element) {
      if (selected.predicate(element)) {
        mine |= flags{1} << item;
      }
    });
    return mine;
  }
}

// Places says where a tile's elements go. One thread calls its post(), and later the first warp its count_before().
// Gives how many elements this tile and those before it keep.
template <class Tile, class Storage, class Selection, class Out, class Places>
__device__ index_t select_tile(Storage& storage, const Selection& selected, tiled_range range, int tile, Out out,
                               Places places) {
  auto* const staged = tile_after<Storage, typename Selection::element>();
  const auto mine = detail::load_and_flag<Tile>(storage, selected, range.first_of(tile), range.count_of(tile));
  const auto prefix = typename Storage::block{storage.warp_totals}.scan(Tile::count_of(mine), Tile::threads, plus{});
  if (thread_index() == 0) {
    places.post(tile, prefix.total);
  }
  Tile::compact(staged, mine, prefix.before.present ? prefix.before.value : 0);
  if (warp_index() == 0) {
    const index_t earlier = places.count_before(tile, prefix.total);
    if (lane_index() == 0) {
      storage.earlier = earlier;
    }
  }
  __syncthreads();
  Tile::store_compacted(out + storage.earlier, staged, prefix.total);
  return storage.earlier + prefix.total;
}

template <class Tile, class Selection, class Out, class CountOut>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::tuning::blocks_per_multiprocessor,
                                                        detail::blocks_that_fill(Tile::threads)))
    copy_if_kernel(Selection selected, int tile_size, Out out, CountOut count_out, mailboxes<index_t> boxes) {
  auto& storage = block_storage<select_storage<Tile>>();
  const tiled_range range{0, selected.size, tile_size};
  const int tile = detail::take_tile(boxes.room, storage.index, [&](int likely) {
    range.prefetch_tile(selected.in, likely);
    if constexpr (Selection::has_stencil) {
      range.prefetch_tile(selected.stencil, likely);
    }
    boxes.warm_up(likely);
  });
  const index_t kept =
      detail::select_tile<Tile>(storage, selected, range, tile, out, count_look_back<Tile::tuning::window>{boxes});
  if (thread_index() == 0 && tile == block_count() - 1) {
    detail::store(count_out, 0, kept);
  }
}

template <class Tuning = select_tuning, class Shape, class Selection, class Out, class CountOut>
void run_copy_if(tuned_strategy<Shape> /*strategy*/, gpu_call& call, const Selection& selected, Out out,
                 CountOut count_out) {
  using tile = selection_tile<Tuning, Selection>;
  const fitted_tile fitted = detail::fit_tile<tile, select_storage<tile>>(call);
  const index_t tiles = divide_up(selected.size, fitted.size);
  const mailroom_scratch room(call, tiles > 1 ? tiles * mailboxes<index_t>::bytes_each : 0);
  detail::launch(call, copy_if_kernel<tile, Selection, Out, CountOut>, {tiles, tile::threads, fitted.shared_bytes},
                 selected, fitted.size, out, count_out, mailboxes<index_t>{room.get()});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
