// The k first of an order, from two small sorts. The input is cut into chunks, and the k chunks whose own first comes
// earliest hold all of the k first: any element of another chunk has k before it.
//
//   chunks        [2 7 1] [3 0 4] [9 5 8] [6 1 2] 5       the greatest two
//   firsts         7       4       9       6              sort them, and choose two
//   candidates    [2 7 1]         [9 5 8]         5       sort those: 9, 8
//
// The ends of a segment that fill no chunk are always candidates. Candidates keep the input's order, so the stable sort
// settles ties. Chunks of about sqrt(length / k) make both sorts equally small. Many candidates are thinned out first
// (top_k_filter.cuh). Under tuned, a small k needs no sort in short segments (top_k_in_rounds.cuh), nor for numbers
// (top_k_by_blocks.cuh), and one range of numbers needs only a sort of the result (top_k_by_digits.cuh).
//
// Cost: one read of the input, and two sorts of about sqrt(length * k) elements. A large k sorts all elements.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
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
#include <gpuprim/sort/top_k_by_blocks.cuh>
#include <gpuprim/sort/top_k_by_digits.cuh>
#include <gpuprim/sort/top_k_filter.cuh>
#include <gpuprim/sort/top_k_in_rounds.cuh>
#include <gpuprim/sort/top_k_layout.cuh>
#include <gpuprim/sort/tuned.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Gaps get real elements too, since the comparator will see them.
template <class In, class Bounds>
struct gather_candidate {
  In in;
  candidate_places<Bounds> places;
  bool is_filtered; // if so, `positions` comes in holding the places that the filter kept
  value_t<In>* keys;
  index_t* positions;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t i) const {
    index_t position = is_filtered ? positions[i] : i;
    if (places.layout.chunk_bits > 0) {
      const index_t segment = places.segment_of(position);
      position = places.position_of(position, segment, places.layout.of(segment));
    }
    positions[i] = min_of(max_of<index_t>(position, 0), places.layout.segments.now().size - 1);
    keys[i] = detail::load(in, positions[i]);
  }
};

template <class Key, class Bounds, class KeysOut, class IndicesOut>
struct write_top_k {
  top_k_layout<Bounds> layout;
  const index_t* offsets;
  const Key* keys;
  const index_t* positions;
  KeysOut keys_out;
  IndicesOut indices_out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t place) const {
    const index_t segment = place / layout.k;
    if (segment >= layout.segments.now().count) {
      return;
    }
    const index_t end = min_of(offsets[2 * segment + 1], offsets[2 * layout.segments.count]); // even with bad offsets
    if (const index_t candidate = offsets[2 * segment] + place % layout.k; candidate < end) {
      detail::store(keys_out, place, keys[candidate]);
      detail::store(indices_out, place, positions[candidate] - layout.of(segment).elements.begin);
    } else {
      detail::store(indices_out, place, index_t{-1});
    }
  }
};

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

// Sorts the firsts of the chunks, and lists the k chosen chunks of each segment in the order of the input.
template <class Strategy, class Call, class In, class Bounds, class Order>
void choose_chunks(Strategy strategy, Call& call, const chunk_firsts<In, Order>& work,
                   const top_k_layout<Bounds>& layout, const index_t* chunk_offsets, index_t* chosen) {
  const auto& [segments, k, chunk_bits] = layout;
  detail::find_chunk_firsts(strategy, call, work);
  detail::sort_between<Bounds>(strategy, call, work.firsts, work.numbers, segments.size >> chunk_bits, work.order,
                               chunk_offsets, segments.count,
                               max_of<index_t>(detail::longest_of(segments) >> chunk_bits, 1));
  const auto unsorted = detail::computed_by<index_t>(chosen_chunk<Bounds>{layout, work.numbers});
  detail::run_sort(strategy, call,
                   detail::job_of(segments.count * k, detail::copied_column(unsorted, chosen), no_values{},
                                  number_order<index_t, false>{}),
                   equal_bounds{segments.count * k, segments.count, k});
}

