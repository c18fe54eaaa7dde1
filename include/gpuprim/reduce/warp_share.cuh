// How one warp of the tuned reduce folds its share of the input, tile by tile.
//
// A tile has a few rows, and each lane takes a short run of elements from each row, so that loads coalesce:
//
//   row 0    lane 0 [x x x x]  lane 1 [x x x x]  ...  lane 31 [x x x x]
//   row 1    lane 0 [x x x x]  lane 1 [x x x x]  ...  lane 31 [x x x x]
//
// The runs depend on the element's size alone, so neither alignment nor the kind of iterator changes a result's bits.
// Where a run would take many narrow loads, the tile passes through shared memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/items.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Folds rows of 32 values, one from each lane, in reading order. The result is in lane 0. Rows is a power of two.
// Neighbouring lanes first split the rows between them, so each further row costs one or two steps, and not five.
template <int Rows, class T, class Op>
__device__ T reduce_rows(raw_array<T, Rows> rows, const Op& op) {
  const int lane = lane_index();
#pragma unroll
  for (int distance = 1; distance < Rows; distance *= 2) {
    const bool is_right = (lane & distance) != 0; // it takes the odd rows, and its partner the even ones
#pragma unroll
    for (int row = 0; row < Rows / distance; row += 2) {
      const T theirs = detail::shuffle(detail::either(is_right, rows[row], rows[row + 1]), lane ^ distance);
      rows[row / 2] = op(detail::either(is_right, theirs, rows[row]), detail::either(is_right, rows[row + 1], theirs));
    }
  }
  T total = rows[0]; // a part of row lane % Rows
  const auto take_in = [&](int distance, int lanes) {
    const T right = detail::shuffle(total, lane + distance);
    if (lane + distance < lanes) {
      total = op(total, right);
    }
  };
  for (int distance = Rows; distance < warp_size; distance *= 2) {
    take_in(distance, warp_size);
  }
  for (int distance = 1; distance < Rows; distance *= 2) {
    take_in(distance, Rows);
  }
  return total;
}

// About 64 bytes for each lane keep memory busy, and leave it registers.
constexpr int rows_for(int run_bytes) { return run_bytes <= 20 ? 4 : run_bytes <= 112 ? 2 : 1; }

template <class Config, class Source, class Op>
class warp_share {
  using T = typename Op::value_type;
  using element = typename Source::element_type;
  using iterator = decltype(Source::elements);

  // A run is whole 16-byte words if it can be short, and otherwise whole 4-byte words.
  static constexpr int item_bytes = item_bytes_v<Source>;
  static constexpr int wide_run = widest_access / power_of_two_factor(item_bytes, widest_access);
  static constexpr int narrow_run = 4 / power_of_two_factor(item_bytes, 4);
  static constexpr int usual_run = wide_run * item_bytes <= 48 ? wide_run : item_bytes < 16 ? narrow_run : 1;
  static constexpr int items = Config::items_or(usual_run * rows_for(usual_run * item_bytes));
  static constexpr int most_rows = items / greatest_common_divisor(items, usual_run);
  // Each row costs a shuffle of a total, which does not pay if totals are far larger than elements.
  static constexpr int rows_in_order = sizeof(T) > 4 * sizeof(element) ? 1 : rows_for(size_of<T>);
  static constexpr int rows = Op::commutes ? most_rows : power_of_two_factor(most_rows, rows_in_order);
  using layout = tile_layout<warp_size, items / rows, rows>;

  static constexpr int most_loads_per_run = 5; // of a lane, before the first-level cache is slower than memory
  static constexpr int run_bytes = layout::run * size_of<element>;
  static constexpr int wide_load = max_of(access_bytes<iterator, layout::run>(), int{alignof(element)});
  static constexpr int narrow_load = max_of(min_of(wide_load, 4), int{alignof(element)});
  // A function that makes a small total of a large element may read only a part of it.
  static constexpr bool may_stage = run_bytes > most_loads_per_run * narrow_load &&
                                    sizeof(T) >= sizeof(element) && items * sizeof(element) <= 224 &&
                                    alignof(element) <= widest_access &&
                                    (std::is_pointer_v<iterator> || alignof(element) < 4);

public:
  static constexpr int tile_size = layout::size;

