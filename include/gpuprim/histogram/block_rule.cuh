// The rule that finds a sample's bin, for kernels that can spare it some shared memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/planned_bins.cuh>
#include <gpuprim/histogram/bins.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/edge_table.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Each block builds a table of uneven edges in shared memory, and reads a plan once. Other rules are used as they are.
template <class Rule>
__device__ const Rule& prepare_rule(const Rule& rule, unsigned char* /*shared*/) {
  return rule; // NOLINT(bugprone-return-const-ref-from-parameter): a kernel parameter outlives its use
}

template <class Edges, class Sample, bool CopiesEdges>
__device__ auto prepare_rule(const edge_table_recipe<Edges, Sample, CopiesEdges>& recipe, unsigned char* shared) {
  return recipe.build(shared);
}

template <class Plan>
__device__ auto prepare_rule(const general_rule<planned_bins<Plan>>& rule, unsigned char* /*shared*/) {
  return general_rule<decltype(rule.bins.plan.now())>{rule.bins.plan.now()};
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

// Each thread builds a few cells of a table, but far fewer than it has samples.
template <class Job>
index_t useful_cells(const gpu_call& call, const Job& job) {
  constexpr int cells_per_bin = 8;
  constexpr int samples_per_cell = 32;
  return min_of(job.size / call.multiprocessors() / samples_per_cell + 1, cells_per_bin * job.bin_count);
}

// Gives false, and does nothing, if there is no room for a table.
template <class Job, class Bins, class Use>
bool try_edge_table(const gpu_call& call, const Job& job, const Bins& bins, index_t bin_bytes, Use use) {
  auto recipe = bins_access::table_recipe<typename Job::sample_type>(bins);
  const index_t fitting_cells =
      (call.max_shared_bytes() - bin_bytes - static_cast<index_t>(recipe.edge_bytes())) / size_of<unsigned>;
  if (job.bin_count > recipe.most_bins || fitting_cells <= 0) {
    return false;
  }
  recipe.cell_count = static_cast<int>(min_of(detail::useful_cells(call, job), fitting_cells));
  use(recipe, recipe.shared_bytes());
  return true;
}

template <class Bins, class Sample>
inline constexpr bool has_numbers_as_edges_v = false;
template <class Edges, class Sample>
inline constexpr bool has_numbers_as_edges_v<edge_bins<Edges>, Sample> =
    is_number_v<Sample> && is_number_v<value_t<Edges>>;

template <class Bins, class Sample>
inline constexpr bool has_narrow_bounds_v = false;
template <class Bound, class Sample>
inline constexpr bool has_narrow_bounds_v<even_bins<Bound>, Sample> =
    is_number_v<Sample> && is_floating_v<Bound> && sizeof(Bound) < sizeof(float);

// Calls use(rule, the shared memory that it needs), which leaves at least `bin_bytes` of that, if it takes any.
template <class Job, class Bins, class Use>
void with_block_rule([[maybe_unused]] const gpu_call& call, [[maybe_unused]] const Job& job, const Bins& bins,
                     [[maybe_unused]] index_t bin_bytes, Use use) {
  using sample = typename Job::sample_type;
  if constexpr (has_numbers_as_edges_v<Bins, sample>) {
    if (detail::try_edge_table(call, job, bins, bin_bytes, use)) {
      return;
    }
  } else if constexpr (has_narrow_bounds_v<Bins, sample>) {
    if (bins_access::are_uneven<sample>(bins) && detail::try_edge_table(call, job, bins, bin_bytes, use)) {
      return;
    }
  }
  bins_access::with_rule<sample>(bins, [&](const auto& rule) { use(rule, std::size_t{0}); });
}

// The same for any number of bins. A table then takes up to `most_bytes`, and leaves the edges in global memory.
template <class Job, class Bins, class Use>
void with_far_rule([[maybe_unused]] const gpu_call& call, [[maybe_unused]] const Job& job, const Bins& bins,
                   [[maybe_unused]] index_t most_bytes, Use use) {
  using sample = typename Job::sample_type;
  if constexpr (has_numbers_as_edges_v<Bins, sample>) {
    auto recipe = bins_access::table_recipe<sample>(bins).without_copy();
    recipe.cell_count = static_cast<int>(
        max_of<index_t>(min_of(detail::useful_cells(call, job), most_bytes / size_of<unsigned> - 1), 1));
    use(recipe, recipe.shared_bytes());
  } else {
    bins_access::with_rule<sample>(bins, [&](const auto& rule) { use(rule, std::size_t{0}); });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
