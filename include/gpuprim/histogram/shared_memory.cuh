// Histogram with private bins for each block, in shared memory, added to the global ones at the end.
//
//              samples      shared atomics   one global atomic for each bin
//   block 0    a b a a  ->  3a 1b 0c     ->  4a 2b 2c
//   block 1    b c a c  ->  1a 1b 2c     ->
//
// Bins that do not fit are cut into windows. Neighbouring blocks then read the same samples, mostly from cache, and
// each counts one window.
//
// Cost: one shared atomic per sample, and one pass over the samples per window. One window keeps up with memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/bins.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/edge_table.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/naive.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Config>
struct private_bins_tuning {
  using block = histogram_block<Config, 1024>;
  static constexpr int threads = block::threads;
  static constexpr int blocks_per_multiprocessor = Config::blocks_like(1, 1024);
  static constexpr int cells_per_bin = 8; // of the table before uneven edges
  static constexpr int samples_per_cell = 32;
};

// A table of uneven edges is built in shared memory by each block. Other rules are used as they are.
template <class Rule>
__device__ const Rule& prepare_rule(const Rule& rule, unsigned char* /*shared*/) {
  return rule; // NOLINT(bugprone-return-const-ref-from-parameter): a kernel parameter outlives its use
}

template <class Edges, class Sample>
__device__ auto prepare_rule(const edge_table_recipe<Edges, Sample>& recipe, unsigned char* shared) {
  return recipe.build(shared);
}

// A window's bins, and one more for all samples outside it.
template <class Partial>
__host__ __device__ std::size_t window_bytes(index_t window_size) {
  return round_up((window_size + 1) * sizeof(Partial), std::size_t{widest_access});
}

template <class Block, class Job, class Rule>
__global__ void __launch_bounds__(Block::threads)
    shared_memory_histogram_kernel(Job job, Rule unprepared, int windows, unsigned window_size,
                                   typename Job::partial_type zero) {
  using partial = typename Job::partial_type;
  const unsigned first_bin = block_index() % windows * window_size;
  const unsigned own_bins = min_of(window_size, static_cast<unsigned>(job.bin_count) - first_bin);
  const private_bins<partial> window{shared_array<partial>(), threadIdx.x, Block::threads, {job.adder.locks}};

  const auto& rule =
      detail::prepare_rule(unprepared, shared_array<unsigned char>() + detail::window_bytes<partial>(window_size));
  window.clear(own_bins + 1, zero); // includes the barrier that a table needs

  const share part{block_index() / windows, block_count() / windows};
  detail::for_each_bin<Block>(job, rule, part, [&](unsigned bin, const partial& weight) {
    // Increments of one address merge in hardware, so counting the samples outside is cheaper than a branch.
    const unsigned slot = min_of(bin - first_bin, own_bins);
    if (!Job::is_weighted || slot < own_bins) {
      window.add(slot, weight);
    }
  });
  window.for_each_used(own_bins, zero, [&](unsigned slot, const partial& sum) { job.add(first_bin + slot, sum); });
}

template <class Job>
index_t window_count(const gpu_call& call, const Job& job) {
  return divide_up(job.bin_count, (call.max_shared_bytes() - widest_access) / size_of<typename Job::partial_type> - 1);
}

template <class Tuning, class Job, class Rule>
void count_privately(gpu_call& call, const Job& job, const Rule& rule, std::size_t rule_bytes = 0) {
  using partial = typename Job::partial_type;
  const index_t window_size = divide_up(job.bin_count, detail::window_count(call, job));
  const index_t windows = divide_up(job.bin_count, window_size);
  const index_t resident_blocks = index_t{call.multiprocessors()} * Tuning::blocks_per_multiprocessor;
  const int shares = job.share_count(Tuning::threads, resident_blocks / windows);
  const grid launched{shares * windows, Tuning::threads, detail::window_bytes<partial>(window_size) + rule_bytes};
  detail::launch(call, shared_memory_histogram_kernel<typename Tuning::block, Job, Rule>, launched, job, rule,
                 static_cast<int>(windows), static_cast<unsigned>(window_size), zero<partial>());
}

// Counts with the edges in shared memory too, and gives true, if the bins are edge_bins that fit there.
template <class Tuning, class Job, class Bins>
bool count_with_edge_table(gpu_call& /*call*/, const Job& /*job*/, const Bins& /*bins*/) {
  return false;
}

template <class Tuning, class Job, class Edges>
bool count_with_edge_table([[maybe_unused]] gpu_call& call, [[maybe_unused]] const Job& job,
                           [[maybe_unused]] const edge_bins<Edges>& bins) {
  if constexpr (is_number_v<typename Job::sample_type> && is_number_v<value_t<Edges>>) {
    // Each thread builds a few cells, but far fewer than it has samples.
    const index_t cells =
        min_of(job.size / call.multiprocessors() / Tuning::samples_per_cell + 1, Tuning::cells_per_bin * job.bin_count);
    auto recipe = bins_access::table_recipe<typename Job::sample_type>(bins);
    const auto used_bytes =
        static_cast<index_t>(detail::window_bytes<typename Job::partial_type>(job.bin_count) + recipe.edge_bytes());
    const index_t fitting_cells = (call.max_shared_bytes() - used_bytes) / size_of<unsigned>;
    if (job.bin_count <= recipe.most_bins && fitting_cells > 0) {
      recipe.cell_count = static_cast<int>(min_of(cells, fitting_cells));
      detail::count_privately<Tuning>(call, job, recipe, recipe.shared_bytes());
      return true;
    }
  }
  return false;
}

template <class Config, class Job, class Bins>
void run_histogram(shared_memory_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  if (job.bin_count >= INT32_MAX) { // tens of thousands of windows, each reading every sample
    detail::run_histogram(naive_strategy<Config>{}, call, job, bins);
  } else if (!detail::count_with_edge_table<private_bins_tuning<Config>>(call, job, bins)) {
    bins_access::with_rule<typename Job::sample_type>(
        bins, [&](const auto& rule) { detail::count_privately<private_bins_tuning<Config>>(call, job, rule); });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
