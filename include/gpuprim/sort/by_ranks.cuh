// The tuned sort of a small range of numbers, whole or in segments. A key's place is the count of those that come
// before it, and a binary search finds that count in a sorted run. A thread holds one key, and searches several runs at
// once.
//
//   runs      1 6 8 | 2 5 9 | 0 3 7       5 has 1 + 1 + 2 keys before it, and so goes to place 4
//
// In the first kernel a block sorts a tile of the range, by joining runs in fours. In the second, each key searches
// all other tiles of its segment.
//
// Cost: it grows with the size times a segment's length. But the whole card shares that in two kernels, where a merge
// sort keeps a few blocks busy through several.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/rank_plan.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A search reads the key before `end` even if the run is empty, so there must be one.
struct sorted_run {
  int begin;
  int end;
};

// Counts the keys in run_at(0) to run_at(Runs - 1) that come before the one at `place`, which lies in none of them. Of
// equal keys, the earlier comes first. Each run is shorter than twice the first step.
template <int Runs, class Bits, class RunAt, class BitsAt>
__device__ int count_before(Bits key, int place, int first_step, RunAt run_at, BitsAt bits_at) {
  sorted_run rest[Runs];
  Bits limits[Runs]; // the greatest bits that count
  int count = 0;
#pragma unroll
  for (int i = 0; i < Runs; ++i) {
    rest[i] = run_at(i);
    const bool is_later = rest[i].begin > place;
    rest[i].end = is_later && key == 0 ? rest[i].begin : rest[i].end;
    limits[i] = is_later ? key - 1 : key;
    count -= rest[i].begin;
  }
#pragma unroll 1
  for (int step = first_step; step > 0; step >>= 1) {
    Bits probed[Runs];
#pragma unroll
    for (int i = 0; i < Runs; ++i) {
      probed[i] = bits_at(min_of(rest[i].begin + step, rest[i].end) - 1);
    }
#pragma unroll
    for (int i = 0; i < Runs; ++i) {
      rest[i].begin = probed[i] <= limits[i] ? min_of(rest[i].begin + step, rest[i].end) : rest[i].begin;
    }
  }
#pragma unroll
  for (const sorted_run& run : rest) {
    count += run.begin;
  }
  return count;
}

template <class Job>
using rank_storage = typename Job::order_type::bits[2][rank_tuning::longest_tile]; // turns use them alternately

// A thread holds its key throughout, so the tile may be written where it was read.
template <class Job, class Bounds>
__global__ void __launch_bounds__(rank_tuning::longest_tile, 1)
    rank_in_tiles_kernel(Job job, Bounds given, int tile_length, side to) {
  constexpr int joined = rank_tuning::joined_runs;
  auto& shared = shared_storage<rank_storage<Job>>();
  let_next_kernel_start();
  const auto segments = given.now();
  const int first = block_index() * tile_length;
  const int count = min_of(static_cast<int>(segments.size) - first, tile_length);
  if (count <= 0) {
    return;
  }
  const bool has_key = thread_index() < count;
  const int position = first + min_of(thread_index(), count - 1);
  const auto key = job.keys.get(side::input, position);
  [[maybe_unused]] const auto value = job.values.get(side::input, position);
  const auto bits = job.order.bits_of(key);

  // The key's place counts from the start of its segment's part of the tile.
  const interval segment = detail::interval_around(segments, position);
  const int start = max_of(static_cast<int>(segment.begin) - first, 0);
  const int length = has_key ? min_of(static_cast<int>(segment.end) - first, count) - start : 0;
  int place = thread_index() - start;
#pragma unroll 1
  for (int width = 1, turn = 0;; width *= joined, turn ^= 1) {
    auto* const runs = shared[turn];
    if (has_key) {
      runs[start + place] = bits;
    }
    if (__syncthreads_count(width < length ? 1 : 0) == 0) {
      break;
    }
    if (width < length) {
      // Flipping the low bits of its run's number gives the other three runs that join it.
      const auto other_run = [&](int i) {
        const int begin = (place & -width) ^ ((i + 1) * width);
        return sorted_run{start + min_of(begin, length), start + min_of(begin + width, length)};
      };
      const int among_own_run = (place & -(joined * width)) + (place & (width - 1));
      place = among_own_run +
              detail::count_before<joined - 1>(bits, start + place, width, other_run, [&](int i) { return runs[i]; });
    }
  }
  if (has_key) {
    job.keys.write(to, [&](auto out) { detail::store(out, first + start + place, key); });
    if constexpr (Job::has_values) {
      job.values.write(to, [&](auto out) { detail::store(out, first + start + place, value); });
    }
  }
}

