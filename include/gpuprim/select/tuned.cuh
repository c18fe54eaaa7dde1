// Selection in a single pass. The flags are what the predicate accepts, and the output is the flagged elements.
//
//   tile in shared memory   a b c d e f g h
//   flags                   . 1 . . 1 1 . 1
//   moved to the front      b e f h            these go after what the earlier tiles keep, which look-back tells
//
// Cost: one read of the input, and one coalesced write of what is kept.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/select/selection.cuh>
#include <gpuprim/single_pass/flags.cuh>
#include <gpuprim/single_pass/kernel.cuh>
#include <gpuprim/single_pass/outputs.cuh>
#include <gpuprim/single_pass/tuning.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct select_tuning : single_pass_tuning {
  static constexpr int count_window = 32;
};

template <class Predicate>
struct accepted_elements : basic_flags {
  Predicate predicate;

  template <class Tile>
  __device__ typename Tile::flags of_this_thread(const Tile& tile, storage<Tile>& /*shared*/) const {
    using flags = typename Tile::flags;
    flags mine = 0;
    tile.read(tile.elements, [&](int item, const typename Tile::element& element) {
      if (predicate(element)) {
        mine |= flags{1} << item;
      }
    });
    return mine;
  }
};

// The stencil is read with coalesced loads, and reaches the threads that own the elements as bits.
template <class Stencil, class Predicate>
struct accepted_stencil : basic_flags {
  template <class Tile>
  struct storage {
    typename Tile::flag_bits accepted;
  };

  Stencil stencil;
  Predicate predicate;

  __device__ void prefetch(const tiled_range& input, int tile) const { input.prefetch_tile(stencil, tile); }

  template <class Tile>
  __device__ void prepare(const Tile& tile, storage<Tile>& shared) const {
    constexpr int in_flight = min_of(min_of(elements_in(64, size_of<value_t<Stencil>>), 16), int{Tile::items});
    using batch = tile_layout<Tile::threads, 1, in_flight>;
    for (int done = 0; done < Tile::size; done += batch::size) {
      const auto loaded = detail::load_tile<batch>(stencil + (tile.first + min_of(done, tile.count)), thread_index(),
                                                   tile.count - done);
#pragma unroll
      for (int item = 0; item < batch::items; ++item) {
        const int position = done + batch::position(thread_index(), item);
        const unsigned bits = __ballot_sync(whole_warp, position < tile.count && predicate(loaded.get(item)) ? 1 : 0);
        if (lane_index() == 0 && position < Tile::size) {
          shared.accepted[position / 32] = bits;
        }
      }
    }
  }

  template <class Tile>
  __device__ static typename Tile::flags of_this_thread(const Tile& /*tile*/, storage<Tile>& shared) {
    return Tile::flags_from(shared.accepted);
  }
};

template <class Selection>
struct changed_elements : basic_flags {
  template <class Tile>
  struct storage {
    bool starts_with_head;
  };

  Selection selected;

  // In place, an earlier tile may write the element before this one's first, but only with the same value.
  template <class Tile>
  __device__ void prepare(const Tile& tile, storage<Tile>& shared) const {
    if (thread_index() == 0) {
      shared.starts_with_head = selected.keeps(tile.first);
    }
  }

  template <class Tile>
  __device__ typename Tile::flags of_this_thread(const Tile& tile, storage<Tile>& shared) const {
    return tile.flag_changes(tile.elements, shared.starts_with_head, selected.equal);
  }
};

template <class In, class Stencil, class Predicate>
auto flags_of(const selection<In, Stencil, Predicate>& selected) {
  if constexpr (std::is_same_v<Stencil, absent>) {
    return accepted_elements<Predicate>{{}, selected.predicate};
  } else {
    return accepted_stencil<Stencil, Predicate>{{}, selected.stencil, selected.predicate};
  }
}

template <class In, class Equal>
changed_elements<head_selection<In, Equal>> flags_of(const head_selection<In, Equal>& selected) {
  return {{}, selected};
}

template <class Selection, class Output>
void select_in_one_pass(gpu_call& call, const Selection& selected, const Output& output) {
  auto flags = detail::flags_of(selected);
  detail::with_single_pass<select_tuning, decltype(flags), Output>(
      call, selected.size, [&](const auto& pass) { pass.launch(selected.in, selected.size, flags, output); });
}

template <class Config, class Selection, class Out, class Rest, class CountOut>
void run_copy_if(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Selection& selected, Out out, Rest rest,
                 CountOut count_out) {
  detail::select_in_one_pass(call, selected,
                             flagged_output<decltype(selected.in), Out, CountOut, Rest>{out, count_out, rest});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
