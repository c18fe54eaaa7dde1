// Evenly spaced elements of a table, as a tree in a block's shared memory. The steps that all searches start with are
// taken there. The nodes are in breadth-first order, so the upper ones meet in no bank.
//
//   table   a b c d e f g h i j k l m n o      tree   h | d l      then two steps between neighbouring nodes
//
// If the table has samples (samples.cuh), the nodes are some of those.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/search/samples.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The fewest levels that hold `count` nodes, but no more than `most`.
__host__ __device__ inline int tree_levels_for(index_t count, int most) {
  return count >> most > 0 ? most : detail::log2_rounded_up(count + 1);
}

template <class Table>
struct search_tree {
  const table_samples<Table>& samples;
  index_t size; // of the table
  int most_levels;
  index_t sample_count = size >> samples.bits;
  int levels = detail::tree_levels_for(sample_count, most_levels);
  index_t spacing = (sample_count >> levels) + 1;
  typename Table::element* nodes = shared_array<typename Table::element>(); // the children of n are 2n and 2n + 1

  [[nodiscard]] __device__ index_t elements_per_node() const { return min_of(spacing << samples.bits, size); }

  // The whole block calls this.
  template <int Threads>
  __device__ void build() const {
#pragma unroll 4
    for (int node = 1 + thread_index(); node < 1 << levels; node += Threads) {
      const int depth = 31 - __clz(node);
      const int rank = (2 * (node - (1 << depth)) + 1) << (levels - 1 - depth);
      nodes[node] = samples.from_table(min_of(rank * spacing, sample_count) - 1);
    }
    __syncthreads();
  }

  // Among the samples, each value's bound is at most spacing - 1 after the place that this finds for it.
  template <int Count, class Index, class Value>
  __device__ void descend(Index* places, const Value* values) const {
    unsigned reached[Count];
    for (unsigned& node : reached) {
      node = 1;
    }
    for (int level = 0; level < levels; ++level) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        reached[i] = 2 * reached[i] + (samples.table.passes(nodes[reached[i]], values[i]) ? 1 : 0);
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const auto passed = static_cast<Index>(reached[i] - (1U << levels));
      places[i] = min_of(passed * static_cast<Index>(spacing), static_cast<Index>(sample_count - (spacing - 1)));
    }
  }

  template <class Value>
  [[nodiscard]] __device__ index_t bound_of(const Value& value) const {
    index_t place = 0;
    descend<1>(&place, detail::address_of(value));
    return samples.find_bound(size, place, spacing - 1, value);
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
