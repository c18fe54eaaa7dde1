// The first half of a histogram of very many bins: splitting the samples by window, so that a block can then add up one
// window in shared memory without reading the samples of the others (split_sums.cuh).
//
// The windows take the cache lines of the bins in turn, so that a bell curve or a narrow range keeps all of them busy.
// A block orders a tile of samples by window, in shared memory. It writes each sample's slot in its window, and its
// weight, and where each window's run starts. With three windows, and two bins to a line:
//
//   window 0 has bins 0 1 6 7      samples   7 2 9 0 5 6      slots    3 0 2 | 0 3 | 1
//   window 1 has bins 2 3 8 9      windows   0 1 1 0 2 0      starts   0       3     5   6
//   window 2 has bins 4 5
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/job.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// What the kernels of one split tell each other.
struct split_summary {
  static constexpr int most_windows = 1024;

  unsigned is_called_off;
  unsigned samples_of[most_windows];

  // One block of an earlier kernel calls this.
  __device__ void start(bool calls_off) {
    for (int window = thread_index(); window < most_windows; window += block_size()) {
      samples_of[window] = 0;
    }
    if (thread_index() == 0) {
      is_called_off = calls_off ? 1 : 0;
    }
  }
};

// The split samples, in scratch.
template <class Job>
struct split_samples {
  using partial = typename Job::partial_type;
  using given = typename Job::weight_type;
  // A weight that is smaller than its sum, as under a user's operator, becomes a sum only when it is added.
  static constexpr bool stores_as_given = sizeof(given) < sizeof(partial) && alignof(given) <= widest_access &&
                                          std::is_trivially_copyable_v<given> && std::is_copy_assignable_v<given>;
  using weight = std::conditional_t<stores_as_given, given, partial>;
  static constexpr int weight_bytes = Job::is_weighted ? size_of<weight> : 0;
  static constexpr int record_bytes = size_of<std::uint16_t> + weight_bytes;
  // In shared memory. Counts note each sample's place, and need not find its bin again. Weights have no room for that.
  static constexpr bool notes_places = !Job::is_weighted;
  static constexpr int staged_bytes = record_bytes + (notes_places ? size_of<unsigned> : 0);
  static constexpr int threads = detail::large_block(512);
  // Of neighbouring bins that share a window.
  static constexpr unsigned line_bins = 1U << log2_of(elements_in(line_bytes, size_of<partial>));

  small_divisor windows;
  int tile_size;
  split_summary* summary;
  std::uint16_t* starts; // for each tile, one for each window and one for the end
  std::uint16_t* places; // the slots
  weight* weights;

  // A sample's counter in the upper half, and its slot in the lower. Each window has 2^copy_bits counters, and samples
  // outside the bins come after the last window.
  [[nodiscard]] __device__ unsigned note_of(unsigned bin, unsigned bin_count, unsigned copy_bits, unsigned copy) const {
    const unsigned per_window = 1U << (16 + copy_bits);
    const unsigned all_windows = windows.value() * per_window;
    const unsigned line = bin / line_bins;
    const unsigned turn = windows.divide(static_cast<int>(line));
    // The window is line - turn * windows, and the slot is turn * line_bins + bin % line_bins.
    const unsigned inside = line * per_window + turn * (line_bins - all_windows) + (copy << 16U | bin % line_bins);
    return bin < bin_count ? inside : all_windows + (copy << 16U);
  }

  [[nodiscard]] __device__ unsigned bin_of(int window, unsigned slot) const {
    return (slot / line_bins * windows.value() + window) * line_bins + slot % line_bins;
  }
};

// Each window has several counters, so that the lanes of a warp seldom meet in one.
template <int Threads>
struct split_storage {
  static constexpr int counters_per_thread = divide_up(3584, Threads) | 1;
  static constexpr int counter_count = Threads * counters_per_thread;
  using block = block_group<unsigned, Threads>;

  alignas(line_bytes) unsigned counters[counter_count];
  typename block::storage warp_totals;

  // Replaces each counter with the sum of those before it.
  __device__ void scan() {
    unsigned* const mine = counters + thread_index() * counters_per_thread;
    unsigned total = 0;
    for (int i = 0; i < counters_per_thread; ++i) {
      total += mine[i];
    }
    const maybe<unsigned> before = block{warp_totals}.scan(total, Threads, plus{}).before;
    total = before.present ? before.value : 0;
    for (int i = 0; i < counters_per_thread; ++i) {
      const unsigned count = mine[i];
      mine[i] = total;
      total += count;
    }
  }
};

// Adds one to each sample's counter. If the split keeps notes, this thread writes up to `room`, and gives how many.
template <class Split, class Job, class Rule, class NoteOf>
__device__ int count_notes(const Job& of_tile, const Rule& rule, NoteOf note_of, unsigned* counters,
                           unsigned* notes, // NOLINT(readability-non-const-parameter): counts write them
                           int room) {
  int noted = 0;
  detail::for_each_bin<block_config<Split::threads>, visiting::batches>(
      of_tile, rule, share{0, 1}, [&](const auto& batch) {
        constexpr int size = std::decay_t<decltype(batch)>::size;
        constexpr bool surely_fits = size > Job::least_per_thread; // only a small batch is filled up beyond the tile
#pragma unroll
        for (int item = 0; item < size; ++item) {
          const unsigned note = note_of(batch.bin(item));
          atomicAdd(counters + (note >> 16U), 1U);
          if (Split::notes_places && (surely_fits || noted + item < room)) {
            notes[Split::threads * (noted + item)] = note;
          }
        }
        noted = min_of(noted + size, room);
      });
  return noted;
}

