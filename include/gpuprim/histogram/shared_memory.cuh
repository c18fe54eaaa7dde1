// Histogram with private bins for each block, in shared memory, added to the global ones at the end.
//
// Bins that do not fit are cut into windows. Neighbouring blocks then read the same samples, mostly from cache, and
// each counts one window.
// Cost: one shared atomic per sample, and one pass over the samples per window. With one window it keeps up with
// memory.
#pragma once

#include <gpuprim/histogram/naive.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct private_bins_tuning {
  static constexpr int threads = 1024;
  static constexpr int blocks_per_multiprocessor = 1;
};

template <class T>
__device__ bool is_all_zero_bits(const T& value) {
  unsigned any = 0;
  for (const unsigned word : pack(value).words) {
    any |= word;
  }
  return any == 0;
}

template <int Threads, class Job, class Bins>
__global__ void __launch_bounds__(Threads)
    shared_memory_histogram_kernel(Job job, Bins bins, int windows, unsigned window_size,
                                   typename Job::partial_type zero) {
  using partial = typename Job::partial_type;
  partial* const private_sums = &block_storage<partial>();
  const unsigned first_bin = block_index() % windows * window_size;
  const unsigned own_bins = min_of(window_size, static_cast<unsigned>(job.bin_count) - first_bin);

  for (unsigned slot = threadIdx.x; slot < own_bins; slot += Threads) {
    private_sums[slot] = zero;
  }
  __syncthreads();

  const atomic_adder<partial> add_privately{job.adder.locks};
  const share part{block_index() / windows, block_count() / windows};
  for_each_bin<Threads>(job, bins, part, [&](unsigned bin, const partial& weight) {
    if (bin - first_bin < own_bins) {
      add_privately(private_sums + (bin - first_bin), weight);
    }
  });
  __syncthreads();

  for (unsigned slot = threadIdx.x; slot < own_bins; slot += Threads) {
    if (!is_all_zero_bits(private_sums[slot])) {
      job.add(first_bin + slot, private_sums[slot]);
    }
  }
}

template <class Job>
index_t window_count(const gpu_call& call, const Job& job) {
  return divide_up(job.bin_count, call.max_shared_bytes() / size_of<typename Job::partial_type>);
}

template <class Tuning = private_bins_tuning, class Job, class Bins>
void run_histogram(shared_memory_strategy /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  using partial = typename Job::partial_type;
  if (job.bin_count > INT32_MAX) { // tens of thousands of windows, each reading every sample
    run_histogram(naive_strategy{}, call, job, bins);
    return;
  }
  const index_t window_size = divide_up(job.bin_count, window_count(call, job));
  const index_t windows = divide_up(job.bin_count, window_size);
  const index_t resident_blocks = index_t{call.multiprocessors()} * Tuning::blocks_per_multiprocessor;
  const int shares = job.share_count(Tuning::threads, resident_blocks / windows);

  // Whole words, since atomics on a 16-bit sum touch its neighbour too.
  const grid shape{shares * windows, Tuning::threads, round_up(window_size * sizeof(partial), 4U)};
  const auto small = bins_access::small<typename Job::sample_type>(bins);
  launch(call, shared_memory_histogram_kernel<Tuning::threads, Job, std::decay_t<decltype(small)>>, shape, job, small,
         static_cast<int>(windows), static_cast<unsigned>(window_size), zero<partial>());
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