using joined_places = int[rank_tuning::joining::threads];

// A block takes 2^key_bits keys from the spare. If it has more threads, several share the tiles that a key must
// search. Here a tile's length is a power of two.
template <class Job, class Bounds>
__global__ void __launch_bounds__(rank_tuning::joining::threads, detail::resident_blocks_of<rank_tuning::joining>())
    join_tiles_kernel(Job job, Bounds given, int tile_length, int key_bits) {
  using tuning = rank_tuning::joining;
  auto& places = shared_storage<joined_places>();
  const auto segments = given.now();
  const int in_block = thread_index() & ((1 << key_bits) - 1);
  const int sharer = thread_index() >> key_bits;
  const int position = (block_index() << key_bits) + in_block;
  const bool has_key = position < segments.size;
  // The first kernel does not write the offsets, so their search need not wait for it.
  const interval segment = has_key ? detail::interval_around(segments, position) : interval{position, position};
  const auto begin = static_cast<int>(segment.begin);
  const auto end = static_cast<int>(segment.end);
  const int own_tile = position & -tile_length;
  places[thread_index()] = begin + position - max_of(begin, own_tile);
  __syncthreads();
  wait_for_previous_kernel();
  let_next_kernel_start();

  if (has_key && (begin < own_tile || end > own_tile + tile_length)) {
    const auto bits_at = [&](int i) { return job.order.bits_of(job.keys.spare[i]); };
    const auto bits = bits_at(position);
    const int at_once = tuning::tiles_at_once * tile_length;
    const int sharers = tuning::threads >> key_bits;
    int count = 0;
    for (int first = (begin & -tile_length) + sharer * at_once; first < end; first += sharers * at_once) {
      const auto other_run = [&](int i) {
        const int tile = first + i * tile_length;
        return tile == own_tile || tile >= end ? sorted_run{end, end}
                                               : sorted_run{max_of(tile, begin), min_of(tile + tile_length, end)};
      };
      count += detail::count_before<tuning::tiles_at_once>(bits, position, tile_length, other_run, bits_at);
    }
    atomicAdd(&places[in_block], count);
  }
  __syncthreads();
  if (has_key && sharer == 0) {
    job.move(side::spare, position, side::home, places[in_block]);
  }
}

// Gives false, and does nothing, if there is no plan. Only for an order of bits, since a faulty comparator could give
// two keys one place.
template <class Job, class Bounds>
bool try_sort_by_ranks(gpu_call& call, const Job& job, const Bounds& segments) {
  const std::optional<rank_plan> plan = detail::plan_ranks<typename Job::order_type>(call, segments);
  if (!plan) {
    return false;
  }
  const int length = plan->tile_length;
  const int key_bits = plan->joining_key_bits;
  const grid sorting{divide_up(segments.size, length), round_up(length, warp_size), sizeof(rank_storage<Job>)};
  if (key_bits == 0) {
    detail::launch(call, rank_in_tiles_kernel<Job, Bounds>, sorting, job, segments, length, side::home);
    return true;
  }
  const grid joining{divide_up(segments.size, 1 << key_bits), rank_tuning::joining::threads, sizeof(joined_places),
                     true};
  detail::with_spares(call, job, [&](const Job& ready) {
    detail::launch(call, rank_in_tiles_kernel<Job, Bounds>, sorting, ready, segments, length, side::spare);
    detail::launch(call, join_tiles_kernel<Job, Bounds>, joining, ready, segments, length, key_bits);
  });
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
