// Thins out the candidates of top_k.cuh. No element can be among the k first if the firsts of k chunks come before it.
// In unordered input, that leaves little more than k to sort.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/sort/top_k_layout.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Whether the filter pays for its launches.
inline bool are_many_candidates(const gpu_call& call, index_t segments, index_t in_each) {
  constexpr index_t least_in_each = 1024;
  constexpr index_t least_per_multiprocessor = 2000;
  return in_each >= least_in_each && segments * in_each >= least_per_multiprocessor * call.multiprocessors();
}
inline bool are_many_candidates(const host_call& /*call*/, index_t /*segments*/, index_t /*in_each*/) { return true; }

// A scan of verdicts gives twice the count of the places that stay, plus one if the last of them does.
struct staying_count {
  static constexpr std::uint8_t stays = 3;
  static constexpr std::uint8_t goes = 0;

  __host__ __device__ index_t operator()(index_t before, index_t next) const { return (before & ~index_t{1}) + next; }
};

template <class In, class Bounds, class Order>
struct judge_candidate {
  In in;
  candidate_places<Bounds> places;
  const value_t<In>* sorted_firsts;
  Order order;
  std::uint8_t* verdicts;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t place) const {
    const index_t k = places.layout.k;
    const index_t segment = places.segment_of(place);
    const auto parts = places.layout.of(segment);
    // The first k always stay under a user's comparator, since an inconsistent one could reject every candidate.
    const bool is_needed = parts.chosen < k || (!Order::is_by_bits && place - parts.candidates.begin < k);
    const bool stays = place < parts.candidates.end &&
                       (is_needed || !order(sorted_firsts[parts.chunks.begin + k - 1],
                                            detail::load(in, places.position_of(place, segment, parts))));
    verdicts[place] = stays ? staying_count::stays : staying_count::goes;
  }
};

struct list_staying_place {
  index_t stride;
  int chunk_bits;
  index_t* places;
  index_t* offsets;

  __host__ __device__ void operator()(index_t place, index_t counted) const {
    if (counted % 2 != 0) {
      places[counted / 2 - 1] = place;
    }
    // The first test saves most of the divisions.
    if (((place + 1) & ((1 << chunk_bits) - 1)) == 0 && (place + 1) % stride == 0) {
      index_t* const gap = offsets + (2 * ((place + 1) / stride) - 1);
      gap[0] = gap[1] = counted / 2;
    }
  }
};

// Lists the places of the candidates that stay, and closes the gaps in their offsets.
// NOLINTBEGIN(readability-non-const-parameter): the scan writes to them
template <class Strategy, class Call, class In, class Bounds, class Order>
void filter_candidates(Strategy strategy, Call& call, const judge_candidate<In, Bounds, Order>& judge, index_t* places,
                       index_t* offsets) {
  const top_k_layout<Bounds>& layout = judge.places.layout;
  const index_t size = layout.segments.count * layout.stride();
  detail::for_each_index(call, size, judge, true);
  detail::run_scan(strategy, call, detail::source_of<index_t>(static_cast<const std::uint8_t*>(judge.verdicts)), size,
                   detail::sink_into(list_staying_place{layout.stride(), layout.chunk_bits, places, offsets}),
                   static_cast<const index_t*>(nullptr), scan_kind::inclusive,
                   combiner<index_t, staying_count, false>{});
}
// NOLINTEND(readability-non-const-parameter)

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
