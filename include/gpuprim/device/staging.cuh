// Moving a stretch of elements between global and shared memory with coalesced accesses, whatever their size.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>

namespace gpuprim::detail {

// Each thread loads a batch before it stores any: the compiler cannot know that the two ranges are apart.
template <int Threads, class Out, class In, class Convert>
__device__ void copy_elements(Out to, In from, int count, int rank, Convert convert_element) {
  constexpr int bytes_in_flight = 64;
  using batch = tile_layout<Threads, 1, min_of(elements_in(bytes_in_flight, size_of<value_t<In>>), 16)>;
  for (int first = 0; first < count; first += batch::size) {
    const auto items = detail::load_tile<batch>(from + first, rank, count - first);
    detail::store_tile<batch>(to + first, rank, count - first,
                              [&](int item) { return convert_element(items.get(item)); });
  }
}

template <int Threads, class Word>
__device__ void copy_words(void* to, const void* from, int bytes, int rank) {
  detail::copy_elements<Threads>(static_cast<Word*>(to), static_cast<const Word*>(from), bytes / size_of<Word>, rank,
                                 [](const Word& word) { return word; });
}

template <class Out, class In>
inline constexpr bool copies_bytes_v =
    std::is_pointer_v<Out> && std::is_pointer_v<In> && std::is_same_v<value_t<Out>, value_t<In>> &&
    std::is_trivially_copyable_v<value_t<In>>;

// Threads copy `count` elements together: as wide words where the addresses allow, so that structs coalesce too.
template <int Threads, class Out, class In>
__device__ void copy_together(Out to, In from, int count, int rank) {
  if constexpr (copies_bytes_v<Out, In>) {
    const int bytes = count * size_of<value_t<In>>;
    const auto divides_all = [&](int width) {
      return detail::is_aligned(to, width) && detail::is_aligned(from, width) && bytes % width == 0;
    };
    if (divides_all(widest_access)) {
      detail::copy_words<Threads, memory_word<widest_access>>(to, from, bytes, rank);
    } else if (alignof(value_t<In>) >= 4 || divides_all(4)) {
      detail::copy_words<Threads, memory_word<4>>(to, from, bytes, rank);
    } else {
      detail::copy_words<Threads, unsigned char>(to, from, bytes, rank);
    }
  } else {
    detail::copy_elements<Threads>(to, from, count, rank, [](const value_t<In>& element) { return element; });
  }
}

} // namespace gpuprim::detail
