// One pass of the tuned radix sort, in one kernel that reads and writes each element once. For each tile, a block
//
// 1. counts the values of the digit, for each warp, and publishes the tile's counts;
// 2. ranks each key among those with its value, by ballots, and puts it in its place in shared memory;
// 3. looks back over the earlier tiles' counts, with a thread for each value, to learn where its keys go;
// 4. writes the keys and their values out. Neighbours in shared memory mostly stay neighbours.
//
// Cost: each tile writes 256 short runs, whose ends are partly written sectors. So tiles are as large as they can be.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/lane_digits.cuh>
#include <gpuprim/sort/radix_parts.cuh>
#include <gpuprim/sort/value_statuses.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The short tiles are for small inputs, and for cards with little shared memory.
template <class Job, bool IsShort>
struct radix_tuning {
  static constexpr int key_bytes = round_up(Job::keys_type::bytes, 4); // as in registers
  static constexpr int value_bytes = round_up(Job::values_type::bytes, 4);
  static constexpr bool has_more_threads = IsShort || key_bytes == 8;
  static constexpr int threads = has_more_threads ? detail::large_block(512) : 256;
  static constexpr int warps = threads / warp_size;
  // The usual types get an odd number of items. Evenly spaced keys, such as indices, fill each value's run equally, and
  // runs of a round length would all start in the same few banks.
  static constexpr int bytes_per_thread = Job::has_values  ? (IsShort            ? 88
                                                              : has_more_threads ? 156
                                                                                 : 376)
                                          : key_bytes == 8 ? (IsShort ? 72 : 136)
                                                           : (IsShort ? 60 : 188);
  static constexpr int items = max_of(bytes_per_thread / (key_bytes + value_bytes), 1);
  static constexpr int size = threads * items;
  static constexpr int resident_blocks = Job::has_values || has_more_threads ? 2 : 3;
  // A busy card is slowed by each read of a status, and an idle one by each wait for it.
  static constexpr int statuses_at_once = IsShort ? 8 : 1;
  // Elements that fill whole sectors. Small keys alone are bound by instructions, and do not heed those.
  static constexpr int in_a_sector =
      key_bytes + value_bytes == 4 ? 1 : sector_bytes / power_of_two_factor(key_bytes | value_bytes, sector_bytes);
  // Nor do tiles with so few values of the digit, whose runs are long.
  static constexpr int most_values_for_long_runs = IsShort ? 0 : 64;
};

template <class Job, class Tuning>
struct radix_storage {
  raw_array<typename Job::key, Tuning::size> keys;
  raw_array<typename Job::value, Job::has_values ? Tuning::size : 1> values;
  unsigned next_places[Tuning::warps][radix]; // for each warp's keys of each value; first their counts
  index_t moves[radix];                       // from a place in the tile to that in the output
  typename block_group<index_t, Tuning::threads>::storage scan;
  index_t tile;
};

// Calls visit(item) for the items whose place, first + item * Step, is below `count`. A full tile tests none.
template <class Tuning, int Step, class Visit>
__device__ void for_items_below(int count, int first, Visit visit) {
  if (count == Tuning::size) {
#pragma unroll
    for (int item = 0; item < Tuning::items; ++item) {
      visit(item);
    }
  } else {
#pragma unroll
    for (int item = 0; item < Tuning::items; ++item) {
      if (first + item * Step < count) {
        visit(item);
      }
    }
  }
}

template <class Job, class Tuning>
struct radix_tile {
  static constexpr int items = Tuning::items;

  const Job& job;
  radix_storage<Job, Tuning>& shared;
  int digit;
  index_t first;
  int count;

  raw_array<typename Job::key, items> keys = {};
  raw_array<typename Job::value, items> values = {};
  packed_digits<items> digits = {};

  // A warp has neighbouring elements, and its lanes take turns. That is the order in which they are ranked.
  __device__ static int my_first() { return warp_index() * warp_size * items + lane_index(); }