template <class Job, class Rule, class Split = split_samples<Job>>
__global__ void __launch_bounds__(Split::threads, min_of(2, detail::blocks_that_fill(Split::threads)))
    split_kernel(Job job, Rule rule, Split split, unsigned copy_bits) {
  using storage = split_storage<Split::threads>;
  using stored = typename Split::weight;
  constexpr int threads = Split::threads;
  auto& shared = shared_storage<storage>();
  auto* const places = reinterpret_cast<std::uint16_t*>(shared_array<storage>() + 1);
  [[maybe_unused]] auto* const weights = reinterpret_cast<stored*>(places + split.tile_size);
  const int windows = split.windows.value();
  const auto bin_count = static_cast<unsigned>(job.bin_count);
  unsigned* const notes = reinterpret_cast<unsigned*>(places + split.tile_size) + thread_index();
  const unsigned my_copy = threadIdx.x & ((1U << copy_bits) - 1);
  const auto note_of = [&](unsigned bin) { return split.note_of(bin, bin_count, copy_bits, my_copy); };
  const tiled_range input{0, job.size_now(), split.tile_size};
  let_next_kernel_start();
  if (split.summary->is_called_off != 0) {
    return;
  }

  unsigned in_my_windows[split_summary::most_windows / threads] = {};
  for (int tile = block_index(); input.count_of(tile) > 0; tile += block_count()) {
    // Its partial sums are the weights as they are stored. It has no bins to add to.
    const histogram_job<decltype(job.samples), decltype(job.weights), stored> of_tile{
        job.samples + input.first_of(tile),
        job.weights + input.first_of(tile),
        input.count_of(tile),
        job.bin_count,
        nullptr,
        {}};
    if (thread_index() == 0) {
      input.prefetch_tile(job.samples, tile);
    }
    for (int i = thread_index(); i < storage::counter_count; i += threads) {
      shared.counters[i] = 0;
    }
    __syncthreads();

    // 1. Count each window's samples.
    [[maybe_unused]] const int noted =
        detail::count_notes<Split>(of_tile, rule, note_of, shared.counters, notes, split.tile_size / threads);
    __syncthreads();

    // 2. Find where their runs start.
    if (thread_index() == 0) {
      input.prefetch_tile(job.weights, tile);
    }
    shared.scan();
    __syncthreads();
    const auto start_of = [&](int window) { return shared.counters[window << copy_bits]; };
    const auto kept = static_cast<int>(start_of(windows));
#pragma unroll
    for (int i = 0; i < split_summary::most_windows / threads; ++i) {
      if (const int window = i * threads + thread_index(); window <= windows) {
        split.starts[index_t{tile} * (windows + 1) + window] = static_cast<std::uint16_t>(start_of(window));
        in_my_windows[i] += start_of(min_of(window + 1, windows)) - start_of(window);
      }
    }
    __syncthreads();

    // 3. Put each in its run. A thread has the samples that it counted, and so finds the same counters.
    const auto put = [&](unsigned note, [[maybe_unused]] const stored& weight) {
      if (const unsigned index = atomicAdd(shared.counters + (note >> 16U), 1U); index < static_cast<unsigned>(kept)) {
        places[index] = static_cast<std::uint16_t>(note);
        if constexpr (Job::is_weighted) {
          weights[index] = weight;
        }
      }
    };
    if constexpr (Split::notes_places) {
#pragma unroll 8
      for (int i = 0; i < noted; ++i) {
        put(notes[threads * i], 1U);
      }
    } else {
      detail::for_each_bin<block_config<threads>>(
          of_tile, rule, share{0, 1}, [&](unsigned bin, const stored& weight) { put(note_of(bin), weight); });
    }

    // 4. Write the tile. Runs are read in whole words, so the last one is filled up.
    const int written = round_up(kept, widest_access);
    if (kept + thread_index() < written) {
      places[kept + thread_index()] = 0;
      if constexpr (Job::is_weighted) {
        weights[kept + thread_index()] = blank<stored>();
      }
    }
    __syncthreads();
    detail::copy_whole_words<threads>(split.places + input.first_of(tile), places, written, thread_index());
    if constexpr (Job::is_weighted) {
      detail::copy_whole_words<threads>(split.weights + input.first_of(tile), weights, written, thread_index());
    }
  }
#pragma unroll
  for (int i = 0; i < split_summary::most_windows / threads; ++i) {
    if (in_my_windows[i] > 0) {
      atomicAdd(split.summary->samples_of + i * threads + thread_index(), in_my_windows[i]);
    }
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