  // The shared memory that each warp would like, which may be none.
  static int staging_bytes([[maybe_unused]] const Source& source) {
    if constexpr (std::is_pointer_v<iterator> && run_bytes <= most_loads_per_run * wide_load) {
      if (detail::is_aligned(source.elements, wide_load)) {
        return 0;
      }
    }
    return may_stage ? tile_size * size_of<element> : 0;
  }

  // `staged` is that memory, or null.
  __device__ warp_share(const Source& source, index_t size, const Op& op, void* staged)
      : source_(source), size_(size), op_(op), staged_(static_cast<element*>(staged)) {}

  // The result is in lane 0.
  [[nodiscard]] __device__ T fold(share part) const {
    maybe<T> total;
    if constexpr (Op::commutes) { // warps take the tiles in turn, and their lanes meet only once, at the end
      const index_t start = index_t{part.index} * tile_size;
      const index_t step = index_t{part.count} * tile_size;
      for (index_t first = start; first < size_; first += step) {
        detail::with_tile_count<layout>(size_ - first, [&](auto count) {
          total.append(fold_items<layout>(load_at<layout>(first, count, step), first, count, 0, items), op_);
        });
      }
      return warp_group::reduce(total.value, lanes_in_use<layout>(start), op_);
    } else { // a warp takes neighbouring tiles, and its lanes meet after each
      const index_t tiles = divide_up(size_, tile_size);
      const index_t end = min_of(tiles * (part.index + 1) / part.count * tile_size, size_);
      for (index_t first = tiles * part.index / part.count * tile_size; first < end; first += tile_size) {
        const T of_tile = size_ - first >= tile_size ? fold_whole_tile(first) : fold_last_tile(first);
        if (lane_index() == 0) {
          total.append(of_tile, op_);
        }
      }
      return total.value;
    }
  }

private:
  const Source& source_;
  index_t size_;
  const Op& op_;
  element* staged_;

  template <class Layout>
  [[nodiscard]] __device__ int lanes_in_use(index_t first) const {
    return divide_up(static_cast<int>(min_of<index_t>(size_ - first, warp_size * Layout::run)), Layout::run);
  }

  // This warp's next tile probably starts `step` elements on.
  template <class Layout, class Count>
  __device__ packed<element, items> load_at(index_t first, Count count, [[maybe_unused]] index_t step) const {
    if constexpr (may_stage && std::is_same_v<Count, whole_tile>) {
      if (staged_ != nullptr) {
        if (lane_index() == 0 && first + step + tile_size <= size_) {
          detail::prefetch(source_.elements + (first + step), tile_size);
        }
        __syncwarp(); // the last tile has been read
        detail::warp_load(staged_, source_.elements + first, tile_size);
        return detail::load_tile<Layout>(static_cast<const element*>(staged_), lane_index(), aligned_tile{});
      }
    }
    return detail::load_tile<Layout, reading::once>(source_.elements + first, lane_index(), count);
  }

  // The total of this lane's items from `begin` up to `end`.
  template <class Layout, class Count>
  __device__ maybe<T> fold_items(const packed<element, items>& loaded, index_t first, Count count, int begin,
                                 int end) const {
    maybe<T> total;
#pragma unroll
    for (int item = begin; item < end; ++item) {
      if (const int position = Layout::position(lane_index(), item); detail::within(position, count)) {
        total.append(source_.to_total(loaded.get(item), first + position), op_);
      }
    }
    return total;
  }

  [[nodiscard]] __device__ T fold_whole_tile(index_t first) const {
    const auto loaded = load_at<layout>(first, whole_tile{}, tile_size);
    raw_array<T, rows> runs;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      runs[row] = fold_items<layout>(loaded, first, whole_tile{}, row * layout::run, (row + 1) * layout::run).value;
    }
    return detail::reduce_rows<rows>(runs, op_);
  }

  // As a single row, so that only its end is missing.
  [[nodiscard]] __device__ T fold_last_tile(index_t first) const {
    using row = in_order_layout<warp_size, items>;
    const auto count = static_cast<int>(size_ - first);
    const maybe<T> mine = fold_items<row>(load_at<row>(first, count, 0), first, count, 0, items);
    return warp_group::reduce(mine.value, lanes_in_use<row>(first), op_);
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