  [[nodiscard]] __device__ unsigned digit_of(const typename Job::key& key) const {
    return detail::digit_in(job.order.bits_of(key), digit);
  }

  template <class Column, class Items>
  __device__ void load_items(const Column& elements, side from, Items& loaded) const {
    if constexpr (Column::exists) {
      elements.read(from, [&](auto in) {
        const auto mine = in + (first + my_first());
        detail::for_items_below<Tuning, warp_size>(
            count, my_first(), [&](int item) { loaded[item] = detail::load(mine, item * warp_size); });
      });
    }
  }

  // Places beyond the end keep the greatest digit, and so come last.
  __device__ void load_and_count(side from) {
    load_items(job.keys, from, keys);
    load_items(job.values, from, values);
    unsigned* const counts = shared.next_places[warp_index()];
#pragma unroll
    for (int value = 0; value < radix; value += warp_size) {
      counts[value + lane_index()] = 0;
    }
    __syncwarp();
    detail::for_items_below<Tuning, warp_size>(count, my_first(), [&](int item) {
      const unsigned value = digit_of(keys[item]);
      atomicAdd(counts + value, 1U);
      digits.set(item, value);
    });
    if (const int beyond = min_of((warp_index() + 1) * warp_size * items - count, warp_size * items);
        beyond > 0 && lane_index() == 0) {
      atomicAdd(counts + radix - 1, static_cast<unsigned>(beyond)); // each gets a place of its own
    }
    digits.forget_origin();
  }

  __device__ void rank() {
    unsigned* const next_places = shared.next_places[warp_index()];
    const unsigned lanes_below = (1U << lane_index()) - 1;
    const unsigned lanes_above = ~1U << lane_index();
#pragma unroll
    for (int item = 0; item < items; ++item) {
      const unsigned value = digits[item];
      const unsigned peers = detail::lanes_with_digit(value);
      const auto place = static_cast<int>(next_places[value] + __popc(peers & lanes_below));
      __syncwarp();
      if ((peers & lanes_above) == 0) {
        next_places[value] = place + 1;
      }
      __syncwarp();
      shared.keys[place] = keys[item];
      if constexpr (Job::has_values) {
        shared.values[place] = values[item];
      }
    }
  }

  template <class KeysOut, class ValuesOut>
  __device__ void write_in_stripes(KeysOut keys_out, [[maybe_unused]] ValuesOut values_out) const {
    detail::for_items_below<Tuning, Tuning::threads>(count, thread_index(), [&](int item) {
      const int ahead = item * Tuning::threads;
      const auto key = shared.keys[thread_index() + ahead];
      const index_t target = shared.moves[digit_of(key)] + thread_index();
      detail::store(keys_out + target, ahead, key);
      if constexpr (Job::has_values) {
        detail::store(values_out + target, ahead, shared.values[thread_index() + ahead]);
      }
    });
  }

  // A sector that two warps share is written in two parts, which is slow. So the warps' stretches overlap, and an
  // element is written by the one in which its sector starts.
  template <class KeysOut, class ValuesOut>
  __device__ void write_by_sectors(KeysOut keys_out, [[maybe_unused]] ValuesOut values_out) const {
    constexpr unsigned overlap = Tuning::in_a_sector - 1;
    constexpr int step = warp_size - overlap;
    int place = warp_index() * step + lane_index() - static_cast<int>(overlap);
#pragma unroll 8
    for (int turn = 0; turn < divide_up(Tuning::size + Tuning::in_a_sector, step * Tuning::warps); ++turn) {
      const auto inside = static_cast<int>(min_of<unsigned>(place, count - 1));
      const auto key = shared.keys[inside];
      [[maybe_unused]] const auto value = shared.values[Job::has_values ? inside : 0];
      const index_t target = shared.moves[digit_of(key)] + inside;
      if (inside == place && lane_index() - (static_cast<unsigned>(target) & overlap) < unsigned{step}) {
        detail::store(keys_out, target, key);
        if constexpr (Job::has_values) {
          detail::store(values_out, target, value);
        }
      }
      place += step * Tuning::warps;
    }
  }

