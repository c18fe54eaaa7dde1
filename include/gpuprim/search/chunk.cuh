// The values that a warp takes at once, and three ways to search for them. The whole warp calls each.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/search/tree.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/opaque.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Tuning, class Table, class Values, class Out>
class search_chunk {
  using value = value_t<Values>;
  static constexpr int element_bytes = size_of<typename Table::element>;
  static constexpr int items = min_of(elements_in(Tuning::bytes_per_thread, max_of(size_of<value>, element_bytes)), 8);

public:
  static constexpr int most = warp_size * items;

  __device__ search_chunk(const search_tree<Table>& tree, Values in, Out out, int length)
      : tree_(tree), table_(tree.samples.table), in_(in), out_(out), length_(length) {}

  // For a table with no samples, and only a few elements between two nodes. A thread's values descend it together.
  __device__ void search_in_tree() const {
    raw_array<value, items> values;
    load(values);
    int places[items];
    tree_.template descend<items>(places, values.items);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      table_.template narrow<1>(table_.elements, static_cast<int>(tree_.spacing) - 1, places + i, values.items + i);
    }
#pragma unroll
    for (int i = 0; i < items; ++i) {
      store(i, places[i], values[i]);
    }
  }

  // For a short stretch of the table. Gives false, and stores nothing, unless all the bounds are from `low` to `high`.
  [[nodiscard]] __device__ bool try_between(index_t low, index_t high) const {
    prefetch_between(low, high);
    raw_array<value, items> values;
    load(values);
    const auto before = detail::load(table_.elements, max_of<index_t>(low - 1, 0));
    const auto after = detail::load(table_.elements, min_of(high, tree_.size - 1));
    bool are_between = true;
#pragma unroll
    for (int i = 0; i < items; ++i) {
      are_between &=
          (low == 0 || table_.passes(before, values[i])) && (high == tree_.size || !table_.passes(after, values[i]));
    }
    if (__all_sync(whole_warp, are_between ? 1 : 0) == 0) {
      return false;
    }
    int offsets[items] = {};
    table_.template narrow<items>(table_.elements + low, static_cast<int>(high - low), offsets, values.items);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      store(i, low + offsets[i], values[i]);
    }
    return true;
  }

  // For a large table. A search ends with several loads from one cache line, which would be evicted in between if each
  // thread had more searches under way.
  __device__ void search_one_by_one() const {
    raw_array<value, 1> next;
    next[0] = load(0);
#pragma unroll 1
    for (int i = 0; i * warp_size < length_; ++i) {
      const value sought = next[0];
      next[0] = load(i + 1);
      const index_t bound = tree_.bound_of(sought);
      // If the lanes' bounds are close, the values probably rise or fall, and the next ones go on in the same way.
      const index_t last = detail::shuffle(bound, warp_size - 1);
      const index_t step = min_of(max_of(last - detail::shuffle(bound, 0), -last), tree_.size - last);
      if (max_of(step, -step) <= warp_size * Tuning::most_prefetched_bytes_per_value / element_bytes) {
        prefetch_between(min_of(last, last + step), max_of(last, last + step));
      }
      store(i, bound, sought);
    }
  }

private:
  const search_tree<Table>& tree_;
  const Table& table_;
  Values in_;
  Out out_;
  int length_;
  // Otherwise the compiler keeps each item's place in a register throughout the kernel, and spills.
  int lane_ = detail::opaque(lane_index());

  [[nodiscard]] __device__ value load(int item) const {
    return detail::load(in_, min_of(item * warp_size + lane_, length_ - 1));
  }

  __device__ void load(raw_array<value, items>& values) const {
#pragma unroll
    for (int i = 0; i < items; ++i) {
      values[i] = load(i);
    }
  }

  __device__ void prefetch_between(index_t low, index_t high) const {
    if (lane_index() == 0) {
      detail::prefetch(table_.elements + low, static_cast<int>(high - low));
    }
  }

  __device__ void store(int item, index_t bound, const value& sought) const {
    if (const int place = item * warp_size + lane_; place < length_) {
      detail::store(out_, place, table_.answer(bound, tree_.size, sought));
    }
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
