// The rule that finds a sample's bin, for kernels that can spare it some shared memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/histogram/bins.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/edge_table.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// A table of uneven edges is built in shared memory by each block. Other rules are used as they are.
template <class Rule>
__device__ const Rule& prepare_rule(const Rule& rule, unsigned char* /*shared*/) {
  return rule; // NOLINT(bugprone-return-const-ref-from-parameter): a kernel parameter outlives its use
}

template <class Edges, class Sample>
__device__ auto prepare_rule(const edge_table_recipe<Edges, Sample>& recipe, unsigned char* shared) {
  return recipe.build(shared);
}

// Whether the bins have edges that do not fit in shared memory beside them.
template <class Job, class Bins>
bool searches_global_memory(const gpu_call& /*call*/, const Job& /*job*/, const Bins& /*bins*/) {
  return false;
}

template <class Job, class Edges>
bool searches_global_memory(const gpu_call& call, const Job& job, const edge_bins<Edges>& /*bins*/) {
  return job.bin_count > call.max_shared_bytes() / (size_of<value_t<Edges>> + size_of<typename Job::partial_type>);
}

// Calls use(rule, the shared memory that it needs), which leaves at least `bin_bytes` of that, if it takes any.
template <class Job, class Bins, class Use>
void with_block_rule(const gpu_call& /*call*/, const Job& /*job*/, const Bins& bins, index_t /*bin_bytes*/, Use use) {
  bins_access::with_rule<typename Job::sample_type>(bins, [&](const auto& rule) { use(rule, std::size_t{0}); });
}

template <class Job, class Edges, class Use>
void with_block_rule([[maybe_unused]] const gpu_call& call, [[maybe_unused]] const Job& job,
                     const edge_bins<Edges>& bins, [[maybe_unused]] index_t bin_bytes, Use use) {
  if constexpr (is_number_v<typename Job::sample_type> && is_number_v<value_t<Edges>>) {
    constexpr int cells_per_bin = 8;
    constexpr int samples_per_cell = 32; // each thread builds a few cells, but far fewer than it has samples
    const index_t cells =
        min_of(job.size / call.multiprocessors() / samples_per_cell + 1, cells_per_bin * job.bin_count);
    auto recipe = bins_access::table_recipe<typename Job::sample_type>(bins);
    const index_t fitting_cells =
        (call.max_shared_bytes() - bin_bytes - static_cast<index_t>(recipe.edge_bytes())) / size_of<unsigned>;
    if (job.bin_count <= recipe.most_bins && fitting_cells > 0) {
      recipe.cell_count = static_cast<int>(min_of(cells, fitting_cells));
      use(recipe, recipe.shared_bytes());
      return;
    }
  }
  use(general_rule<edge_bins<Edges>>{bins}, std::size_t{0});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
