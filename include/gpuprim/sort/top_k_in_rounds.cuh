// The tuned top_k of short, equal segments, such as the scores of a classifier. A team of lanes holds a segment in its
// registers. In each of k rounds every lane offers its first key that is still there, and the first of those goes out.
//
// Cost: one read of the input, no scratch, and k comparisons for each key.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct rounds_tuning {
  static constexpr int threads = 128;
  static constexpr int bytes_per_lane = 128;
  static constexpr int largest_key = 16; // bytes
  // Beyond these, sorting is faster.
  static constexpr int most_rounds = 32;
  static constexpr int most_rounds_times_lanes = 352; // unless the grid is small
  static constexpr int small_blocks_per_multiprocessor = 2;

  template <class Key>
  static constexpr int items = bytes_per_lane / round_up(size_of<Key>, 4);
};

template <class Key>
struct offered_key {
  static constexpr int none = INT32_MAX;

  Key key;
  int place; // in its segment

  // On a tie, the one that stands earlier.
  template <class Order>
  [[nodiscard]] __device__ offered_key first_of_both(const offered_key& other, const Order& order) const {
    const offered_key earlier = detail::either(place < other.place, *this, other);
    const offered_key later = detail::either(place < other.place, other, *this);
    return detail::either(order(later.key, earlier.key) && later.place != none, later, earlier);
  }
};

template <class In, class Order, class KeysOut, class IndicesOut>
__global__ void __launch_bounds__(rounds_tuning::threads)
    top_k_in_rounds_kernel(In in, equal_bounds given, int k, int team_bits, Order order, KeysOut keys_out,
                           IndicesOut indices_out) {
  using key = value_t<In>;
  using offer = offered_key<key>;
  constexpr int items = rounds_tuning::items<key>;
  const equal_bounds segments = given.now();
  const int member = lane_index() & ((1 << team_bits) - 1);

  for (index_t rank = grid_rank(); (rank - lane_index()) >> team_bits < segments.count; rank += grid_size()) {
    const index_t segment = min_of(rank >> team_bits, segments.count - 1);
    const interval elements = detail::interval_of(segments, segment);
    const auto length = static_cast<int>(elements.length());
    const auto row = in + elements.begin;
    raw_array<key, items> keys; // the comparator sees them all, so the spare ones are real too
    unsigned still_there = 0;
#pragma unroll
    for (int item = 0; item < items; ++item) {
      keys[item] = detail::load(row, min_of(member + (item << team_bits), length - 1));
      still_there |= member + (item << team_bits) < length ? 1U << item : 0;
    }

#pragma unroll 1
    for (int round = 0; round < k; ++round) {
      offer first{keys[0], __ffs(static_cast<int>(still_there)) - 1};
#pragma unroll
      for (int item = 1; item < items; ++item) {
        // NOLINTNEXTLINE(readability-implicit-bool-conversion): && and || would branch
        const bool wins = ((still_there >> item & 1U) != 0) & ((item == first.place) | order(keys[item], first.key));
        first = detail::either(wins, offer{keys[item], item}, first);
      }
      first.place = first.place >= 0 ? member + (first.place << team_bits) : offer::none;
      for (int distance = 1; distance < 1 << team_bits; distance *= 2) {
        first = first.first_of_both(detail::shuffle(first, lane_index() ^ distance), order);
      }
      if (rank == segment << team_bits) {
        if (first.place != offer::none) {
          detail::store(keys_out, segment * k + round, first.key);
        }
        detail::store(indices_out, segment * k + round, index_t{first.place != offer::none ? first.place : -1});
      }
      const int taken = detail::shuffle(first.place, lane_index() - member); // lanes may differ if there is no order
      if (taken != offer::none && (taken & ((1 << team_bits) - 1)) == member) {
        still_there &= ~(1U << (taken >> team_bits));
      }
    }
  }
}

// Gives false, and does nothing, if the segments are too long, or k or the keys too large.
template <class In, class Order, class KeysOut, class IndicesOut>
bool try_top_k_in_rounds([[maybe_unused]] gpu_call& call, [[maybe_unused]] In in,
                         [[maybe_unused]] const equal_bounds& segments, [[maybe_unused]] index_t k,
                         [[maybe_unused]] const Order& order, [[maybe_unused]] KeysOut keys_out,
                         [[maybe_unused]] IndicesOut indices_out) {
  using tuning = rounds_tuning;
  if constexpr (size_of<value_t<In>> <= tuning::largest_key) {
    const int team_bits = detail::log2_rounded_up(divide_up(segments.length, tuning::items<value_t<In>>));
    const index_t blocks = divide_up(segments.count << team_bits, tuning::threads);
    const bool is_small = blocks <= call.multiprocessors() * tuning::small_blocks_per_multiprocessor;
    if (team_bits <= log2_of(warp_size) && k <= tuning::most_rounds &&
        (is_small || k << team_bits <= tuning::most_rounds_times_lanes)) {
      detail::launch(call, top_k_in_rounds_kernel<In, Order, KeysOut, IndicesOut>,
                     {detail::blocks_for(detail::elements_in_range(segments), blocks), tuning::threads}, in, segments,
                     static_cast<int>(k), team_bits, order, keys_out, indices_out);
      return true;
    }
  }
  return false;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
