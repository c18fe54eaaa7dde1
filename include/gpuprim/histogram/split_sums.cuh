// The second half of a histogram of very many bins: a block adds up one window's runs from the tiles that split.cuh
// wrote. A window with more than its part of the samples gets more blocks, which take the tiles in turn.
//
// Cost: one read of the samples, and a second from L2 if they have weights. Two bytes of each, and its weight, are then
// written and read again.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/split.cuh>
#include <gpuprim/histogram/window_sums.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Partial>
inline constexpr int window_threads = detail::large_block(threads_for_sums<Partial>);

// A block's work. It has none if its window is negative.
struct window_share {
  int window;
  share part;
  unsigned samples; // of the whole window
};

// Each window gets about one block for every `per_block` of its samples. The whole block calls this.
template <int Threads>
__device__ window_share share_of_block(const split_summary& summary, unsigned per_block) {
  constexpr int each = split_summary::most_windows / Threads;
  using block = block_group<int, Threads>;
  struct storage {
    typename block::storage warp_totals;
    window_share found;
  };
  auto& shared = shared_storage<storage>();
  const auto blocks_of = [&](int window) {
    const unsigned samples = summary.samples_of[window];
    return samples > 0 ? static_cast<int>(max_of((samples + per_block / 2) / per_block, 1U)) : 0;
  };
  int mine = 0;
  for (int i = 0; i < each; ++i) {
    mine += blocks_of(thread_index() * each + i);
  }
  if (thread_index() == 0) {
    shared.found.window = -1;
  }
  const auto before = block{shared.warp_totals}.scan(mine, Threads, plus{}).before;
  int index = block_index() - (before.present ? before.value : 0);
  for (int window = thread_index() * each; window < (thread_index() + 1) * each; index -= blocks_of(window++)) {
    if (index >= 0 && index < blocks_of(window)) {
      shared.found = {window, {index, blocks_of(window)}, summary.samples_of[window]};
    }
  }
  __syncthreads();
  const window_share found = shared.found;
  __syncthreads(); // the bins are about to take this memory
  return found;
}

// Reads a block's runs. A few neighbouring lanes share each, and a lane takes an aligned chunk of it at a time.
template <int Threads, class Job>
struct run_reader {
  using partial = typename Job::partial_type;
  using stored = typename split_samples<Job>::weight;
  // Each record has its own code to add it, which is long if the sum is large.
  static constexpr int chunk_size =
      elements_in(widest_access, max_of(max_of(+split_samples<Job>::weight_bytes, size_of<partial> / 2), 2));
  static constexpr int batch = sizeof(partial) <= 16 ? 4 : 1; // of runs whose loads are in flight together
  static constexpr int chunk_records = 1 << log2_of(chunk_size);
  using chunk = tile_layout<1, chunk_records, 1>;

  const split_samples<Job>& split;
  int tiles;
  window_share work;

  struct run {
    int begin;
    int end;
  };

  [[nodiscard]] __device__ run run_in(int tile) const {
    const std::uint16_t* const starts = split.starts + (index_t{tile} * (split.windows.value() + 1) + work.window);
    return tile < tiles ? run{starts[0], starts[1]} : run{0, 0};
  }

  // Of a sample in one of the block's first runs, if there is one.
  [[nodiscard]] __device__ unsigned some_slot() const {
    const int tile = (work.part.index + warp_index() * work.part.count) % tiles;
    const run first = run_in(tile);
    return first.begin + lane_index() < first.end
               ? split.places[index_t{tile} * split.tile_size + first.begin + lane_index()]
               : UINT32_MAX;
  }

  // Calls take(a sample_batch of slots) from whole warps. A lane that has no sample gives the largest slot.
  template <class Take>
  __device__ void for_each(Take take) const {
    int lane_bits = 0;
    while (1 << lane_bits < warp_size && static_cast<unsigned>(chunk_records << lane_bits) < work.samples / tiles) {
      ++lane_bits;
    }
    const int tile_step = (Threads >> lane_bits) * work.part.count;
    for (int tile = (thread_index() >> lane_bits) * work.part.count + work.part.index;
         __any_sync(whole_warp, tile < tiles ? 1 : 0); tile += batch * tile_step) {
      run runs[batch];
      int longest = 0;
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        runs[i] = run_in(min_of(tile + i * tile_step, tiles));
        longest = max_of(longest, runs[i].end - runs[i].begin / chunk_records * chunk_records);
      }
      for (int ahead = (lane_index() & ((1 << lane_bits) - 1)) * chunk_records;
           __any_sync(whole_warp, ahead < longest ? 1 : 0); ahead += chunk_records << lane_bits) {
        take_chunks(tile, tile_step, runs, ahead, take);
      }
    }
  }

