// The steps of the single-pass kernel that depend on an algorithm's flags and output, and the types that they use.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/segment_total.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/single_pass/flags.cuh>
#include <gpuprim/single_pass/look_back.cuh>
#include <gpuprim/single_pass/outputs.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Whether the output's operator ignores its earlier operand. A tile then needs only the one before it.
template <class Output>
inline constexpr bool keeps_later_v = false;

template <class Tuning, class Flags, class Output>
struct single_pass_steps {
  using tuning = Tuning;
  using T = typename Output::total;
  static constexpr bool has_totals = !std::is_same_v<T, absent>;
  static constexpr bool has_flags = !std::is_same_v<Flags, no_flags>;

  static constexpr int widest_window = sizeof(T) <= 8 ? 128 : sizeof(T) <= 64 ? 64 : 32; // in one warp's registers
  static constexpr int window = keeps_later_v<Output> ? warp_size : widest_window;
  using totals_look_back = look_back<T, window>;

  // A tile has a status for its total if there is one, and another for its count of flags if the output compacts. Each
  // group of tiles has one for its carry.
  static constexpr int total_bytes = has_totals ? tile_status_array<T>::bytes_each : 0;
  static constexpr int count_bytes = Output::compacts ? tile_status_array<index_t>::bytes_each : 0;
  static constexpr int status_bytes = total_bytes + count_bytes + total_bytes / totals_look_back::group_tiles;
  static constexpr bool looks_back = status_bytes > 0;
  static constexpr int counting_warp = has_totals ? 1 : 0; // so that the two look-backs run side by side

  using geometry = tile_geometry<Tuning, typename Output::element, Flags::key_bytes, has_flags, status_bytes>;
  using tile_type = staged_tile<geometry>;
  using flags = typename tile_type::flags;
  using thread_total = std::conditional_t<!has_totals, int, std::conditional_t<has_flags, segment_total<T, int>, T>>;
  using block = block_group<thread_total, tile_type::threads>;

  // Shared memory holds this, then the elements, then any keys. So a launch can give room for a shorter tile.
  struct storage {
    arrival_barrier arrival;
    typename block::storage warp_totals;
    raw_array<before_tile<T>, 1> earlier;
    typename Flags::template storage<tile_type> of_flags;
    int index;
  };
  static constexpr int elements_offset = round_up(size_of<storage>, line_bytes);

  storage& shared;
  const Output& output;
  tile_status_array<T> totals;
  tile_status_array<index_t> counts;
  tile_status_array<T> carries;

  static index_t scratch_bytes(index_t tiles) { return tiles > 1 ? tiles * status_bytes + total_bytes : 0; }

  __device__ single_pass_steps(const Output& given, const status_memory& memory)
      : shared(shared_storage<storage>()), output(given), totals{memory},
        counts{memory.after(index_t{block_count()} * total_bytes)},
        carries{counts.memory.after(index_t{block_count()} * count_bytes)} {}

  __device__ void prefetch_statuses(int index) const {
    if constexpr (has_totals) {
      totals.prefetch(index);
      carries.prefetch(index / totals_look_back::group_tiles);
    }
    if constexpr (Output::compacts) {
      counts.prefetch(index);
    }
  }

  [[nodiscard]] __device__ tile_type tile_at(const tiled_range& range, int index) const {
    unsigned char* const elements = shared_array<unsigned char>() + elements_offset;
    return {index,
            range.first_of(index),
            range.count_of(index),
            range.first_of(index + 1) >= range.end,
            reinterpret_cast<typename Output::element*>(elements),
            elements + round_up(range.tile_size * size_of<typename Output::element>, line_bytes),
            &shared.earlier[0].flag_count};
  }

