// Many binary searches, with fewer loads from global memory.
//
// A search goes down a tree in shared memory (tree.cuh), then through the samples of a large table (samples.cuh), and
// takes only its last steps in the table itself.
//
// A warp takes its values in chunks (chunk.cuh). It first finds a fence for each: the bound of its first value. If the
// values rise or fall, the bounds of a chunk lie between two fences, and only that short stretch is searched.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/search/chunk.cuh>
#include <gpuprim/search/samples.cuh>
#include <gpuprim/search/sorted_table.cuh>
#include <gpuprim/search/tree.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct search_tuning {
  static constexpr int threads = detail::large_block(1024);
  static constexpr int resident_blocks = 1;
  static constexpr int most_with_thread_each = 2048; // values, for each multiprocessor
  static constexpr int bytes_per_thread = 32;        // of values, or of the elements that they meet

  static constexpr int most_tree_bytes = 64 * 1024; // the other steps need the rest as a cache
  static constexpr int least_values_per_node = 4;   // or the tree costs a block more than it saves
  static constexpr int most_bytes_after_tree = 128; // between two nodes, for a table that is mostly in the tree

  // Limits on the stretch between two fences. Beyond the first, going down the tree is as fast. Beyond the second, the
  // stretches of all warps would not stay in L2.
  static constexpr int most_fenced_nodes = 16;
  static constexpr int most_fenced_per_value = 7; // elements

  static constexpr int most_prefetched_bytes_per_value = line_bytes; // beyond that, most lines are not needed
};

// Shares the values among the grid's warps. In each turn, a warp takes `length` neighbouring ones: a multiple of Step,
// and at most Most.
template <int Most, int Step>
struct warp_turns {
  index_t first;
  index_t stride;
  int length;

  __device__ explicit warp_turns(index_t count) {
    const index_t warps = grid_size() / warp_size;
    const index_t turns = divide_up(max_of<index_t>(count, 1), warps * Most);
    length = round_up(static_cast<int>(divide_up(count, warps * turns)), Step);
    stride = warps * length;
    // Warps are numbered across the blocks, so that those left without values do not leave whole multiprocessors idle.
    first = (index_t{warp_index()} * block_count() + block_index()) * length;
  }
};

template <bool IsMostlyInTree, class Table, class Values, class Out>
__global__ void __launch_bounds__(search_tuning::threads, detail::resident_blocks_of<search_tuning>())
    search_kernel(table_samples<Table> samples, Values in, device_size value_count, Out out, int most_levels) {
  using tuning = search_tuning;
  using chunk = search_chunk<tuning, Table, Values, Out>;
  const search_tree<Table> tree{samples, samples.table.size.now(), most_levels};
  tree.template build<tuning::threads>();
  wait_for_previous_kernel(); // which copies the samples

  // Each lane finds one fence, so a turn has at most 31 chunks. search_in_tree() takes as long for a part of a chunk as
  // for a whole one, so it gets whole ones.
  const index_t count = value_count.now();
  const warp_turns<(warp_size - 1) * chunk::most, IsMostlyInTree ? chunk::most : warp_size> turns(count);
  const bool has_fences = tree.elements_per_node() > 1 && turns.length > chunk::most;
  constexpr int most_per_node = tuning::most_fenced_per_value * chunk::most / tuning::most_fenced_nodes;
  const int longest_fenced =
      static_cast<int>(min_of<index_t>(tree.elements_per_node(), most_per_node)) * tuning::most_fenced_nodes;

  for (index_t first = turns.first; first < count; first += turns.stride) {
    const auto length = static_cast<int>(min_of<index_t>(count - first, turns.length));
    index_t fence = 0;
    if (has_fences && (lane_index() - 1) * chunk::most < length) {
      fence = tree.bound_of(detail::load(in, first + min_of(lane_index() * chunk::most, length - 1)));
    }
    for (int number = 0; number * chunk::most < length; ++number) {
      const int before = number * chunk::most;
      const chunk mine(tree, in + (first + before), out + (first + before), min_of(length - before, +chunk::most));
      const index_t own = detail::shuffle(fence, number);
      const index_t next = detail::shuffle(fence, number + 1);
      const index_t low = min_of(own, next);
      const index_t high = max_of(own, next);
      if (has_fences && high - low <= longest_fenced && mine.try_between(low, high)) {
        continue;
      }
      if constexpr (IsMostlyInTree) {
        mine.search_in_tree();
      } else {
        mine.search_one_by_one();
      }
    }
  }
}

template <class Config, class Table, class Values, class Out>
void run_search(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Table& table, Values values,
                const device_size& count, Out out) {
  using tuning = search_tuning;
  using element = typename Table::element;
  if (count.most() <= index_t{call.multiprocessors()} * tuning::most_with_thread_each) {
    detail::run_search(naive_strategy<>{}, call, table, values, count, out);
    return;
  }
  const index_t size = table.size.most();
  const index_t blocks = call.multiprocessors() * tuning::resident_blocks;
  const int fitting = min_of(+tuning::most_tree_bytes, call.max_shared_bytes()) / size_of<element>;
  const auto nodes = static_cast<int>(min_of<index_t>(count.most() / blocks / tuning::least_values_per_node, fitting));
  const int levels = detail::tree_levels_for(size, log2_of(nodes));
  const bool is_mostly_in_tree = size >> levels < elements_in(tuning::most_bytes_after_tree, size_of<element>);

  const int bits = is_mostly_in_tree ? 0 : detail::sample_bits_for<value_t<Values>>(call, table, count.most(), levels);
  const index_t copied = bits > 0 ? size >> bits : 0;
  const scratch<element> copy(call, copied);
  const table_samples<Table> samples{table, bits, copy.data()};
  detail::for_each_index(call, copied, copy_sample<Table>{samples});

  const auto kernel =
      is_mostly_in_tree ? search_kernel<true, Table, Values, Out> : search_kernel<false, Table, Values, Out>;
  detail::launch(call, kernel, {blocks, tuning::threads, sizeof(element) << levels, copied > 0}, samples, values, count,
                 out, levels);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
