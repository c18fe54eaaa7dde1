// Many binary searches, with fewer loads from global memory.
//
// Each block keeps evenly spaced samples of the table in shared memory, as a tree in breadth-first order. The steps
// that all searches start with are taken there, and the upper ones meet in no bank.
//
//   table   a b c d e f g h i j k l m n o      tree   h | d l      then two steps between neighbouring samples
//
// A warp takes its values in chunks. It first finds the bound of each chunk's first value. If the values rise or fall,
// the bounds of a chunk lie between two of those, and only that short stretch is searched. Two loads check this.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/search/sorted_table.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct search_tuning {
  static constexpr int threads = detail::large_block(1024);
  static constexpr int resident_blocks = 1;
  static constexpr int most_tree_bytes = 128 * 1024;
  static constexpr int most_tree_bytes_if_in_l2 = 64 * 1024; // the table's other steps then gain more from the cache
  static constexpr int bytes_per_thread = 32;                // of values, or of the elements that they meet
  static constexpr int least_values_per_sample = 4;          // or the tree costs a block more than it saves
  static constexpr int least_chunks_to_fence = 3;
  static constexpr int most_with_thread_each = 2048; // values, for each multiprocessor
};

template <class Table, class Value>
inline constexpr int searches_per_thread =
    min_of(elements_in(search_tuning::bytes_per_thread, max_of(size_of<Value>, size_of<typename Table::element>)), 8);

template <class Table>
struct sample_tree {
  const Table& table;
  index_t size;
  int levels;
  index_t spacing = (size >> levels) + 1;
  typename Table::element* nodes = shared_array<typename Table::element>(); // the children of n are 2n and 2n + 1

  // The whole block calls this.
  __device__ void build() const {
#pragma unroll 4
    for (int node = 1 + thread_index(); node < 1 << levels; node += search_tuning::threads) {
      const int depth = 31 - __clz(node);
      const int sample = (2 * (node - (1 << depth)) + 1) << (levels - 1 - depth);
      nodes[node] = detail::load(table.elements, min_of(sample * spacing, size) - 1);
    }
    __syncthreads();
  }

  template <int Count, class Value>
  __device__ void find_bounds(index_t (&places)[Count], const Value* values) const {
    unsigned reached[Count];
    for (unsigned& node : reached) {
      node = 1;
    }
    for (int level = 0; level < levels; ++level) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        reached[i] = 2 * reached[i] + (table.passes(nodes[reached[i]], values[i]) ? 1 : 0);
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      places[i] = min_of((reached[i] - (1U << levels)) * spacing, size - (spacing - 1));
    }
    // A search ends with several loads from one cache line. With more searches under way, it would have been evicted.
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      table.template narrow<1>(table.elements, spacing - 1, places + i, values + i);
    }
  }
};

// The whole warp calls this. It gives false unless all the bounds are from `low` to `high`.
template <class Table, int Count, class Value>
__device__ bool find_bounds_between(const Table& table, index_t size, index_t low, index_t high,
                                    index_t (&places)[Count], const Value* values) {
  const auto before = detail::load(table.elements, max_of<index_t>(low - 1, 0));
  const auto after = detail::load(table.elements, min_of(high, size - 1));
  bool are_between = true;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    are_between &= (low == 0 || table.passes(before, values[i])) && (high == size || !table.passes(after, values[i]));
  }
  if (__all_sync(whole_warp, are_between ? 1 : 0) == 0) {
    return false;
  }
  int offsets[Count] = {};
  table.template narrow<Count>(table.elements + low, static_cast<int>(high - low), offsets, values);
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    places[i] = low + offsets[i];
  }
  return true;
}