  // The whole block calls this, which starts with a barrier. `has_my_value` is whether any key has the value for which
  // this thread counts.
  __device__ void write_out(side to, bool has_my_value) const {
    const auto with_outputs = [&](auto write) {
      job.keys.write(to, [&](auto keys_out) {
        if constexpr (Job::has_values) {
          job.values.write(to, [&](auto values_out) { write(keys_out, values_out); });
        } else {
          write(keys_out, absent{});
        }
      });
    };
    constexpr bool heeds_sectors = Tuning::in_a_sector > 1;
    constexpr int most_values = Tuning::most_values_for_long_runs;
    const int used_values = __syncthreads_count(has_my_value ? 1 : 0);
    if (!heeds_sectors || (most_values > 0 && used_values <= most_values)) {
      with_outputs([&](auto keys_out, auto values_out) { write_in_stripes(keys_out, values_out); });
    } else {
      with_outputs([&](auto keys_out, auto values_out) { write_by_sectors(keys_out, values_out); });
    }
  }
};

// Blocks take tile after tile by ticket, so those that one waits for are under way.
template <class Tuning, class Job, class Parts>
__global__ void __launch_bounds__(Tuning::threads, detail::resident_blocks_of<Tuning>())
    radix_pass_kernel(Job job, Parts planned, digit_survey* survey,
                      const digit_counts<typename Job::order_type>* totals, int sample_count,
                      std::uint64_t* status_words, int pass) {
  auto& shared = shared_storage<radix_storage<Job, Tuning>>();
  wait_for_previous_kernel();
  let_next_kernel_start();
  const digit_plan plan = detail::plan_digits(job, *survey, sample_count);
  if (pass >= plan.passes()) {
    return;
  }
  const Parts parts = planned.now();
  const int digit = plan.digit_of(pass);
  const side from = plan.route.after(pass);
  const side to = plan.route.after(pass + 1);
  const int value = thread_index(); // for which this thread counts
  const bool counts = Tuning::threads == radix || value < radix;
  const value_statuses statuses{status_words + value, 2U * pass + 1};
  const block_group<index_t, Tuning::threads> block{shared.scan};
  const auto total_before_mine = [&](index_t count) {
    const auto prefix = block.scan(count, Tuning::threads, plus{}).before;
    return prefix.present ? prefix.value : 0;
  };
  // A ticket that was drawn earlier, or a prefetch, would only keep later tiles waiting longer.
  const auto next_tile = [&] {
    if (thread_index() == 0) {
      shared.tile = atomicAdd(&survey->tickets[pass], 1U);
    }
    __syncthreads();
    return shared.tile;
  };

  for (index_t number = next_tile(); number < parts.tile_count(); number = next_tile()) {
    const part_tile taken = parts.tile_at(number);
    const bool opens_part = taken.opened_part >= 0;
    radix_tile<Job, Tuning> tile{job, shared, digit, taken.first, taken.count};
    // Where this value starts in the output.
    index_t start =
        opens_part ? taken.first + total_before_mine(counts ? totals[taken.opened_part][digit][value] : 0) : 0;
    tile.load_and_count(from);
    __syncthreads();

    unsigned count = 0;
    if (counts) {
      for (const auto& of_warp : shared.next_places) {
        count += of_warp[value];
      }
      statuses.publish(number, start + count, opens_part);
    }
    const auto first_place = static_cast<unsigned>(total_before_mine(count));
    if (counts) {
      unsigned place = first_place;
      for (auto& of_warp : shared.next_places) {
        place += of_warp[value];
        of_warp[value] = place - of_warp[value];
      }
    }
    __syncthreads();

    tile.rank();
    if (counts) {
      if (!opens_part) {
        start = statuses.count_before<Tuning::statuses_at_once>(number);
        statuses.publish(number, start + count, true);
      }
      shared.moves[value] = start - first_place;
    }
    tile.write_out(to, count > 0);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