template <class Strategy, class Call, class In, class Bounds, class Order, class KeysOut, class IndicesOut>
void top_k_by_sorts(Strategy strategy, Call& call, In in, const Bounds& segments, index_t k, const Order& order,
                    KeysOut keys_out, IndicesOut indices_out) {
  using key = value_t<In>;
  constexpr index_t least_size_for_chunks = 8192;
  const index_t count = segments.count;
  top_k_layout<Bounds> layout{
      segments, k, segments.size >= least_size_for_chunks ? detail::chunk_bits_for(segments.size / count, k) : 0};
  const bool has_chunks = layout.chunk_bits > 0;
  const bool is_filtered = has_chunks && detail::are_many_candidates(call, count, layout.stride());
  // Candidates are then cheap, and longer chunks make the first sort smaller.
  layout.chunk_bits += is_filtered && 8 * count * layout.stride() <= segments.size ? 1 : 0;
  const index_t chunks = has_chunks ? segments.size >> layout.chunk_bits : 0;
  const index_t candidates = has_chunks ? count * layout.stride() : segments.size;

  const scratch<key, Call> keys(call, max_of(chunks, candidates), in);
  const scratch<index_t, Call> numbers(call, max_of(chunks, candidates));
  const scratch<index_t, Call> chosen(call, has_chunks ? count * k : 0);
  const scratch<std::uint8_t, Call> verdicts(call, is_filtered ? candidates : 0);
  const scratch<index_t, Call> offsets(call, 4 * count + 2);
  index_t* const candidate_offsets = offsets.data() + 2 * count + 1;
  const candidate_places<Bounds> places{layout, chosen.data()};
  detail::for_each_index(call, count, write_top_k_offsets<Bounds>{layout, offsets.data(), candidate_offsets});

  if (has_chunks) {
    const chunk_firsts<In, Order> work{
        in, detail::elements_in_range(segments), order, layout.chunk_bits, keys.data(), numbers.data()};
    detail::choose_chunks(strategy, call, work, layout, offsets.data(), chosen.data());
  }
  if (is_filtered) {
    const judge_candidate<In, Bounds, Order> judge{in, places, keys.data(), order, verdicts.data()};
    detail::filter_candidates(strategy, call, judge, numbers.data(), candidate_offsets);
  }
  if (candidates > 0) {
    detail::for_each_index(call, device_size(candidates, candidate_offsets + 2 * count),
                           gather_candidate<In, Bounds>{in, places, is_filtered, keys.data(), numbers.data()}, true);
    detail::sort_between<Bounds>(strategy, call, keys.data(), numbers.data(), candidates, order, candidate_offsets,
                                 count, has_chunks ? layout.stride() : detail::longest_of(segments));
  }
  const write_top_k<key, Bounds, KeysOut, IndicesOut> write{layout,         candidate_offsets, keys.data(),
                                                            numbers.data(), keys_out,          indices_out};
  detail::for_each_index(call, count * k, write, true);
}

template <class Strategy, class Call, class In, class Bounds, class Order, class KeysOut, class IndicesOut>
void run_top_k(Strategy strategy, Call& call, In in, const Bounds& segments, index_t k, const Order& order,
               KeysOut keys_out, IndicesOut indices_out) {
  if constexpr (is_tuned_v<Strategy> && Order::is_by_bits) {
    if (detail::try_top_k_by_blocks(call, in, segments, k, order, keys_out, indices_out)) {
      return;
    }
  }
  if constexpr (is_tuned_v<Strategy> && std::is_same_v<Bounds, equal_bounds>) {
    if (detail::try_top_k_in_rounds(call, in, segments, k, order, keys_out, indices_out)) {
      return;
    }
  }
  if constexpr (is_tuned_v<Strategy> && Order::is_by_bits && std::is_same_v<Bounds, whole_range>) {
    detail::top_k_by_digits(call, in, detail::elements_in_range(segments), k, order, keys_out, indices_out);
  } else {
    detail::top_k_by_sorts(strategy, call, in, segments, k, order, keys_out, indices_out);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
