// Wide keys seldom need a pass for every digit. After those for the top few, only short runs of keys that agree in all
// of them are still out of order. Here each key finds its place by looking at its neighbours:
//
//   place = own index - greater keys on the left + lesser keys on the right
//
// Keys of other runs add nothing to that, so a warp just looks further until none of its keys' runs reaches that far.
//
// A run is long if it fills an aligned stretch of 64 places. It is then moved as it is, and listed for the merge sort.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/tiles.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct run_tuning {
  static constexpr int threads = 256;
  static constexpr int items = 9;
  static constexpr int blocks_per_multiprocessor = 8;
  static constexpr int stretch = 64;
  static constexpr int margin = 2 * stretch; // no short run reaches that far
  static constexpr int staged = threads * items;
  static constexpr int size = staged - 2 * margin;
  static constexpr int steps_at_once = 4;
};

struct run_prefix {
  int shift;

  [[nodiscard]] __device__ bool is_same(std::uint64_t a, std::uint64_t b) const { return (a ^ b) >> shift == 0; }
};

// A long run that has this key fills the key's own stretch, or one beside it.
__device__ inline bool is_in_long_run(const std::uint64_t* bits, int place, run_prefix prefix) {
  constexpr int stretch = run_tuning::stretch;
  const std::uint64_t* const own = bits + place / stretch * stretch;
  const bool reaches_first = prefix.is_same(bits[place], own[0]);
  const bool reaches_last = prefix.is_same(bits[place], own[stretch - 1]);
  return (reaches_first && (reaches_last || prefix.is_same(bits[place], own[-stretch]))) ||
         (reaches_last && prefix.is_same(bits[place], own[2 * stretch - 1]));
}

// The whole warp calls this.
__device__ inline int distance_to_move(const std::uint64_t* mine, bool moves, run_prefix prefix) {
  const std::uint64_t key = *mine;
  const auto reaches = [&](int distance) {
    return moves && (prefix.is_same(key, mine[-distance]) || prefix.is_same(key, mine[distance]));
  };
  int move = 0;
  int looked = 0;
  do {
#pragma unroll
    for (int step = 0; step < run_tuning::steps_at_once; ++step) {
      ++looked;
      move += (mine[looked] < key ? 1 : 0) - (key < mine[-looked] ? 1 : 0);
    }
  } while (looked < run_tuning::margin && __any_sync(whole_warp, reaches(looked) ? 1 : 0) != 0);
  return moves ? move : 0;
}

template <class Job, int TileSize>
__device__ void list_long_run(const Job& job, side from, index_t begin, run_prefix prefix,
                              const tile_list<TileSize>& list) {
  const auto bits_at = [&](index_t i) { return job.order.bits_of(job.keys.get(from, i)); };
  index_t last = begin;
  for (index_t beyond = job.size.now(); beyond - last > 1;) {
    const index_t probe = last + (beyond - last) / 2;
    (prefix.is_same(bits_at(begin), bits_at(probe)) ? last : beyond) = probe;
  }
  const interval run{begin, last + 1};
  if (run.length() > TileSize) {
    list.add_pieces(run, 0, divide_up(run.length(), TileSize));
  } else {
    list.add_group(run, -1);
  }
}

template <class Job, int TileSize>
__global__ void __launch_bounds__(run_tuning::threads)
    finish_runs_kernel(Job job, const digit_survey* survey, int sample_count, tile_list<TileSize> long_runs) {
  using tuning = run_tuning;
  auto* const bits = shared_array<std::uint64_t>();
  wait_for_previous_kernel();
  let_next_kernel_start();
  const digit_plan plan = detail::plan_digits(job, *survey, sample_count);
  const index_t size = plan.finishes_runs ? job.size.now() : 0;
  const run_prefix prefix{plan.digit_of(0) * radix_bits};
  const side from = plan.route.after(plan.passes());

  for (index_t first = index_t{block_index()} * tuning::size; first < size;
       first += index_t{block_count()} * tuning::size) {
    const index_t origin = first - tuning::margin;
    std::uint64_t loaded[tuning::items];
    job.keys.read(from, [&](auto in) {
#pragma unroll
      for (int item = 0; item < tuning::items; ++item) {
        const index_t i = origin + item * tuning::threads + thread_index();
        loaded[item] = i < 0 ? 0 : i >= size ? UINT64_MAX : job.order.bits_of(detail::load(in, i));
      }
    });
#pragma unroll
    for (int item = 0; item < tuning::items; ++item) {
      bits[item * tuning::threads + thread_index()] = loaded[item];
    }
    __syncthreads();

    for (int place = tuning::margin + thread_index(); place < tuning::margin + tuning::size; place += tuning::threads) {
      const index_t i = origin + place;
      const index_t source = min_of(i, size - 1);
      const auto key = job.keys.get(from, source);              // these arrive while the thread looks around
      [[maybe_unused]] raw_array<typename Job::value, 1> value; // NOLINT(misc-const-correctness): it may change
      if constexpr (Job::has_values) {
        value[0] = job.values.get(from, source);
      }
      const bool is_long = i < size && detail::is_in_long_run(bits, place, prefix);
      const index_t target = i + detail::distance_to_move(bits + place, i < size && !is_long, prefix);
      if (i < size) {
        detail::store(job.keys.home, target, key);
        if constexpr (Job::has_values) {
          detail::store(job.values.home, target, value[0]);
        }
      }
      if (is_long && (i == 0 || !prefix.is_same(bits[place], bits[place - 1]))) {
        detail::list_long_run(job, from, i, prefix, long_runs);
      }
    }
    __syncthreads();
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