// In each turn, a warp takes several neighbouring chunks.
template <class Table, class Values, class Out>
__global__ void __launch_bounds__(search_tuning::threads, detail::resident_blocks_of<search_tuning>())
    search_kernel(Table table, Values in, device_size value_count, Out out, int most_levels) {
  constexpr int most_chunks = warp_size - 1; // a lane finds the fence at each end of each
  constexpr int items = searches_per_thread<Table, value_t<Values>>;
  constexpr int chunk_size = warp_size * items;
  const index_t size = table.size.now();
  const index_t count = value_count.now();
  const sample_tree<Table> tree{table, size, min_of(most_levels, detail::log2_rounded_up(size + 1))};
  tree.build();
  const index_t warps = grid_size() / warp_size;
  const index_t turns = divide_up(max_of<index_t>(count, 1), warps * chunk_size * most_chunks);
  const auto chunks = static_cast<int>(divide_up(count, warps * chunk_size * turns));
  const index_t longest_fenced =
      min_of<index_t>(16 * tree.spacing, INT32_MAX - 1); // the tree's steps cost about four more
  const bool fences = tree.spacing > 1 && chunks >= search_tuning::least_chunks_to_fence;

  for (index_t first = grid_rank() / warp_size * chunks * chunk_size; first < count;
       first += warps * chunks * chunk_size) {
    index_t fence[1] = {};
    if (fences && lane_index() <= chunks) {
      const auto value = detail::load(in, min_of(first + index_t{lane_index()} * chunk_size, count - 1));
      tree.find_bounds(fence, detail::address_of(value));
    }
    for (int chunk = 0; chunk < chunks && first + index_t{chunk} * chunk_size < count; ++chunk) {
      const index_t start = first + index_t{chunk} * chunk_size;
      const auto length = static_cast<int>(min_of<index_t>(count - start, chunk_size));
      raw_array<value_t<Values>, items> values;
#pragma unroll
      for (int i = 0; i < items; ++i) {
        values[i] = detail::load(in + start, min_of(i * warp_size + lane_index(), length - 1));
      }
      const index_t own = detail::shuffle(fence[0], chunk);
      const index_t next = detail::shuffle(fence[0], chunk + 1);
      const index_t low = min_of(own, next);
      const index_t high = max_of(own, next);
      const bool is_narrow = fences && high - low <= longest_fenced;
      if (is_narrow && lane_index() == 0 && high - low <= 8 * chunk_size) {
        detail::prefetch(table.elements + low, static_cast<int>(high - low));
      }
      index_t places[items];
      if (!is_narrow || !detail::find_bounds_between(table, size, low, high, places, values.items)) {
        tree.find_bounds(places, values.items);
      }
#pragma unroll
      for (int i = 0; i < items; ++i) {
        if (const int place = i * warp_size + lane_index(); place < length) {
          detail::store(out + start, place, table.answer(places[i], size, values[i]));
        }
      }
    }
  }
}

template <class Config, class Table, class Values, class Out>
void run_search(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Table& table, Values values,
                const device_size& count, Out out) {
  using tuning = search_tuning;
  if (count.most() <= index_t{call.multiprocessors()} * tuning::most_with_thread_each) {
    detail::run_search(naive_strategy<>{}, call, table, values, count, out);
    return;
  }
  constexpr int element_bytes = size_of<typename Table::element>;
  const index_t blocks =
      min_of<index_t>(divide_up(count.most(), tuning::threads * searches_per_thread<Table, value_t<Values>>),
                      call.multiprocessors() * tuning::resident_blocks);
  const bool is_in_l2 = table.size.most() <= call.l2_bytes() / element_bytes;
  const int fitting =
      min_of(is_in_l2 ? +tuning::most_tree_bytes_if_in_l2 : +tuning::most_tree_bytes, call.max_shared_bytes()) /
      element_bytes;
  const int levels = min_of(
      log2_of(static_cast<int>(min_of<index_t>(count.most() / blocks / tuning::least_values_per_sample, fitting))),
      detail::log2_rounded_up(table.size.most() + 1));
  detail::launch(call, search_kernel<Table, Values, Out>,
                 {blocks, tuning::threads, std::size_t{element_bytes} << levels}, table, values, count, out, levels);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
