// The tuned top_k of one range of numbers, for a larger k. It has the chunks of top_k.cuh, but chooses among those, and
// then among their keys, by digits (keep_least.cuh). Only the k keys of the result are sorted.
//
// Cost: one read of a large input, or a few of one that L2 holds, and a sort of k keys.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/chunk_firsts.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/keep_least.cuh>
#include <gpuprim/sort/kth_search.cuh>
#include <gpuprim/sort/rank_plan.cuh>
#include <gpuprim/sort/tuned.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Order>
struct firsts_of_chunks {
  const typename Order::key_type* firsts;
  device_size size; // of the input
  int chunk_bits;

  [[nodiscard]] __device__ firsts_of_chunks now() const { return {firsts, size.now(), chunk_bits}; }
  [[nodiscard]] __device__ index_t count() const { return size.now() >> chunk_bits; }
  [[nodiscard]] __device__ typename Order::bits bits_at(unsigned i) const { return Order::bits_of(firsts[i]); }
};

struct keep_chunk {
  index_t* chosen;

  __device__ void operator()(index_t place, index_t chunk) const { chosen[place] = chunk; }
};

// The keys of the chosen chunks, and then those that fill no chunk. With no chunks, all keys.
template <class In, class Order>
struct top_candidates {
  In in;
  device_size size;
  int chunk_bits;
  index_t k;
  const index_t* chosen;

  [[nodiscard]] __device__ top_candidates now() const { return {in, size.now(), chunk_bits, k, chosen}; }

  [[nodiscard]] __device__ index_t left_out() const {
    return chunk_bits > 0 ? max_of<index_t>((size.now() >> chunk_bits) - k, 0) << chunk_bits : 0;
  }
  [[nodiscard]] __device__ index_t count() const { return size.now() - left_out(); }

  [[nodiscard]] __device__ index_t position_of(index_t i) const {
    const index_t gap = left_out();
    const index_t number = i >> chunk_bits;
    const index_t chunk = gap > 0 && number < k ? chosen[number] : number + (gap >> chunk_bits);
    return chunk << chunk_bits | (i & ((1 << chunk_bits) - 1));
  }

  [[nodiscard]] __device__ typename Order::bits bits_at(unsigned i) const {
    return Order::bits_of(detail::load(in, position_of(i)));
  }
};

template <class In, class Order>
struct keep_candidate {
  top_candidates<In, Order> candidates;
  value_t<In>* keys;
  index_t* positions;

  __device__ void operator()(index_t place, index_t i) const {
    const index_t position = candidates.position_of(i);
    keys[place] = detail::load(candidates.in, position);
    positions[place] = position;
  }
  __device__ void operator()(index_t i) const { (*this)(i, i); }
};

template <class Key, class KeysOut, class IndicesOut>
struct write_sorted_top {
  device_size size;
  const Key* keys;
  const index_t* positions;
  KeysOut keys_out;
  IndicesOut indices_out;

  __device__ void operator()(index_t place) const {
    const bool exists = place < size.now();
    if (exists) {
      detail::store(keys_out, place, keys[place]);
    }
    detail::store(indices_out, place, exists ? positions[place] : -1);
  }
};

struct top_k_digits_plan {
  int chunk_bits; // zero for no chunks
  index_t candidates;
  bool sorts_all;
};

struct top_k_digits_tuning {
  // For each multiprocessor. Up to here, one sort of all keys ends sooner than a choice and a sort of k.
  static constexpr index_t most_keys_to_sort = 6'000;
  static constexpr index_t most_keys_to_sort_if_k_is_ranked = 256;
  static constexpr index_t least_keys_for_chunks = 40'000;

  static constexpr int least_keys_for_each_kept = 3;
};

template <class Order>
top_k_digits_plan plan_top_k_digits(const gpu_call& call, index_t size, index_t k) {
  using tuning = top_k_digits_tuning;
  const index_t share = size / call.multiprocessors();
  const int chunk_bits = share >= tuning::least_keys_for_chunks ? detail::chunk_bits_for(size, k) : 0;
  if (chunk_bits > 0 && max_of(size >> chunk_bits, (k + 1) << chunk_bits) <= kth_tuning::most_keys) {
    return {chunk_bits, (k + 1) << chunk_bits, false};
  }
  const bool is_k_ranked = detail::plan_ranks<Order>(call, whole_range{k}).has_value();
  const bool are_few = share <= (is_k_ranked ? tuning::most_keys_to_sort_if_k_is_ranked : tuning::most_keys_to_sort);
  return {0, size, are_few || k > size / tuning::least_keys_for_each_kept || size > kth_tuning::most_keys};
}

template <class In, class Order, class KeysOut, class IndicesOut>
void top_k_by_digits(gpu_call& call, In in, const device_size& size, index_t k, const Order& order, KeysOut keys_out,
                     IndicesOut indices_out) {
  using key = value_t<In>;
  const auto [chunk_bits, most_candidates, sorts_all] = detail::plan_top_k_digits<Order>(call, size.most(), k);
  const device_size kept = sorts_all ? size : size.at_most(k);
  const index_t chunks = chunk_bits > 0 ? size.most() >> chunk_bits : 0;
  const scratch<key> keys(call, max_of(chunks, kept.most()));
  const scratch<index_t> positions(call, kept.most());
  const scratch<index_t> chosen(call, chunks > 0 ? k : 0);
  const scratch<kth_search> searches(call, sorts_all ? 0 : 2);
  searches.clear();

  if (chunks > 0) {
    detail::find_chunk_firsts(tuned_strategy<>{}, call,
                              chunk_firsts<In, Order>{in, size, order, chunk_bits, keys.data(), nullptr});
    detail::keep_least<Order::bit_count>(call, firsts_of_chunks<Order>{keys.data(), size, chunk_bits}, chunks, k,
                                         searches.data() + 1, true, keep_chunk{chosen.data()});
  }
  const keep_candidate<In, Order> keep{{in, size, chunk_bits, k, chosen.data()}, keys.data(), positions.data()};
  if (sorts_all) {
    detail::for_each_index(call, size, keep);
  } else {
    detail::keep_least<Order::bit_count>(call, keep.candidates, most_candidates, k, searches.data(), chunks > 0, keep);
  }
  detail::run_sort(
      tuned_strategy<>{}, call,
      detail::job_of(kept, detail::column_in_place(keys.data()), detail::column_in_place(positions.data()), order),
      detail::all_of_size(kept));
  const write_sorted_top<key, KeysOut, IndicesOut> write{kept, keys.data(), positions.data(), keys_out, indices_out};
  detail::for_each_index(call, k, write, true);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
