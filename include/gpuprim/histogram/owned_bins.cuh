// The tuned histogram of a few weights that the hardware cannot add, with no atomic and no lock.
//
// Each block owns a small window of the bins, and looks through all samples for its own. Each of its warps has a copy
// of the window, and merges equal bins before it adds. The block then writes its bins, so nothing is cleared
// beforehand:
//
//   samples   a d b a c d        block 0 takes   a . b a . .   and writes a and b
//                                block 1 takes   . d . . c d   and writes c and d
//
// If there are more samples, several blocks share them, and each writes another replica (replicas.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/replicas.cuh>
#include <gpuprim/histogram/starting_sums.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A round is a batch of samples for each thread of a block.
template <class Sum>
struct owned_bins_tuning {
  static constexpr int most_threads = detail::large_block(threads_for_sums<Sum>);
  static constexpr int batch = sizeof(Sum) <= 32 ? 2 : 1;
  static constexpr int most_rounds_without_replicas = 3;

  static constexpr int most_bins_per_thread = 4; // for more, it is faster to clear them, unless locks would follow

  // One thread adds up all copies of a bin, and with few bins nearly every warp has written one.
  static int most_warps(index_t size, index_t bin_count) {
    return min_of(most_threads / warp_size, bin_count <= 1024 && size <= 1 << 17 ? 16 : 32);
  }

  // The more bins there are, the longer the other kernels take to clear them and hand them in.
  static index_t most_rounds(index_t bin_count) {
    return 10 + min_of<index_t>(bin_count / 2048, sizeof(Sum) <= 32 ? 10 : 0);
  }
};

struct owned_windows {
  int count;
  int size;
  int shares;
  int threads;
  int bytes_of_copies;
  index_t rounds; // that a multiprocessor goes through
};

template <class Job, class Bins, class Out, class Sum = typename Job::sum_type>
__global__ void __launch_bounds__(owned_bins_tuning<Sum>::most_threads)
    owned_bins_kernel(Job job, general_rule<Bins> rule, owned_windows windows, int per_block, replicas<Sum> all,
                      old_sums old, Sum zero, Out out) {
  constexpr int batch = owned_bins_tuning<Sum>::batch;
  const auto size = static_cast<int>(job.size);
  const share part{block_index() / windows.count, windows.shares};
  const int first_bin = (block_index() - part.index * windows.count) * windows.size;
  const unsigned own_bins = min_of(windows.size, static_cast<int>(job.bin_count) - first_bin);
  if (thread_index() == 0) { // a weight is loaded only once its bin is known
    tiled_range{0, size, per_block}.prefetch_tile(job.weights, block_index());
  }
  let_next_kernel_start();

  // Each bin has a bit for each warp that has written its copy, so the copies need no clearing.
  Sum* const copy = shared_array<Sum>() + warp_index() * windows.size;
  auto* const writers = reinterpret_cast<unsigned*>(shared_array<unsigned char>() + windows.bytes_of_copies);
  const int step = part.count * block_size() * batch;
  const auto samples_from = [&](int first) {
    packed<typename Job::sample_type, batch> samples;
#pragma unroll
    for (int item = 0; item < batch; ++item) {
      samples.set(item, detail::load(job.samples, min_of(first + item * block_size(), size - 1)));
    }
    return samples;
  };
  int first = part.index * block_size() * batch + thread_index();
  auto next = samples_from(first);
#pragma unroll 1
  for (unsigned slot = thread_index(); slot < own_bins; slot += block_size()) {
    writers[slot] = 0;
  }
  __syncthreads();

#pragma unroll 1
  for (; first - lane_index() < size; first += step) {
    const auto samples = next;
    if (first - lane_index() + step < size) {
      next = samples_from(first + step);
    }
    unsigned places[batch];
    packed<Sum, batch> weights;
#pragma unroll
    for (int item = 0; item < batch; ++item) {
      const unsigned slot = rule(samples.get(item)) - first_bin;
      places[item] = slot < own_bins && first + item * block_size() < size ? slot : UINT32_MAX;
      if (places[item] < own_bins) {
        weights.set(item, detail::convert<Sum>(detail::load(job.weights, first + item * block_size())));
      }
    }
#pragma unroll
    for (int item = 0; item < batch; ++item) {
      if (const unsigned slot = places[item]; __any_sync(whole_warp, static_cast<int>(slot < own_bins))) {
        __syncwarp(); // another lane may have written this bin
        detail::merge_equal_bins(job, slot, weights.get(item), [&](const Sum& total) {
          const bool is_written = (atomicOr(writers + slot, 1U << warp_index()) >> warp_index() & 1U) != 0;
          copy[slot] = is_written ? plus{}(copy[slot], total) : total;
        });
      }
    }
  }
  __syncthreads();

  Sum* const sums = all.sums_of(part.index) + first_bin;
#pragma unroll 1
  for (unsigned slot = thread_index(); slot < own_bins; slot += block_size()) {
    Sum total = zero;
    if (old == old_sums::kept && part.index == 0) {
      total = sums[slot];
    }
    const unsigned warps = writers[slot];
#pragma unroll 4
    for (int warp = 0; warp < warp_size - __clz(static_cast<int>(warps)); ++warp) {
      if ((warps >> warp & 1U) != 0) {
        total = plus{}(total, shared_array<Sum>()[warp * windows.size + slot]);
      }
    }
    if (part.count > 1) {
      sums[slot] = total;
    } else {
      detail::store(out, first_bin + slot, total);
    }
  }
}

