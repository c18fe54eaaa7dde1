// The tuned weighted histogram, for bins that fit in shared memory, or in a few windows. Each block adds up its share
// of the samples in one window (window_sums.cuh), and then adds that to the global bins. Samples in order would keep
// only one of several windows busy at a time, so those merge with their neighbours and go straight to global memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/shared_sums.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/block_rule.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/many_bins.cuh>
#include <gpuprim/histogram/many_bins_plan.cuh>
#include <gpuprim/histogram/replicas.cuh>
#include <gpuprim/histogram/window_sums.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

#include <cmath>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Config, class Sum>
struct weights_tuning {
  using block = histogram_block<Config, threads_for_sums<Sum>>;
  static constexpr int blocks_per_multiprocessor = Config::blocks_like(1, threads_for_sums<Sum>);
  // A block's turn at a replica takes as long as so many samples, and one more for so many bytes of its bins.
  static constexpr int samples_per_turn = 4096;
  static constexpr int bytes_of_turn_per_sample = 48;
};

// Each warp gets a stretch of the input to itself. If all had neighbouring samples, and those were in order, they would
// queue for the lock of one bin.
template <class Block, class Job>
__device__ Job stretch_of_warp(const Job& job, share part) {
  const index_t size = job.size_now();
  const index_t length =
      round_up(divide_up(size, part.count * (Block::threads / warp_size)), warp_size * Job::least_per_thread);
  const index_t first = min_of((warp_index() * part.count + part.index) * length, size);
  Job mine = job.slice(first, min_of(length, size - first));
  mine.limit = {}; // `size` has already heeded any count on the device
  return mine;
}

// The remedies for ordered samples are left out where they are not needed, as they hold back the loads of the main
// loop.
template <class Block, bool HeedsOrder, class Job, class Rule, class Sum = typename Job::sum_type>
__global__ void __launch_bounds__(Block::threads)
    weights_kernel(Job job, Rule unprepared, bin_windows windows, [[maybe_unused]] replicas<Sum> meeting, Sum zero) {
  const int window = block_index() % windows.count;
  const share part{block_index() / windows.count, block_count() / windows.count};
  const unsigned first_bin = window * windows.size;
  const unsigned own_bins = min_of(windows.size, static_cast<unsigned>(job.bin_count) - first_bin);

  const auto& rule = detail::prepare_rule(unprepared, shared_array<unsigned char>() + windows.bytes<Sum>());
  if constexpr (HeedsOrder && atomic_adder<Sum>::in_hardware) {
    __syncthreads(); // any table of edges is ready
    if (const glimpse seen(job, rule); seen.is_ordered && seen.is_thin()) {
      wait_for_previous_kernel();
      detail::add_to_global_bins<Block>(job, rule);
      return;
    }
  }
  const auto total_of = detail::add_up_window<Block::threads>(
      windows, own_bins, zero,
      [&] {
        const index_t size = job.size_now();
        const index_t rank = index_t{part.index} * Block::threads + thread_index();
        return size > 0 ? rule(detail::load(job.samples, rank % size)) - first_bin : own_bins;
      },
      [&](auto take) {
        const auto slot_of = [&](const typename Job::sample_type& sample) -> unsigned {
          return rule(sample) - first_bin;
        };
        if constexpr (HeedsOrder && shared_sums<Sum>::has_locks) {
          detail::for_each_bin<block_config<warp_size, Block::items>, visiting::neighbours>(
              detail::stretch_of_warp<Block>(job, part), slot_of, share{0, 1}, take);
        } else {
          detail::for_each_bin<Block, visiting::neighbours>(job, slot_of, part, take);
        }
      });

  wait_for_previous_kernel();
  let_next_kernel_start();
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

template <class Tuning, class Job, class Rule>
void add_weights_with(gpu_call& call, const Job& job, const Rule& rule, std::size_t rule_bytes) {
  using sum = typename Job::sum_type;
  constexpr int threads = Tuning::block::threads;
  const std::size_t room = call.max_shared_bytes() - rule_bytes;
  bin_windows windows = detail::windows_for<sum>(job.bin_count, static_cast<index_t>(room));
  const index_t resident_blocks = index_t{call.multiprocessors()} * Tuning::blocks_per_multiprocessor;
  index_t most_shares = resident_blocks / windows.count; // NOLINT(misc-const-correctness): replicas change it
  if constexpr (!atomic_adder<sum>::in_hardware) {
    // Blocks that share a replica take turns. So many balance that against the time for the samples.
    const double samples_per_turn =
        Tuning::samples_per_turn + static_cast<double>(sizeof(sum) * windows.size) / Tuning::bytes_of_turn_per_sample;
    const double balanced = std::sqrt(static_cast<double>(job.size) * (job.spare_copies + 1) / samples_per_turn);
    most_shares = min_of(most_shares, round_up(static_cast<index_t>(balanced) + 1, job.spare_copies + 1));
  }
  const int shares = job.share_count(threads, most_shares);
  windows.add_copies<sum>(threads, job.size / shares, room);

  constexpr bool has_replicas = !atomic_adder<sum>::in_hardware;
  const int replica_count = min_of(min_of(shares, job.spare_copies + 1), atomic_adder<sum>::lock_count / windows.count);
  const int pieces = has_replicas ? min_of(min_of(threads, static_cast<int>(windows.size) + warp_size - 1) / warp_size,
                                           atomic_adder<sum>::lock_count / (windows.count * replica_count))
                                  : 0;
  const replicas<sum> meeting{job.sums, job.spare_sums, job.adder.locks, windows.count,
                              pieces,   job.bin_count,  replica_count};

  using block = typename Tuning::block;
  constexpr bool has_remedy = !has_replicas || shared_sums<sum>::has_locks;
  detail::launch(
      call, windows.count > 1 ? weights_kernel<block, has_remedy, Job, Rule> : weights_kernel<block, false, Job, Rule>,
      {index_t{shares} * windows.count, threads, windows.bytes<sum>() + rule_bytes, job.is_being_cleared}, job, rule,
      windows, meeting, zero<sum>());
  if constexpr (has_replicas) {
    detail::fold_replicas(call, meeting, job.sums);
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
