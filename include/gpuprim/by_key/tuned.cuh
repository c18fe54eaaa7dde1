// Scan and reduce by key in a single pass. The keys lie beside the values in shared memory, and each key that differs
// from the one before it is flagged as the head of a run.
//
// The scan restarts at the heads. The reduce replaces each head's value with the total of the run before it, and moves
// the heads to the front of the tile, so that its stores are coalesced:
//
//   keys     a a b b b c d d        keys     a b c d
//   values   1 2 3 4 5 6 7 8   ->   totals   . 3 12 6      the tile in which run d ends writes its total
//
// Cost: one read of the keys and the values, and one write of the results.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/by_key/by_scan.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/heads/marked_scan.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/single_pass/flags.cuh>
#include <gpuprim/single_pass/kernel.cuh>
#include <gpuprim/single_pass/outputs.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/single_pass/tuning.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class T>
struct scan_by_key_tuning : single_pass_tuning {
  static constexpr int bytes_per_thread = 224;
  static constexpr int least_resident_blocks = 3;
  static constexpr int small_tiles_per_multiprocessor = sizeof(T) == 1 ? 12 : 8;
};

// A thread takes long over 8-byte values that an iterator computes, so those come in more and smaller tiles. Plain ones
// must too, since the tiles decide the bits.
template <class T>
struct reduce_by_key_tuning : single_pass_tuning {
  static constexpr int threads = 192;
  static constexpr int bytes_per_thread = sizeof(T) == 8 ? 192 : 288;
  static constexpr int least_resident_blocks = sizeof(T) == 8 ? 5 : 4;
  static constexpr int most_flags_of_bytes = most_flags; // keys and values both pass through registers
};

template <class Runs>
struct key_heads : basic_flags {
  using key = value_t<decltype(Runs::keys)>;
  static constexpr int key_bytes = size_of<key>;

  template <class Tile>
  struct storage {
    arrival_barrier arrival;
    bool starts_with_head;
  };

  Runs runs;
  const mark* first_marks; // of each tile's first key; null if the key before that can still be read

  __device__ void prefetch(const tiled_range& input, int tile) const { input.prefetch_tile(runs.keys, tile); }

  template <class Tile>
  __device__ pending_load start_load(const Tile& tile, storage<Tile>& shared) const {
    return tile.start_load(static_cast<key*>(tile.keys), runs.keys, shared.arrival);
  }

  template <class Tile>
  __device__ void prepare(const Tile& tile, storage<Tile>& shared) const {
    if (thread_index() == 0) {
      shared.starts_with_head =
          first_marks != nullptr ? first_marks[tile.index] == mark::head : runs.is_head(tile.first);
    }
  }

  template <class Tile>
  __device__ typename Tile::flags of_this_thread(const Tile& tile, storage<Tile>& shared) const {
    return tile.flag_changes(static_cast<const key*>(tile.keys), shared.starts_with_head, runs.equal);
  }
};

template <class Runs, class T>
inline constexpr bool fits_key_tile_v =
    key_heads<Runs>::key_bytes <= largest_staged_bytes && sizeof(T) <= largest_staged_bytes;

template <class Config, class In, class Runs, class Out, class T, class Op>
void run_scan_by_key(tuned_strategy<Config> /*strategy*/, gpu_call& call, In values, const Runs& runs, Out out,
                     const T* init, scan_kind kind, Op op) {
  if constexpr (fits_key_tile_v<Runs, T>) {
    using output = scan_output<In, Out, T, Op>;

    // If the output may be the keys, a tile could find the key before its first overwritten. So those are compared
    // first.
    bool may_overwrite_keys = true;
    if constexpr (std::is_pointer_v<decltype(runs.keys)> && std::is_pointer_v<Out>) {
      may_overwrite_keys = static_cast<const void*>(runs.keys) == out;
    }
    detail::with_single_pass<scan_by_key_tuning<T>, key_heads<Runs>, output>(call, runs.size, [&](const auto& pass) {
      const index_t marked_tiles =
          may_overwrite_keys && runs.size.most() > pass.tile_size() ? divide_up(runs.size.most(), pass.tile_size()) : 0;
      const scratch<mark> first_marks(call, marked_tiles);
      detail::for_each_index(call, marked_tiles, mark_key<Runs>{runs, first_marks.data(), pass.tile_size()});
      pass.launch(values, runs.size, {{}, runs, first_marks.data()}, output{out, detail::maybe_from(init), kind, op});
    });
  } else {
    detail::run_scan_by_key(warp_shuffle_strategy<Config>{}, call, values, runs, out, init, kind, op);
  }
}

// Writes the first key and the total of each run.
template <class Key, class Outputs, class Op>
struct run_totals_output {
  using T = typename Op::value_type;
  using element = T;
  using total = T;
  static constexpr bool compacts = true;

  decltype(Outputs::keys) keys_out;
  decltype(Outputs::values) values_out;
  decltype(Outputs::count) count_out;
  Op op;

  __device__ static maybe<T> init() { return {}; }

  template <class Tile>
  __device__ void arrange(const Tile& tile, typename Tile::flags heads, const within_tile<T>& own) const {
    if (heads != 0) {
      maybe<T> running = own.running_from({}, op);
      tile.rewrite([&](int item, const T& value) {
        const T before = running.value;
        running.present &= !Tile::is_set(heads, item);
        running.append(value, op);
        return before;
      });
    }
    Tile::compact(static_cast<Key*>(tile.keys), heads, own.flags_before);
    Tile::compact(tile.elements, heads, own.flags_before);
  }

  template <class Tile>
  __device__ void write(const Tile& tile, typename Tile::flags heads, const within_tile<T>& own,
                        const before_tile<T>& earlier) const {
    Tile::store_compacted(keys_out + earlier.flag_count, static_cast<const Key*>(tile.keys), own.flag_count);
    Tile::store_compacted(values_out + earlier.flag_count, tile.elements + 1, own.flag_count - 1);
    if (thread_index() == 0) {
      const T& carry = earlier.carry.value;
      if (own.flag_count > 0 && earlier.carry.present) { // the run that began in an earlier tile ends here
        detail::store(values_out, earlier.flag_count - 1, Tile::is_set(heads, 0) ? carry : op(carry, tile.elements[0]));
      }
      if (tile.is_last) { // no head follows the last run
        detail::store(values_out, earlier.flag_count + own.flag_count - 1,
                      own.flag_count > 0 ? own.total : op(carry, own.total));
      }
    }
  }
};

template <class Config, class In, class Runs, class Outputs, class Op>
void run_reduce_by_key(tuned_strategy<Config> /*strategy*/, gpu_call& call, In values, const Runs& runs,
                       const Outputs& out, Op op) {
  if constexpr (fits_key_tile_v<Runs, typename Op::value_type>) {
    using output = run_totals_output<typename key_heads<Runs>::key, Outputs, Op>;
    detail::with_single_pass<reduce_by_key_tuning<typename Op::value_type>, key_heads<Runs>, output>(
        call, runs.size, [&](const auto& pass) {
          pass.launch(values, runs.size, {{}, runs, nullptr}, output{out.keys, out.values, out.count, op});
        });
  } else {
    detail::run_reduce_by_key(warp_shuffle_strategy<Config>{}, call, values, runs, out, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
