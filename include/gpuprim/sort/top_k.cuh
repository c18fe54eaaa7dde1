// The k first of an order, from two small sorts. The input is cut into chunks, and the k chunks whose own first comes
// earliest hold all of the k first: any element of another chunk has k before it.
//
//   chunks        [2 7 1] [3 0 4] [9 5 8] [6 1 2] 5       the greatest two
//   firsts         7       4       9       6              sort them, and choose two
//   candidates    [2 7 1]         [9 5 8]         5       sort those: 9, 8
//
// The ends of a segment that fill no chunk are always candidates. Candidates keep the input's order, so the stable sort
// settles ties. Chunks of about sqrt(length / k) make both sorts equally small.
//
// Cost: one read of the input, and two sorts of about sqrt(length * k) elements. A large k sorts all elements.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/order.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/by_primitives.cuh>
#include <gpuprim/sort/chunk_firsts.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/tuned.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Where each segment's chunks and candidates are. With no chunks, the candidates are all elements, in their own places.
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

// Gaps get real elements too, since the comparator will see them.
template <class In, class Bounds>
struct gather_candidate {
  In in;
  top_k_layout<Bounds> layout;
  const index_t* chosen;
  value_t<In>* keys;
  index_t* positions;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t place) const {
    const index_t position =
        min_of(max_of<index_t>(layout.chunk_bits > 0 ? position_of(place) : place, 0), layout.segments.now().size - 1);
    keys[place] = detail::load(in, position);
    positions[place] = position;
  }

  [[nodiscard]] __host__ __device__ index_t position_of(index_t place) const {
    const index_t segment = layout.segments.count > 1 ? place / layout.stride() : 0;
    const auto parts = layout.of(segment);
    const index_t past_head = place - parts.candidates.begin - parts.head;
    if (past_head < 0) {
      return parts.elements.begin + parts.head + past_head;
    }
    if (past_head >> layout.chunk_bits >= parts.chosen) {
      return parts.elements.end - (parts.candidates.end - place);
    }
    const index_t chunk = chosen[segment * layout.k + (past_head >> layout.chunk_bits)];
    return (min_of(max_of<index_t>(chunk, 0), parts.chunks.end) << layout.chunk_bits) +
           past_head % (1 << layout.chunk_bits);
  }
};

template <class Key, class Bounds, class KeysOut, class IndicesOut>
struct write_top_k {
  top_k_layout<Bounds> layout;
  const Key* keys;
  const index_t* positions;
  KeysOut keys_out;
  IndicesOut indices_out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t place) const {
    if (place / layout.k >= layout.segments.now().count) {
      return;
    }
    const auto parts = layout.of(place / layout.k);
    if (const index_t candidate = parts.candidates.begin + place % layout.k; candidate < parts.candidates.end) {
      detail::store(keys_out, place, keys[candidate]);
      detail::store(indices_out, place, positions[candidate] - parts.elements.begin);
    } else {
      detail::store(indices_out, place, index_t{-1});
    }
  }
};

template <class In, class Order>
int chunk_bits_for(index_t mean_length, index_t k) {
  constexpr int most = 20;
  const int bits = min_of((detail::log2_rounded_up(mean_length / (k + 2)) - 1) / 2, most);
  constexpr int least = chunk_firsts<In, Order>::least_chunk_bits;
  return bits >= least - 1 ? max_of(bits, least) : 0;
}

// Sorts keys and their numbers between the offsets, and in the gaps.
template <class Bounds, class Strategy, class Call, class Key, class Order>
void sort_between(Strategy strategy, Call& call, Key* keys, index_t* numbers, index_t most, const Order& order,
                  const index_t* offsets, index_t segment_count, [[maybe_unused]] index_t longest) {
  const device_size size(most, offsets + 2 * segment_count);
  const auto job = detail::job_of(size, detail::column_in_place(keys), detail::column_in_place(numbers), order);
  if constexpr (std::is_same_v<Bounds, whole_range>) {
    detail::run_sort(strategy, call, job, detail::all_of_size(size));
  } else {
    detail::run_sort(strategy, call, job,
                     short_offset_bounds{{most, 2 * segment_count - 1, offsets, size}, min_of(longest, most)});
  }
}

template <class Strategy, class Call, class In, class Bounds, class Order, class KeysOut, class IndicesOut>
void run_top_k(Strategy strategy, Call& call, In in, const Bounds& segments, index_t k, const Order& order,
               KeysOut keys_out, IndicesOut indices_out) {
  using key = value_t<In>;
  constexpr index_t least_size_for_chunks = 8192;
  const index_t count = segments.count;
  const int chunk_bits =
      segments.size >= least_size_for_chunks ? chunk_bits_for<In, Order>(segments.size / count, k) : 0;
  const top_k_layout<Bounds> layout{segments, k, chunk_bits};
  const index_t chunks = chunk_bits > 0 ? segments.size >> chunk_bits : 0;
  const index_t candidates = chunk_bits > 0 ? count * layout.stride() : segments.size;

  const scratch<key, Call> keys(call, max_of(chunks, candidates), in);
  const scratch<index_t, Call> numbers(call, max_of(chunks, candidates));
  const scratch<index_t, Call> chosen(call, chunk_bits > 0 ? count * k : 0);
  const scratch<index_t, Call> offsets(call, 4 * count + 2);
  index_t* const candidate_offsets = offsets.data() + 2 * count + 1;
  detail::for_each_index(call, count, write_top_k_offsets<Bounds>{layout, offsets.data(), candidate_offsets});

  if (chunk_bits > 0) {
    detail::find_chunk_firsts(strategy, call,
                              chunk_firsts<In, Order>{in, detail::elements_in_range(segments), order, chunk_bits,
                                                      keys.data(), numbers.data()});
    detail::sort_between<Bounds>(strategy, call, keys.data(), numbers.data(), chunks, order, offsets.data(), count,
                                 max_of<index_t>(detail::longest_of(segments) >> chunk_bits, 1));
    const auto unsorted = detail::computed_by<index_t>(chosen_chunk<Bounds>{layout, numbers.data()});
    detail::run_sort(strategy, call,
                     detail::job_of(count * k, detail::copied_column(unsorted, chosen.data()), no_values{},
                                    number_order<index_t, false>{}),
                     equal_bounds{count * k, count, k});
  }
  if (candidates > 0) {
    detail::for_each_index(call, device_size(candidates, candidate_offsets + 2 * count),
                           gather_candidate<In, Bounds>{in, layout, chosen.data(), keys.data(), numbers.data()});
    detail::sort_between<Bounds>(strategy, call, keys.data(), numbers.data(), candidates, order, candidate_offsets,
                                 count, chunk_bits > 0 ? layout.stride() : detail::longest_of(segments));
  }
  detail::for_each_index(
      call, count * k,
      write_top_k<key, Bounds, KeysOut, IndicesOut>{layout, keys.data(), numbers.data(), keys_out, indices_out});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