private:
  template <class Take>
  __device__ void take_chunks(int tile, int tile_step, const run (&runs)[batch], int ahead, Take& take) const {
    const auto first_of = [&](int i) { return runs[i].begin / chunk_records * chunk_records + ahead; };
    packed<std::uint16_t, chunk_records> places[batch];
    packed<stored, chunk_records> weights[batch]; // NOLINT(misc-const-correctness): counts have none
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first_of(i) < runs[i].end) {
        const index_t first = index_t{tile + i * tile_step} * split.tile_size + first_of(i);
        places[i] =
            detail::load_tile<chunk>(static_cast<const std::uint16_t*>(split.places + first), 0, aligned_tile{});
        if constexpr (Job::is_weighted) {
          weights[i] = detail::load_tile<chunk>(static_cast<const stored*>(split.weights + first), 0, aligned_tile{});
        }
      }
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      // These capture copies, as references to the arrays would take those out of registers.
      const int in_run = first_of(i) - runs[i].begin;
      const auto length = static_cast<unsigned>(runs[i].end - runs[i].begin);
      const auto slot_of = [=, loaded = places[i]](int k) -> unsigned {
        return static_cast<unsigned>(in_run + k) < length ? loaded.get(k) : UINT32_MAX;
      };
      if constexpr (Job::is_weighted) {
        take(detail::batch_of<chunk_records>(
            slot_of, [loaded = weights[i]](int k) { return detail::convert<partial>(loaded.get(k)); }));
      } else {
        take(detail::batch_of<chunk_records>(slot_of, [](int /*k*/) { return 1U; }));
      }
    }
  }
};

template <class Job, class Partial = typename Job::partial_type>
__global__ void __launch_bounds__(window_threads<Partial>)
    split_sums_kernel(Job job, split_samples<Job> split, int tiles, unsigned per_block, bin_windows windows,
                      Partial zero) {
  constexpr int threads = window_threads<Partial>;
  wait_for_previous_kernel();
  if (!job.limit.is_known()) {
    tiles = divide_up(static_cast<int>(job.size_now()), split.tile_size);
  }
  const run_reader<threads, Job> runs{split, tiles, detail::share_of_block<threads>(*split.summary, per_block)};
  if (runs.work.window < 0) {
    return;
  }
  const auto hand_in = [&](unsigned slot, const Partial& total) {
    const unsigned bin = split.bin_of(runs.work.window, slot);
    if (bin >= job.bin_count) { // the last line may be short, and a sum's padding may make it look used
      return;
    }
    if constexpr (!atomic_adder<typename Job::sum_type>::in_hardware) {
      if (runs.work.part.count == 1) {
        job.sums[bin] = plus{}(job.sums[bin], total);
        return;
      }
    }
    job.add(bin, total);
  };

  if constexpr (needs_copies_v<Job>) {
    const auto total_of = detail::add_up_window<threads>(
        windows, windows.size, zero, [&] { return runs.some_slot(); }, [&](auto take) { runs.for_each(take); });
    for (unsigned slot = threadIdx.x; slot < windows.size; slot += threads) {
      if (!detail::have_same_bits(total_of(slot), zero)) {
        hand_in(slot, total_of(slot));
      }
    }
  } else {
    const private_bins<Partial> window{shared_array<Partial>(), threadIdx.x, threads, {}};
    window.clear(windows.size + (Job::is_weighted ? 0 : 1), zero);
    runs.for_each([&](const auto& batch) {
      batch.for_each([&](unsigned slot, const Partial& weight) {
        if (!Job::is_weighted ||
            slot < windows.size) { // as under shared_memory, a spare counter is cheaper than a branch
          window.add(min_of(slot, windows.size), weight);
        }
      });
    });
    window.for_each_used(windows.size, zero, hand_in);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
