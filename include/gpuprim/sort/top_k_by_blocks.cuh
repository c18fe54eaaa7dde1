// The tuned top_k of numbers, for a small k. One block takes each segment, and finds the least of its keys' bits, each
// joined with its place to settle ties (block_least.cuh). Long segments have chunks, as in top_k.cuh. The block then
// first chooses among those, and reads only the chosen ones.
//
// Cost: one read of the input, and one or two kernels.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/block_least.cuh>
#include <gpuprim/sort/chunk_firsts.cuh>
#include <gpuprim/sort/top_k_blocks_plan.cuh>
#include <gpuprim/sort/top_k_layout.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Order>
using placed_key_t = std::conditional_t<sizeof(typename Order::bits) == 4, std::uint64_t, unsigned_128>;

template <class Order>
__device__ placed_key_t<Order> placed_key(const typename Order::key_type& key, unsigned place) {
  return placed_key_t<Order>{Order::bits_of(key)} << 32U | place;
}

template <class Order>
struct top_k_block_storage {
  least_storage<placed_key_t<Order>> search;
  // Counted from the segment's first whole chunk. The two that it has only in part are always chosen.
  int chosen[2 + least_tuning::most_k];
};

// Chooses chunks by their firsts, and finds the least among their keys.
template <class Order, class In, class Parts>
__device__ placed_key_t<Order> least_in_chunks(const block_least<placed_key_t<Order>>& block, int* chosen, In row,
                                               const value_t<In>* firsts, const Parts& parts, int chunk_bits) {
  const auto chunks = static_cast<int>(parts.chunks.length());
  const auto best = block.find(chunks, [&](unsigned i) { return detail::placed_key<Order>(firsts[i], i); });
  if (thread_index() < parts.chosen) {
    chosen[2 + thread_index()] = static_cast<int>(best);
  }
  if (thread_index() < 2) {
    chosen[thread_index()] = thread_index() == 0 ? -1 : chunks;
  }
  __syncthreads();

  const auto length = static_cast<unsigned>(parts.elements.length());
  const auto head = static_cast<unsigned>(parts.head);
  return block.find(static_cast<unsigned>(2 + parts.chosen) << chunk_bits, [&](unsigned i) {
    // Places before the segment wrap round, and so are beyond it.
    const unsigned place =
        head + (static_cast<unsigned>(chosen[i >> chunk_bits]) << chunk_bits) + i % (1U << chunk_bits);
    return detail::placed_key<Order>(detail::load(row, min_of(place, length - 1)), place) |
           (place < length ? 0 : block.none);
  });
}

template <class Order, class In, class Bounds, class KeysOut, class IndicesOut>
__global__ void __launch_bounds__(least_tuning::most_threads)
    top_k_by_blocks_kernel(In in, top_k_layout<Bounds> layout, const value_t<In>* firsts, int group_bits,
                           KeysOut keys_out, IndicesOut indices_out) {
  auto& shared = shared_storage<top_k_block_storage<Order>>();
  const block_least<placed_key_t<Order>> block{shared.search, static_cast<int>(layout.k), group_bits};
  wait_for_previous_kernel();
  for (index_t segment = block_index(); segment < layout.segments.now().count; segment += block_count()) {
    const auto parts = layout.of(segment);
    const In row = in + parts.elements.begin;
    const auto mine = parts.chunks.length() > 0
                          ? detail::least_in_chunks<Order>(block, shared.chosen, row, firsts + parts.chunks.begin,
                                                           parts, layout.chunk_bits)
                          : block.find(static_cast<unsigned>(parts.elements.length()), [&](unsigned place) {
                              return detail::placed_key<Order>(detail::load(row, place), place);
                            });
    if (thread_index() < layout.k) {
      const index_t place = mine != block.none ? index_t{static_cast<unsigned>(mine)} : -1;
      if (place >= 0) {
        detail::store(keys_out, segment * layout.k + thread_index(), detail::load(row, place));
      }
      detail::store(indices_out, segment * layout.k + thread_index(), place);
    }
  }
}

// Gives false, and does nothing, if there is no plan.
template <class In, class Bounds, class Order, class KeysOut, class IndicesOut>
bool try_top_k_by_blocks(gpu_call& call, In in, const Bounds& segments, index_t k, const Order& order, KeysOut keys_out,
                         IndicesOut indices_out) {
  const auto plan = detail::plan_top_k_blocks(call, segments, k, size_of<typename Order::bits> / 4);
  if (!plan) {
    return false;
  }
  const auto [chunk_bits, group_bits, threads] = *plan;
  const device_size size = detail::elements_in_range(segments);
  const scratch<value_t<In>> firsts(call, chunk_bits > 0 ? segments.size >> chunk_bits : 0);
  if (chunk_bits > 0) {
    detail::find_chunk_firsts(tuned_strategy<>{}, call,
                              chunk_firsts<In, Order>{in, size, order, chunk_bits, firsts.data(), nullptr});
  }
  detail::launch(
      call, top_k_by_blocks_kernel<Order, In, Bounds, KeysOut, IndicesOut>,
      {detail::blocks_for(size, segments.count), threads, sizeof(top_k_block_storage<Order>), chunk_bits > 0}, in,
      top_k_layout<Bounds>{segments, k, chunk_bits}, firsts.data(), group_bits, keys_out, indices_out);
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
