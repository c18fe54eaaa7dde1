// How a block adds up weights in a window of bins, in shared memory.
//
// Shared memory adds only 32-bit integers in hardware. Anything else is a loop that retries, so threads that meet in a
// bin are slow. A block therefore keeps as many copies of its bins as fit, interleaved across the banks:
//
//   cells    a a a a  b b b b  c c c c      three bins, four copies
//   thread   0 1 2 3  0 1 2 3  0 1 2 3      and 4 5 6 7, and so on
//
// If every thread has its own copy, there is no atomic at all. Otherwise each keeps its most crowded bin in a register.
// If only a few copies fit, the bins that are met most often get more (hot_bins.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/shared_sums.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/crowded_bin.cuh>
#include <gpuprim/histogram/hot_bins.cuh>
#include <gpuprim/histogram/neighbours.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Shared memory merges increments of one address, but no other additions. Very large sums leave no room for copies.
template <class Job>
inline constexpr bool needs_copies_v = Job::is_weighted && sizeof(typename Job::partial_type) <= 128;

// Lanes that meet then only take turns, and never start again.
template <class Sum>
inline constexpr bool adds_without_retries_v =
    atomic_adder<Sum>::in_hardware && sizeof(Sum) == 4 && !std::is_same_v<Sum, float>;

struct copies_tuning {
  static constexpr int most_shared_copies = 128; // more take longer to add up, and threads seldom meet anyway
  static constexpr int cells_for_free = 1024;    // that a block may clear and add up, however few its samples
  static constexpr int enough_copies = 64;       // even for a hot bin
  static constexpr int percent_of_room_for_copies = 71;
  static constexpr int samples_per_hot_cell = 8;
  static constexpr int least_crowd = 6; // fewer lanes meet by chance, and one wary warp holds up the whole kernel
  static constexpr int crowd_beside_hot_bins = 12; // fewer lanes in one bin are served by its extra copies
  static constexpr int most_cells_without_retries = 8192;
};

// A block's bins: one of `count` windows, in 2^copy_bits copies.
struct bin_windows {
  int count;
  unsigned size;
  unsigned copy_bits;
  unsigned hot_slots;
  unsigned hot_copies = hot_bins::least_copies;

  [[nodiscard]] __host__ __device__ unsigned cells() const { return (size << copy_bits) + hot_slots * hot_copies; }

  // The owners of the hot slots come last.
  template <class Sum>
  [[nodiscard]] __host__ __device__ std::size_t bytes() const {
    return round_up(std::size_t{cells()} * shared_sums<Sum>::cell_bytes + hot_slots * sizeof(unsigned),
                    std::size_t{widest_access});
  }

  // As many as fit in `room` bytes, and as pay for a block with so many samples.
  template <class Sum>
  void add_copies(int threads, index_t samples, std::size_t room) {
    using tuning = copies_tuning;
    const index_t most_cells = max_of<index_t>(
        adds_without_retries_v<Sum> ? min_of<index_t>(samples / 4, tuning::most_cells_without_retries) : samples,
        tuning::cells_for_free);
    // Loads in flight need the cache, which shares this memory. So some is left free, unless the copies must also serve
    // the hot bins, or hold structs, whose retries are slower.
    const std::size_t modest_room =
        hot_slots > 0 && atomic_adder<Sum>::in_hardware ? room * tuning::percent_of_room_for_copies / 100 : room;
    const auto allows = [&](unsigned bits) {
      return index_t{size} << bits <= most_cells && (!adds_without_retries_v<Sum> || 1U << bits <= warp_size) &&
             bin_windows{count, size, bits, hot_slots}.bytes<Sum>() <= modest_room;
    };
    const int most_copies =
        allows(detail::log2_of(threads)) ? threads : min_of(threads, int{tuning::most_shared_copies});
    while (2 << copy_bits <= most_copies && allows(copy_bits + 1)) {
      ++copy_bits;
    }
    // More for the hot bins.
    const index_t most_hot_cells =
        min_of(samples / tuning::samples_per_hot_cell, static_cast<index_t>(room / 6 / shared_sums<Sum>::cell_bytes));
    while (hot_slots > 0 && hot_copies < tuning::enough_copies &&
           index_t{hot_slots} * 2 * hot_copies <= most_hot_cells &&
           bin_windows{count, size, copy_bits, hot_slots, 2 * hot_copies}.bytes<Sum>() <=
               (bytes<Sum>() <= modest_room ? modest_room : room)) {
      hot_copies *= 2;
    }
  }
};

