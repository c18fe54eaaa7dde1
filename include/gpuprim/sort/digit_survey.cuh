// The first kernel of the tuned radix sort reads the keys once, and learns all that the passes need:
//
// - how many keys of each part (radix_parts.cuh) have each value of each digit;
// - which digits decide the order of any two keys. The others need no pass, and sorted keys need none;
// - for wide keys, from a sample, how many of the top digits tell nearly all keys apart (finish_runs.cuh).
//
// It stays on the device, so the host launches every pass, and those that are not needed end at once.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/radix_parts.cuh>
#include <gpuprim/types/opaque.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct digit_survey_tuning {
  static constexpr int threads = detail::large_block(1024);
  static constexpr int bytes_per_thread = 64;
  static constexpr int items_of_last_rounds = 8;
  static constexpr int least_keys_per_thread = 4;
};

// Keys drawn at random, and for each digit a hash table of what they hold from that digit up.
struct key_sample {
  unsigned* tables = nullptr; // start as zeros
  int count = 0;              // a power of two, or none

  [[nodiscard]] __host__ __device__ index_t table_words() const { return index_t{2} * count * most_digits; }

  __device__ static std::uint64_t mixed(std::uint64_t bits) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    bits = (bits + 1) * golden_ratio;
    bits = (bits ^ bits >> 32U) * golden_ratio;
    return bits ^ bits >> 32U;
  }

  [[nodiscard]] __device__ bool is_repeat(int digit, std::uint64_t bits) const {
    const std::uint64_t hash = mixed(bits >> (digit * radix_bits));
    const unsigned mark = static_cast<unsigned>(hash >> 32U) | 1U;
    return atomicExch(tables + digit * 2 * count + (hash & (2U * count - 1)), mark) == mark;
  }

  template <class BitsAt>
  __device__ void count_repeats(index_t size, BitsAt bits_at, digit_survey& survey) const {
    for (index_t i = grid_rank(); i < count; i += grid_size()) {
      const std::uint64_t drawn = bits_at(static_cast<index_t>(mixed(i) % size));
      for (int digit = 1; digit < most_digits; ++digit) {
        if (is_repeat(digit, drawn)) {
          atomicAdd(&survey.repeats[digit], 1U);
        }
      }
    }
  }
};

// What a thread has seen of the keys, for digit_survey.
template <class Bits>
struct key_differences {
  Bits varying_bits = 0;
  Bits varying_steps = 0;
  bool is_out_of_order = false;
};

// Adds a block's share of the stretch to its counters. Each bin has 1 << copy_bits of those, so that the lanes of a
// warp seldom meet in a bank.
template <class Order, class Keys>
__device__ void count_digits(Keys range, const part_stretch& stretch, unsigned* counters, int copy_bits,
                             key_differences<typename Order::bits>& seen) {
  using bits = typename Order::bits;
  using tuning = digit_survey_tuning;
  constexpr int threads = tuning::threads;
  constexpr int usual_items = tuning::bytes_per_thread / size_of<bits>;
  constexpr int digit_count = Order::bit_count / radix_bits;
  const Keys keys = range + stretch.elements.begin;
  const index_t size = stretch.elements.length();
  const index_t last = stretch.whole.end - 1 - stretch.elements.begin; // to which neighbours are compared
  const auto bits_at = [&](index_t i) { return Order::bits_of(detail::load(keys, i)); };

  const bits first_bits = Order::bits_of(detail::load(range, stretch.whole.begin));
  const unsigned bin_bytes =
      detail::opaque(unsigned{sizeof(unsigned)} << copy_bits); // to multiply is cheaper than to shift and add
  unsigned my_bytes[digit_count];                              // to this lane's counter of each digit's first bin
  for (int digit = 0; digit < digit_count; ++digit) {
    my_bytes[digit] = digit * radix * bin_bytes + lane_index() * sizeof(unsigned) % bin_bytes;
  }
  const auto take = [&](bits key) {
    const bits differing = key ^ first_bits;
    seen.varying_bits |= differing;
    seen.varying_steps |= differing ^ differing >> 1U;
#pragma unroll
    for (int digit = 0; digit < digit_count; ++digit) {
      const unsigned value = detail::digit_in(static_cast<unsigned>(key >> (digit / 4 * 32)), digit % 4);
      atomicAdd(reinterpret_cast<unsigned*>(reinterpret_cast<char*>(counters) + (value * bin_bytes + my_bytes[digit])),
                1U);
    }
  };

  // A thread's items lie `step` apart. Only those of the last rounds can be past the end.
  const auto take_items = [&](index_t first, index_t step, auto is_last_round) {
    constexpr int items = decltype(is_last_round)::value ? tuning::items_of_last_rounds : usual_items;
    const auto at = [&](int item, int ahead) {
      const index_t i = first + item * step + ahead;
      return bits_at(decltype(is_last_round)::value ? min_of(i, last) : i);
    };
    bits loaded[items];
#pragma unroll
    for (int item = 0; item < items; ++item) {
      loaded[item] = at(item, 0);
    }
    if (!seen.is_out_of_order) {
#pragma unroll
      for (int item = 0; item < items; ++item) {
        seen.is_out_of_order |= at(item, 1) < loaded[item];
      }
      seen.is_out_of_order = __any_sync(whole_warp, seen.is_out_of_order) != 0;
    }
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (!decltype(is_last_round)::value || first + item * step < size) {
        take(loaded[item]);
      }
    }
  };
  const index_t before = index_t{stretch.block.index} * threads;
  const index_t all_threads = index_t{stretch.block.count} * threads;
  index_t done = 0;
  for (; done + all_threads * usual_items < size; done += all_threads * usual_items) {
    take_items(done + before * usual_items + thread_index(), threads, std::false_type{});
  }
