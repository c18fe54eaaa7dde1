// Samples of a large table, side by side in scratch. In the table itself each step of a search needs a cache line of
// its own, and soon there are more of those than L2 holds. Among the samples, several steps share a line, and all stay
// in L2.
//
//   table     a b c d e f g h i j k l m n
//   samples         d       h       l          then the two steps before the sample that was found
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The last of every 2^bits elements. With no bits they are the table itself, and there is no copy.
template <class Table>
struct table_samples {
  Table table;
  int bits;
  typename Table::element* copy;

  [[nodiscard]] __device__ typename Table::element from_table(index_t sample) const {
    return detail::load(table.elements, ((sample + 1) << bits) - 1);
  }

  // Gives the value's bound in the table. Among the samples, it is at most `length` after `first`.
  template <class Value>
  [[nodiscard]] __device__ index_t find_bound(index_t size, index_t first, index_t length, const Value& value) const {
    if (bits > 0) {
      table.template narrow<1>(copy, length, &first, detail::address_of(value));
      length = min_of((index_t{1} << bits) - 1, size);
      first = min_of(first << bits, size - length);
    }
    table.template narrow<1>(table.elements, length, &first, detail::address_of(value));
    return first;
  }
};

template <class Table>
struct copy_sample {
  table_samples<Table> samples;

  __device__ void operator()(index_t sample) const {
    if (sample < samples.table.size.now() >> samples.bits) {
      samples.copy[sample] = samples.from_table(sample);
    }
  }
};

struct samples_tuning {
  static constexpr int least_values_per_sample = 16;   // so that taking them costs little, even if the values need none
  static constexpr int least_samples_per_node = 4;     // of the tree, or they save too few steps
  static constexpr int least_table_bytes = 256 * 1024; // a smaller one mostly stays in a multiprocessor's own cache
  static constexpr int least_bits = 3;                 // closer samples would crowd the table out of L2
  static constexpr int parts_of_l2 = 4;                // of which they may take one
};

// Gives zero if samples would not pay. A fancy iterator may compute its elements faster than they could be loaded.
template <class Value, class Table>
int sample_bits_for(const gpu_call& call, const Table& table, index_t value_count, int tree_levels) {
  using tuning = samples_tuning;
  constexpr index_t element_bytes = size_of<typename Table::element>;
  const index_t size = table.size.most();
  if (!std::is_pointer_v<decltype(table.elements)> || size < tuning::least_table_bytes / element_bytes) {
    return 0;
  }
  const index_t most_bytes =
      min_of<index_t>(detail::promised_scratch(size * element_bytes + value_count * size_of<Value>),
                      call.l2_bytes() / tuning::parts_of_l2);
  const index_t most = min_of(most_bytes / element_bytes, value_count / tuning::least_values_per_sample);
  int bits = tuning::least_bits;
  while (size >> bits > most || element_bytes << bits < sector_bytes) {
    ++bits;
  }
  return size >> bits >= index_t{tuning::least_samples_per_node} << tree_levels ? bits : 0;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
