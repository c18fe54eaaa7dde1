// The tuned weighted histogram, for bins that fit in shared memory, or in a few windows.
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
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/shared_sums.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/block_rule.cuh>
#include <gpuprim/histogram/crowded_bin.cuh>
#include <gpuprim/histogram/hot_bins.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/replicas.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Config, class Sum>
struct weights_tuning {
  static constexpr int usual_threads = sizeof(Sum) <= 32 ? 1024 : 256; // larger sums need the registers
  using block = histogram_block<Config, usual_threads>;
  static constexpr int blocks_per_multiprocessor = Config::blocks_like(1, usual_threads);
  static constexpr int most_shared_copies = 128; // more take longer to add up, and threads seldom meet anyway
  static constexpr int cells_for_free = 8192;    // that a block may clear and add up, however few its samples
};

// A block's bins: one of `count` windows, in 2^copy_bits copies.
struct bin_windows {
  int count;
  unsigned size;
  unsigned copy_bits;
  unsigned hot_slots;

  [[nodiscard]] __host__ __device__ unsigned cells() const {
    return (size << copy_bits) + hot_slots * hot_bins::copies;
  }

  // The owners of the hot slots come last.
  template <class Sum>
  [[nodiscard]] __host__ __device__ std::size_t bytes() const {
    return round_up(std::size_t{cells()} * shared_sums<Sum>::cell_bytes + hot_slots * sizeof(unsigned),
                    std::size_t{widest_access});
  }
};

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

template <class Block, class Job, class Rule, class Sum = typename Job::sum_type>
__global__ void __launch_bounds__(Block::threads)
    weights_kernel(Job job, Rule unprepared, bin_windows windows, [[maybe_unused]] replicas<Sum> meeting, Sum zero) {
  const int window = block_index() % windows.count;
  const share part{block_index() / windows.count, block_count() / windows.count};
  const unsigned first_bin = window * windows.size;
  const unsigned own_bins = min_of(windows.size, static_cast<unsigned>(job.bin_count) - first_bin);
  const unsigned copies = 1U << windows.copy_bits;

  const auto& rule = detail::prepare_rule(unprepared, shared_array<unsigned char>() + windows.bytes<Sum>());
  const shared_sums<Sum> cells(shared_array<unsigned char>(), windows.cells());
  const std::size_t words = windows.bytes<Sum>() / sizeof(unsigned);
  hot_bins hot{shared_array<unsigned>() + words - windows.hot_slots, windows.hot_slots};
  const unsigned first_hot_cell = windows.size * copies;
  if (hot.slot_count > 0) {
    const auto sample = detail::load(job.samples, (index_t{part.index} * Block::threads + thread_index()) % job.size);
    __syncthreads(); // a table of edges has been built
    hot.elect(rule(sample) - first_bin, own_bins, shared_array<unsigned>());
  }
  for (unsigned cell = threadIdx.x; cell < windows.cells(); cell += Block::threads) {
    cells.start(cell, zero);
  }
  __syncthreads();

  // Adding the warp's index spreads the warps' first lanes over the copies.
  const unsigned my_copy = threadIdx.x / warp_size * warp_size + (threadIdx.x + threadIdx.x / warp_size) % warp_size;
  const auto add = [&](unsigned slot, const Sum& weight) {
    const unsigned hot_cell = first_hot_cell + hot.slot_of(slot) * hot_bins::copies + my_copy % hot_bins::copies;
    cells.add(hot.slot_count > 0 && hot.has(slot) ? hot_cell : slot * copies + (my_copy & (copies - 1)), weight);
  };
  if (copies == Block::threads) {
    detail::for_each_bin<Block>(job, rule, part, [&](unsigned bin, const Sum& weight) {
      if (bin - first_bin < own_bins) {
        cells.add_alone((bin - first_bin) * Block::threads + threadIdx.x, weight);
      }
    });
  } else {
    crowded_bin<Sum> kept(own_bins, zero);
    detail::for_each_bin<Block>(job, rule, part,
                                [&](unsigned bin, const Sum& weight) { kept.take(bin - first_bin, weight, add); });
    kept.finish(add);
  }
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < hot.slot_count; slot += Block::threads) {
    for (unsigned i = 0; i < hot_bins::copies && hot.owner_of(slot) != hot_bins::nobody; ++i) {
      cells.add_alone(hot.owner_of(slot) * copies,
                      cells.get(first_hot_cell + slot * hot_bins::copies + (slot + i) % hot_bins::copies));
    }
  }
  detail::add_copies_up(cells, own_bins, windows.copy_bits);

  const auto total_of = [&](unsigned slot) { return cells.get(slot * copies); };
  if constexpr (atomic_adder<Sum>::in_hardware) {
    for (unsigned slot = threadIdx.x; slot < own_bins; slot += Block::threads) {
      if (!detail::have_same_bits(total_of(slot), zero)) {
        job.add(first_bin + slot, total_of(slot));
      }
    }
  } else {
    meeting.add(part.index % meeting.count, window, first_bin, own_bins, total_of);
  }
}