// There are fewer than 2^31 bins.
template <class Job>
owned_windows owned_windows_for(const gpu_call& call, const Job& job) {
  using sum = typename Job::sum_type;
  using tuning = owned_bins_tuning<sum>;
  const index_t multiprocessors = call.multiprocessors();
  const index_t room = call.max_shared_bytes() - size_of<unsigned>;
  // Fewer warps leave room for larger windows.
  const index_t fitting_warps = (room / divide_up(job.bin_count, multiprocessors) - size_of<unsigned>) / size_of<sum>;
  const index_t warps = min_of(
      min_of<index_t>(divide_up(job.size, warp_size * tuning::batch), tuning::most_warps(job.size, job.bin_count)),
      max_of<index_t>(fitting_warps, 1));
  const index_t least_windows = divide_up(job.bin_count, room / (warps * size_of<sum> + size_of<unsigned>));
  const index_t rounds = divide_up(job.size, warps * warp_size * tuning::batch);
  const index_t shares = rounds <= tuning::most_rounds_without_replicas
                             ? 1
                             : min_of(min_of<index_t>(rounds, detail::spare_copies_for(call, job) + 1),
                                      max_of<index_t>(multiprocessors / least_windows, 1));
  const index_t size = divide_up(job.bin_count, max_of(least_windows, multiprocessors / shares));
  return {static_cast<int>(divide_up(job.bin_count, size)),
          static_cast<int>(size),
          static_cast<int>(shares),
          static_cast<int>(warps * warp_size),
          round_up(static_cast<int>(size * warps) * size_of<sum>, size_of<unsigned>),
          divide_up(rounds, shares) * divide_up(least_windows, multiprocessors)};
}

// Writes the totals to `out`, which may be the job's sums. Gives false, and does nothing, if that would take too long.
template <class Job, class Bins, class Out>
bool try_owned_bins(gpu_call& call, const Job& job, const Bins& bins, old_sums old, Out out) {
  using sum = typename Job::sum_type;
  using tuning = owned_bins_tuning<sum>;
  if (job.size == 0 || !job.limit.is_known() || job.bin_count >= INT32_MAX) {
    return false;
  }
  const owned_windows windows = detail::owned_windows_for(call, job);
  const bool is_too_sparse = !atomic_adder<sum>::needs_locks &&
                             job.bin_count / call.multiprocessors() > windows.threads * tuning::most_bins_per_thread;
  if (is_too_sparse || windows.rounds > tuning::most_rounds(job.bin_count)) {
    return false;
  }
  const scratch<sum> spare_sums(call, (windows.shares - 1) * job.bin_count);
  const replicas<sum> all{job.sums, spare_sums.data(), nullptr, 0, 0, job.bin_count, windows.shares};
  const int blocks = windows.count * windows.shares;
  detail::launch(call, owned_bins_kernel<Job, Bins, Out>,
                 {blocks, windows.threads, windows.bytes_of_copies + sizeof(unsigned) * windows.size}, job,
                 general_rule<Bins>{bins}, windows, static_cast<int>(divide_up(job.size, blocks)), all, old,
                 zero<sum>(), out);
  detail::fold_replicas(call, all, out);
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
