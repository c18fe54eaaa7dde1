// Moving slots, which are equally long stretches of a matrix, for the transpose in place.
//
// To transpose a matrix of slots, each slot is overwritten with the one that belongs there. That one is overwritten
// next, and so on around a cycle. A cycle can be as long as the matrix, which would leave the work to one warp. So one
// slot in each group of up to 32, called its station, is first copied to scratch. That cuts the cycles into chains from
// one station to the next, which warps follow side by side. A cycle with no station is short, and the warp that has its
// lowest slot follows it all the way around.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Slots of `length` elements, with a gap after each `per_row` of them.
template <class Iterator>
struct slot_range {
  Iterator base;
  index_t length;
  index_t per_row = 1;
  index_t gap = 0;
  index_t skipped = 0; // slots before the first

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ Iterator operator[](index_t index) const {
    return base + ((skipped + index) * length + (skipped + index) / per_row * gap);
  }
};

// A matrix of slots, as it is before the transpose.
struct slot_matrix {
  index_t rows;
  index_t cols;
  int group_size;

  [[nodiscard]] __host__ __device__ index_t size() const { return rows * cols; }
  [[nodiscard]] __host__ __device__ index_t source_of(index_t slot) const { return slot % rows * cols + slot / rows; }

  // Scattered by a hash, since evenly spaced stations would miss whole cycles of some shapes.
  [[nodiscard]] __device__ index_t station(index_t group) const {
    const unsigned mixed = static_cast<unsigned>(group) * 0x9e3779b1U;
    return min_of(group * group_size + (((mixed ^ mixed >> 15U) * 0x85ebca6bU >> 16U) * group_size >> 16U), size() - 1);
  }

  [[nodiscard]] __device__ bool is_station(index_t slot) const { return slot == station(slot / group_size); }

  [[nodiscard]] __device__ bool starts_chain(index_t slot) const {
    index_t next = slot < size() ? source_of(slot) : slot;
    if (next == slot || is_station(slot)) {
      return next != slot;
    }
    while (next > slot && !is_station(next)) {
      next = source_of(next);
    }
    return next == slot;
  }
};

// A warp moves one slice of a slot at a time.
template <class Iterator>
struct slot_slice {
  static constexpr int threads = 128;
  using layout = tile_layout<warp_size, 1, min_of(elements_in(64, size_of<value_t<Iterator>>), 16)>;
  using items = packed<value_t<Iterator>, layout::items>;

  index_t owner; // the slot, or group of slots, that the warp has
  index_t first;
  int count;

  static grid grid_for(index_t owners, index_t length) {
    return {divide_up(owners * divide_up(length, layout::size), threads / warp_size), threads};
  }

  __device__ explicit slot_slice(index_t length)
      : owner(grid_rank() / warp_size / divide_up(length, layout::size)),
        first(grid_rank() / warp_size % divide_up(length, layout::size) * layout::size),
        count(static_cast<int>(min_of<index_t>(length - first, layout::size))) {}

  template <class From>
  [[nodiscard]] __device__ items load_from(From slot) const {
    items loaded;
    detail::with_tile_count<layout>(
        count, [&](auto known) { loaded = detail::load_tile<layout>(slot + first, lane_index(), known); });
    return loaded;
  }

  template <class To>
  __device__ void store_to(To slot, const items& loaded) const {
    detail::with_tile_count<layout>(count, [&](auto known) {
      detail::store_tile<layout>(slot + first, lane_index(), known, [&](int item) { return loaded.get(item); });
    });
  }
};

template <class To, class From>
__global__ void copy_slots_kernel(slot_range<To> to, slot_range<From> from, index_t count) {
  if (const slot_slice<From> slice(to.length); slice.owner < count) {
    slice.store_to(to[slice.owner], slice.load_from(from[slice.owner]));
  }
}

template <class Iterator>
__global__ void save_stations_kernel(slot_range<Iterator> data, slot_matrix matrix, value_t<Iterator>* saved) {
  if (const slot_slice<Iterator> slice(data.length); slice.owner * matrix.group_size < matrix.size()) {
    slice.store_to(saved + slice.owner * data.length, slice.load_from(data[matrix.station(slice.owner)]));
  }
}

