// Where the chunks and the candidates of top_k.cuh lie.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/sort/intervals.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// With no chunks, the candidates are all elements, in their own places.
template <class Bounds>
struct top_k_layout {
  Bounds segments;
  index_t k;
  int chunk_bits; // zero for no chunks

  struct parts {
    interval elements;
    interval chunks;
    index_t head;   // elements before the first chunk
    index_t chosen; // chunks
    interval candidates;
  };

  [[nodiscard]] __host__ __device__ index_t stride() const { return (k + 2) << chunk_bits; }

  [[nodiscard]] __host__ __device__ parts of(index_t segment) const {
    const interval elements = detail::interval_of(segments.now(), segment);
    if (chunk_bits == 0) {
      return {elements, {}, 0, 0, elements};
    }
    const index_t first = divide_up(elements.begin, index_t{1} << chunk_bits);
    const interval chunks{first, max_of(first, elements.end >> chunk_bits)};
    const index_t chosen = min_of(k, chunks.length());
    const index_t count = elements.length() - ((chunks.length() - chosen) << chunk_bits);
    return {elements,
            chunks,
            min_of(first << chunk_bits, elements.end) - elements.begin,
            chosen,
            {segment * stride(), segment * stride() + count}};
  }
};

// The offsets for the two sorts. Every other segment of those is the gap between two real ones. After each list stands
// the size of what is sorted.
template <class Bounds>
struct write_top_k_offsets {
  top_k_layout<Bounds> layout;
  index_t* chunk_offsets;
  index_t* candidate_offsets;

  __host__ __device__ void operator()(index_t segment) const {
    const auto parts = layout.of(segment);
    const index_t size = layout.segments.now().size;
    chunk_offsets[2 * segment] = min_of(parts.chunks.begin, size >> layout.chunk_bits);
    chunk_offsets[2 * segment + 1] = min_of(parts.chunks.end, size >> layout.chunk_bits);
    candidate_offsets[2 * segment] = parts.candidates.begin;
    candidate_offsets[2 * segment + 1] = parts.candidates.end;
    if (segment == layout.segments.count - 1) {
      chunk_offsets[2 * segment + 2] = size >> layout.chunk_bits;
      candidate_offsets[2 * segment + 2] = size > 0 ? parts.candidates.end : 0;
    }
  }
};

// The numbers of the chosen chunks, in k places for each segment.
template <class Bounds>
struct chosen_chunk {
  top_k_layout<Bounds> layout;
  const index_t* numbers;

  __host__ __device__ index_t operator()(index_t place) const {
    const auto parts = layout.of(place / layout.k);
    return place % layout.k < parts.chosen ? numbers[parts.chunks.begin + place % layout.k] : INT64_MAX;
  }
};

// Finds the element at a place among the candidates.
template <class Bounds>
struct candidate_places {
  top_k_layout<Bounds> layout;
  const index_t* chosen;

  [[nodiscard]] __host__ __device__ index_t segment_of(index_t place) const {
    return layout.segments.count > 1 ? place / layout.stride() : 0;
  }

  [[nodiscard]] __host__ __device__ index_t position_of(index_t place, index_t segment,
                                                        const typename top_k_layout<Bounds>::parts& parts) const {
    const index_t past_head = place - parts.candidates.begin - parts.head;
    if (past_head < 0) {
      return parts.elements.begin + parts.head + past_head;
    }
    if (past_head >> layout.chunk_bits >= parts.chosen) {
      return parts.elements.end - (parts.candidates.end - place);
    }
    const index_t chunk = chosen[segment * layout.k + (past_head >> layout.chunk_bits)];
    return (min_of(max_of<index_t>(chunk, 0), parts.chunks.end - 1) << layout.chunk_bits) +
           (past_head & ((1 << layout.chunk_bits) - 1));
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