  // Each thread folds its own elements and counts its flags, and the block scans those.
  [[nodiscard]] __device__ within_tile<T> scan_tile(const tile_type& tile, [[maybe_unused]] flags mine) const {
    const block all{shared.warp_totals};
    [[maybe_unused]] const int threads_in_use = divide_up(tile.count, tile_type::items);
    if constexpr (!has_totals) {
      const auto counted = all.scan(tile_type::count_of(mine), tile_type::threads, plus{});
      return {{}, {}, counted.before.present ? counted.before.value : 0, counted.total};
    } else if constexpr (!has_flags) {
      const auto folded = all.scan(fold_chunks(tile), threads_in_use, output.op);
      return {folded.before, folded.total, 0, 0};
    } else {
      const auto both = all.scan(thread_total{fold_since_last_flag(tile, mine), tile_type::count_of(mine)},
                                 threads_in_use, restart_at_heads<const decltype(output.op)&>{output.op});
      const maybe<T> before{both.before.value.value, both.before.present && tile.my_count() > 0};
      return {before, both.total.value, both.before.value.heads, both.total.heads};
    }
  }

  __device__ void publish(const tile_type& tile, const within_tile<T>& own) const {
    if constexpr (has_totals) {
      if (thread_index() == 0 && tile.index == 0 && own.flag_count == 0 && output.init().present) {
        totals.publish(0, tile_state::prefix, output.op(output.init().value, own.total));
      } else if (thread_index() == 0) {
        // What follows a flag needs nothing from earlier tiles, so it is a prefix already.
        const bool is_prefix = tile.index == 0 || own.flag_count > 0 || keeps_later_v<Output>;
        totals.publish(tile.index, is_prefix ? tile_state::prefix : tile_state::aggregate, own.total);
      }
    }
    if (Output::compacts && thread_index() == counting_warp * warp_size) {
      counts.publish(tile.index, tile.index == 0 ? tile_state::prefix : tile_state::aggregate, own.flag_count);
    }
  }

  // If the output compacts, this includes a barrier.
  [[nodiscard]] __device__ before_tile<T> look_back_from(const tile_type& tile, [[maybe_unused]] flags mine,
                                                         [[maybe_unused]] const within_tile<T>& own) const {
    if (!looks_back || tile.index == 0) {
      if constexpr (Output::compacts) {
        __syncthreads(); // arrange() is done
      }
      if constexpr (has_totals) {
        return {output.init(), 0};
      } else {
        return {};
      }
    }
    if constexpr (has_totals) {
      if (warp_index() == 0) {
        // A scan that restarts at the tile's first element needs no carry.
        const bool needs_carry = Output::compacts || !has_flags || !tile_type::is_set(detail::shuffle(mine, 0), 0);
        maybe<T> carry;
        if (needs_carry) {
          carry = {totals_look_back{totals, carries}.carry_into(tile.index, output.op), true};
        }
        if (lane_index() == 0) {
          shared.earlier[0].carry = carry;
        }
      }
    }
    if (Output::compacts && warp_index() == counting_warp) {
      const index_t count = count_look_back<Tuning::count_window>{counts}.count_before(tile.index, own.flag_count);
      if (lane_index() == 0) {
        shared.earlier[0].flag_count = count;
      }
    }
    __syncthreads();
    before_tile<T> earlier{};
    if constexpr (has_totals) {
      earlier.carry = shared.earlier[0].carry;
    }
    if constexpr (Output::compacts) {
      earlier.flag_count = shared.earlier[0].flag_count;
    }
    return earlier;
  }

private:
  // A total for each chunk first, which makes the chain of dependent additions shorter.
  [[nodiscard]] __device__ T fold_chunks(const tile_type& tile) const {
    maybe<T> total;
    tile.for_each_chunk(tile.elements, [&](int /*item*/, const auto& loaded, auto count) {
      maybe<T> of_chunk;
#pragma unroll
      for (int k = 0; k < tile_type::chunk::size; ++k) {
        if (detail::within(k, count)) {
          of_chunk.append(detail::convert<T>(loaded.get(k)), output.op);
        }
      }
      total.append(of_chunk, output.op);
    });
    return total.value;
  }

  [[nodiscard]] __device__ T fold_since_last_flag(const tile_type& tile, flags mine) const {
    maybe<T> total;
    tile.read(tile.elements, [&](int item, const typename Output::element& element) {
      total.present &= !tile_type::is_set(mine, item);
      total.append(detail::convert<T>(element), output.op);
    });
    const bool lacks_init = mine != 0 && total.present && output.init().present;
    return lacks_init ? output.op(output.init().value, total.value) : total.value;
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