template <class Iterator>
__global__ void follow_chains_kernel(slot_range<Iterator> data, slot_matrix matrix, const value_t<Iterator>* saved) {
  const slot_slice<Iterator> slice(data.length);
  const index_t group_start = slice.owner * matrix.group_size;
  const bool starts_here = lane_index() < matrix.group_size && matrix.starts_chain(group_start + lane_index());
  unsigned starts = __ballot_sync(whole_warp, starts_here ? 1 : 0);
  for (; starts != 0; starts &= starts - 1) {
    const index_t start = group_start + __ffs(static_cast<int>(starts)) - 1;
    auto last = matrix.is_station(start) ? typename slot_slice<Iterator>::items{} : slice.load_from(data[start]);
    index_t slot = start;
    index_t source = matrix.source_of(slot);
    for (; source != start && !matrix.is_station(source); source = matrix.source_of(slot)) {
      slice.store_to(data[slot], slice.load_from(data[source]));
      slot = source;
    }
    if (matrix.is_station(source)) {
      last = slice.load_from(saved + source / matrix.group_size * data.length);
    }
    slice.store_to(data[slot], last);
  }
}

// Slots move as 16-byte words where they can, and then all types share their kernels.
using slot_word = memory_word<widest_access>;

template <class T>
bool is_whole_words(const slot_range<T*>& stretch) {
  return detail::is_aligned(stretch.base, widest_access) && stretch.length * sizeof(T) % widest_access == 0 &&
         stretch.gap * sizeof(T) % widest_access == 0;
}

template <class T>
slot_range<slot_word*> as_words(const slot_range<T*>& stretch) {
  return {reinterpret_cast<slot_word*>(stretch.base), stretch.length * size_of<T> / widest_access, stretch.per_row,
          stretch.gap * size_of<T> / widest_access, stretch.skipped};
}

template <class Iterator>
inline constexpr bool may_be_words_v = std::is_pointer_v<Iterator> && !std::is_same_v<Iterator, slot_word*> &&
                                       std::is_trivially_copyable_v<value_t<Iterator>>;

template <class To, class From>
void copy_slots(gpu_call& call, const slot_range<To>& to, const slot_range<From>& from, index_t count) {
  if constexpr (may_be_words_v<To> && may_be_words_v<From>) {
    if (detail::is_whole_words(to) && detail::is_whole_words(from)) {
      detail::copy_slots(call, detail::as_words(to), detail::as_words(from), count);
      return;
    }
  }
  detail::launch(call, copy_slots_kernel<To, From>, slot_slice<From>::grid_for(count, to.length), to, from, count);
}

// `saved` has room for one slot of each group.
template <class Iterator>
void transpose_slots(gpu_call& call, const slot_range<Iterator>& data, slot_matrix matrix, value_t<Iterator>* saved) {
  if constexpr (may_be_words_v<Iterator>) {
    if (detail::is_whole_words(data)) {
      detail::transpose_slots(call, detail::as_words(data), matrix, reinterpret_cast<slot_word*>(saved));
      return;
    }
  }
  const grid launched = slot_slice<Iterator>::grid_for(divide_up(matrix.size(), matrix.group_size), data.length);
  detail::launch(call, save_stations_kernel<Iterator>, launched, data, matrix, saved);
  detail::launch(call, follow_chains_kernel<Iterator>, launched, data, matrix, saved);
}

template <class To, class From>
void copy_on_host(To to, From from, index_t count) {
  for (index_t i = 0; i < count; ++i) {
    detail::store(to, i, detail::load(from, i));
  }
}

template <class To, class From>
void copy_slots(host_call& /*call*/, const slot_range<To>& to, const slot_range<From>& from, index_t count) {
  for (index_t slot = 0; slot < count; ++slot) {
    detail::copy_on_host(to[slot], from[slot], to.length);
  }
}

// The host is serial anyway, so it follows whole cycles, and needs no stations.
template <class Iterator>
void transpose_slots(host_call& /*call*/, const slot_range<Iterator>& data, slot_matrix matrix,
                     value_t<Iterator>* saved) {
  std::vector<bool> moved(matrix.size());
  for (index_t start = 0; start < matrix.size(); ++start) {
    if (!moved[start]) {
      detail::copy_on_host(saved, data[start], data.length);
      index_t slot = start;
      for (; matrix.source_of(slot) != start; slot = matrix.source_of(slot)) {
        detail::copy_on_host(data[slot], data[matrix.source_of(slot)], data.length);
        moved[matrix.source_of(slot)] = true;
      }
      detail::copy_on_host(data[slot], saved, data.length);
    }
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