// The fewest windows that fit in `room` bytes, with one copy of each bin.
template <class Sum>
bin_windows windows_for(index_t bin_count, index_t room) {
  constexpr index_t cell_bytes = shared_sums<Sum>::cell_bytes;
  constexpr index_t slot_bytes = hot_bins::least_copies * cell_bytes + size_of<unsigned>;
  unsigned slot_count = adds_without_retries_v<Sum> || bin_count * cell_bytes * copies_tuning::enough_copies <= room
                            ? 0
                            : hot_bins::most_slots;
  while (slot_count * slot_bytes > room / 10) {
    slot_count /= 2;
  }
  const auto count_beside = [&](unsigned hot_slots) {
    return divide_up(bin_count, (room - widest_access - hot_slots * slot_bytes) / cell_bytes);
  };
  // Fewer hot bins cost less than another window.
  while (count_beside(slot_count) > count_beside(min_of(slot_count, +hot_bins::least_slots))) {
    slot_count /= 2;
  }
  const index_t size = divide_up(bin_count, count_beside(slot_count));
  return {static_cast<int>(divide_up(bin_count, size)), static_cast<unsigned>(size), 0, slot_count};
}

// Leaves each bin's total in its first copy. The whole block calls this, which ends with a barrier.
template <class Sum>
__device__ void add_copies_up(const shared_sums<Sum>& cells, unsigned bins, unsigned copy_bits) {
  __syncthreads();
  for (unsigned bits = copy_bits; bits-- > 0;) { // each step halves the copies
    for (unsigned i = threadIdx.x; i < bins << bits; i += blockDim.x) {
      const unsigned cell = (i >> bits << copy_bits) + (i & ((1U << bits) - 1));
      cells.add_alone(cell, cells.get(cell + (1U << bits)));
    }
    __syncthreads();
  }
}

// The whole block calls this, and gets a function from a slot to its total. A slot is a bin's number in the window, and
// those from `own_bins` up are left out. some_slot() gives that of any one sample, and for_each(take) calls
// take(a sample_batch of slots) for them all, from whole warps. Both come after a barrier.
template <int Threads, class Sum, class SomeSlot, class ForEach>
__device__ auto add_up_window(const bin_windows& windows, unsigned own_bins, const Sum& zero, SomeSlot some_slot,
                              ForEach for_each) {
  const unsigned copies = 1U << windows.copy_bits;
  const shared_sums<Sum> cells(shared_array<unsigned char>(), windows.cells());
  const std::size_t all_words = windows.bytes<Sum>() / sizeof(unsigned);
  hot_bins hot{shared_array<unsigned>() + all_words - windows.hot_slots, windows.hot_slots};
  const unsigned first_hot_cell = windows.size * copies;
  if (hot.slot_count > 0) {
    __syncthreads();
    hot.elect(some_slot(), own_bins, shared_array<unsigned>());
  }
  for (unsigned cell = threadIdx.x; cell < windows.cells(); cell += Threads) {
    cells.start(cell, zero);
  }
  __syncthreads();

  // Adding the warp's index spreads the warps' first lanes over the copies.
  const unsigned my_copy = threadIdx.x / warp_size * warp_size + (threadIdx.x + threadIdx.x / warp_size) % warp_size;
  const unsigned my_cell = my_copy & (copies - 1);
  const auto add = [&](unsigned slot, const Sum& weight, bool may_be_hot) {
    unsigned cell = slot * copies + my_cell;
    if (may_be_hot && hot.slot_count > 0 && hot.has(slot)) {
      cell = first_hot_cell + hot.slot_of(slot) * windows.hot_copies + (my_copy & (windows.hot_copies - 1));
    }
    cells.add(cell, weight);
  };
  if (!adds_without_retries_v<Sum> && copies == Threads) {
    for_each([&](const auto& batch) {
      batch.for_each([&](unsigned slot, const Sum& weight) {
        if (slot < own_bins) {
          cells.add_alone(slot * Threads + threadIdx.x, weight);
        }
      });
    });
  } else {
    auto kept = [&] {
      if constexpr (adds_without_retries_v<Sum>) {
        return running_bin<Sum>(own_bins, zero);
      } else { // the more copies, the more lanes can share a bin without harm
        const int crowd = min_of(3 + static_cast<int>(copies) / 4, warp_size / 2);
        const bool has_hot = hot.slot_count > 0;
        return crowded_bin<Sum>(
            own_bins, zero,
            max_of(crowd, has_hot ? +copies_tuning::crowd_beside_hot_bins : +copies_tuning::least_crowd), has_hot);
      }
    }();
    for_each([&](const auto& batch) { kept.take(batch, add); });
    kept.finish(add);
  }
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < hot.slot_count; slot += Threads) {
    if (hot.owner_of(slot) != hot_bins::nobody) {
      Sum total = zero;
      for (unsigned i = 0; i < windows.hot_copies; ++i) {
        total = plus{}(total,
                       cells.get(first_hot_cell + slot * windows.hot_copies + ((slot + i) & (windows.hot_copies - 1))));
      }
      cells.add_alone(hot.owner_of(slot) * copies, total);
    }
  }
  detail::add_copies_up(cells, own_bins, windows.copy_bits);
  return [cells, copies](unsigned slot) { return cells.get(slot * copies); };
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