// The fewest windows that fit in `room` bytes, with one copy of each bin.
template <class Sum>
bin_windows windows_for(index_t bin_count, index_t room) {
  constexpr index_t cell_bytes = shared_sums<Sum>::cell_bytes;
  constexpr index_t slot_bytes = hot_bins::copies * cell_bytes + size_of<unsigned>;
  unsigned slot_count = bin_count * cell_bytes * hot_bins::copies <= room ? 0 : hot_bins::most_slots;
  while (slot_count * slot_bytes > room / 10) {
    slot_count /= 2;
  }
  const index_t size =
      divide_up(bin_count, divide_up(bin_count, (room - widest_access - slot_count * slot_bytes) / cell_bytes));
  return {static_cast<int>(divide_up(bin_count, size)), static_cast<unsigned>(size), 0, slot_count};
}

template <class Tuning, class Job, class Rule>
void add_weights_with(gpu_call& call, const Job& job, const Rule& rule, std::size_t rule_bytes) {
  using sum = typename Job::sum_type;
  constexpr int threads = Tuning::block::threads;
  const std::size_t room = call.max_shared_bytes() - rule_bytes;
  bin_windows windows = detail::windows_for<sum>(job.bin_count, static_cast<index_t>(room));
  const index_t window_size = windows.size;

  // A block should get more samples than it has bins to hand in.
  const index_t resident_blocks = index_t{call.multiprocessors()} * Tuning::blocks_per_multiprocessor;
  const int shares =
      job.share_count(threads, min_of(resident_blocks / windows.count, divide_up(job.size, window_size)));
  const index_t most_cells = max_of<index_t>(job.size / shares, Tuning::cells_for_free);
  const auto allows = [&](unsigned copy_bits) {
    return window_size << copy_bits <= most_cells &&
           bin_windows{0, windows.size, copy_bits, windows.hot_slots}.bytes<sum>() <= room;
  };
  const int most_copies = allows(detail::log2_of(threads)) ? threads : min_of(threads, int{Tuning::most_shared_copies});
  while (2 << windows.copy_bits <= most_copies && allows(windows.copy_bits + 1)) {
    ++windows.copy_bits;
  }

  constexpr bool has_replicas = !atomic_adder<sum>::in_hardware;
  const int replica_count = min_of(min_of(shares, job.spare_copies + 1), atomic_adder<sum>::lock_count / windows.count);
  const replicas<sum> meeting{job.sums, job.spare_sums, job.adder.locks, windows.count, job.bin_count, replica_count};

  detail::launch(call, weights_kernel<typename Tuning::block, Job, Rule>,
                 {index_t{shares} * windows.count, threads, windows.bytes<sum>() + rule_bytes}, job, rule, windows,
                 meeting, zero<sum>());
  if constexpr (has_replicas) {
    detail::fold_replicas(call, meeting);
  }
}

template <class Config, class Job, class Bins>
void add_weights(gpu_call& call, const Job& job, const Bins& bins) {
  using sum = typename Job::sum_type;
  // The hot bins take up to a tenth.
  const index_t least_bytes = job.bin_count * shared_sums<sum>::cell_bytes * 10 / 9 + 4 * widest_access;
  detail::with_block_rule(call, job, bins, least_bytes, [&](const auto& rule, std::size_t rule_bytes) {
    detail::add_weights_with<weights_tuning<Config, sum>>(call, job, rule, rule_bytes);
  });
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