#pragma unroll 1
  for (; done < size; done += all_threads * tuning::items_of_last_rounds) {
    take_items(done + before + thread_index(), all_threads, std::true_type{});
  }
}

// The whole block calls this, which takes over its shared memory. An atomic from each warp would take as long as all
// the rest of a small survey.
template <class Bits>
__device__ void report_differences(const key_differences<Bits>& seen, digit_survey& survey) {
  using block = block_group<Bits, digit_survey_tuning::threads>;
  if (__syncthreads_count(seen.is_out_of_order) > 0 && thread_index() == 0) {
    survey.is_out_of_order = 1;
  }
  const auto add_to = [](std::uint64_t& total, Bits found) {
    const Bits of_block = block{shared_storage<typename block::storage>()}.reduce(
        found, digit_survey_tuning::threads, standard_operator<operation::bit_or>{});
    if (thread_index() == 0) {
      detail::hardware_atomic<operation::bit_or>(&total, std::uint64_t{of_block});
    }
  };
  add_to(survey.varying_bits, seen.varying_bits);
  __syncthreads();
  add_to(survey.varying_steps, seen.varying_steps);
}

// It also clears as many of the passes' statuses as will be used. If the compiler left registers for a second block, it
// would load the neighbours of ordered keys one by one.
template <class Keys, class Order, class Parts>
__global__ void __launch_bounds__(digit_survey_tuning::threads, 1)
    digit_survey_kernel(Keys keys, Parts planned, int copy_bits, digit_survey* survey, digit_counts<Order>* counts,
                        key_sample sample, std::uint64_t* statuses) {
  constexpr int threads = digit_survey_tuning::threads;
  constexpr int bins = Order::bit_count / radix_bits * radix;
  auto* const counters = shared_array<unsigned>();
  let_next_kernel_start();
  const Parts parts = planned.now();
  parts.plan_tiles();
  for (index_t i = grid_rank(), end = parts.tile_count() * radix; i < end; i += grid_size()) {
    statuses[i] = 0;
  }

  key_differences<typename Order::bits> seen;
  parts.for_my_stretches([&](const part_stretch& stretch) {
    __syncthreads(); // the last stretch's counters have been read
    for (int i = thread_index(); i < bins << copy_bits; i += threads) {
      counters[i] = 0;
    }
    if constexpr (bins == most_digits * radix) { // only a single part has a sample
      sample.count_repeats(
          stretch.whole.end, [&](index_t i) { return Order::bits_of(detail::load(keys, i)); }, *survey);
    }
    __syncthreads();
    detail::count_digits<Order>(keys, stretch, counters, copy_bits, seen);
    __syncthreads();
    for (int bin = thread_index(); bin < bins; bin += threads) {
      index_t count = 0;
      for (int copy = 0; copy < 1 << copy_bits; ++copy) {
        count += counters[(bin << copy_bits) + ((copy + lane_index()) & ((1 << copy_bits) - 1))];
      }
      if (count > 0) {
        detail::hardware_atomic<operation::plus>(&counts[stretch.part][bin / radix][bin % radix], count);
      }
    }
  });
  detail::report_differences(seen, *survey);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
