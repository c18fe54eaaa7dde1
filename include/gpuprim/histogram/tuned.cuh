// Histogram by sample type and bin count.
//
// - Bytes are counted by value, with a counter per lane so that no two lanes share a bank. Each block sorts the 256
//   totals into the bins at the end, so the kind of bins costs nothing.
// - Other samples go to private bins, as under shared_memory, while a few windows hold them.
// - Beyond that, or with more bins than samples, they go to global memory, merged as under warp_shuffle.
#pragma once

#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct histogram_tuning {
  static constexpr int byte_threads = 1024;
  static constexpr int byte_blocks_per_multiprocessor = 1;
  static constexpr int most_windows = 8;
};

inline constexpr int byte_values = 256;
using byte_counters = raw_array<unsigned, byte_values * warp_size>;

template <int Threads, class Job, class Bins>
__global__ void __launch_bounds__(Threads) byte_histogram_kernel(Job job, Bins bins) {
  using sample = typename Job::sample_type;
  auto& counters = block_storage<byte_counters>();
  for (int slot = thread_index(); slot < byte_values * warp_size; slot += Threads) {
    counters[slot] = 0;
  }
  __syncthreads();

  const auto value_of = [](const sample& byte) -> unsigned { return from_bytes<unsigned char>(&byte); };
  for_each_bin<Threads>(job, value_of, share{block_index(), block_count()}, [&](unsigned value, unsigned one) {
    if (value < byte_values) {
      atomicAdd(counters.items + value * warp_size + lane_index(), one);
    }
  });
  __syncthreads();

  for (int value = thread_index(); value < byte_values; value += Threads) {
    unsigned total = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      total += counters[value * warp_size + (value + lane) % warp_size]; // each thread starts in another bank
    }
    if (total > 0) { // bins see only real samples
      const auto bin = static_cast<bin_t>(bins(from_bytes<sample>(&value)));
      if (bin < static_cast<bin_t>(job.bin_count)) {
        job.add(static_cast<index_t>(bin), total);
      }
    }
  }
}

template <class Tuning = histogram_tuning, class Job, class Bins>
void run_histogram(tuned_strategy /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  if constexpr (sizeof(typename Job::sample_type) == 1 && !Job::is_weighted) {
    const index_t most_blocks = index_t{call.multiprocessors()} * Tuning::byte_blocks_per_multiprocessor;
    const grid shape{job.share_count(Tuning::byte_threads, most_blocks), Tuning::byte_threads, sizeof(byte_counters)};
    launch(call, byte_histogram_kernel<Tuning::byte_threads, Job, Bins>, shape, job, bins);
  } else if (window_count(call, job) <= Tuning::most_windows && job.bin_count <= job.size) {
    run_histogram(shared_memory_strategy{}, call, job, bins);
  } else {
    run_histogram(warp_shuffle_strategy{}, call, job, bins);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
