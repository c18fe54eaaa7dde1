// Reduce in one launch, in a fixed order.
//
// Each warp folds its share of the input in registers, as under warp_shuffle. No atomic follows, since the order in
// which atomics arrive would change the bits of a floating-point sum. Instead each block publishes its total, and the
// block that started last waits for all of them and folds them by block index:
//
//   warps    w w w w    w w w w    w w w w
//   blocks   publish    publish    publish, collect all three, and write the result
//
// So the grouping depends only on the size and the GPU model. All other blocks have started by then, so the wait ends.
//
// Cost: one read of the input, with nothing to clear before and nothing to finish afterwards.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/items.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Config, bool HasHugeTotals>
struct reduce_tuning {
  using config = Config;
  // Shared memory holds two totals for each warp.
  static constexpr int threads = detail::large_block(Config::threads_or(HasHugeTotals ? 256 : 512));
  static constexpr int blocks_per_multiprocessor = min_of(Config::blocks_like(2, 512), 16); // that are resident
  static constexpr int totals_per_thread = 4;                                               // of the collecting block
  static constexpr int tiles_per_warp = 8; // at least, before there are more blocks than are resident
};

template <class Config, class Source, class Op>
using warp_tile_layout = reduce_layout<warp_size, items_per_thread<Config, Source>, Source, Op>;

// The total of this lane's items in the tile that starts at `first`.
template <class Layout, class Source, class Op>
__device__ maybe<typename Op::value_type> fold_tile(const Source& source, index_t first, index_t size, const Op& op) {
  const int lane = warp_group::rank();
  maybe<typename Op::value_type> total;
  detail::with_tile_count<Layout>(size - first, [&](auto count) {
    const auto items = detail::load_tile<Layout, reading::once>(source.elements + first, lane, count);
#pragma unroll
    for (int item = 0; item < Layout::items; ++item) {
      if (detail::within(Layout::position(lane, item), count)) {
        total.append(source.to_total(items.get(item), first + Layout::position(lane, item)), op);
      }
    }
  });
  return total;
}

// The total of a warp's share. The result is in lane 0.
template <class Layout, class Source, class Op>
__device__ typename Op::value_type fold_share(const Source& source, index_t size, share part, const Op& op) {
  const auto lanes_in_use = [&](index_t first) {
    return divide_up(static_cast<int>(min_of<index_t>(size - first, warp_size * Layout::run)), Layout::run);
  };
  maybe<typename Op::value_type> total;
  if constexpr (Op::commutes) { // warps take the tiles in turn, and their lanes meet only once, at the end
    const index_t start = index_t{part.index} * Layout::size;
    for (index_t first = start; first < size; first += index_t{part.count} * Layout::size) {
      total.append(detail::fold_tile<Layout>(source, first, size, op), op);
    }
    return warp_group::reduce(total.value, lanes_in_use(start), op);
  } else { // a warp takes neighbouring tiles, and its lanes meet after each
    const index_t tiles = divide_up(size, Layout::size);
    const index_t end = min_of(tiles * (part.index + 1) / part.count * Layout::size, size);
    for (index_t first = tiles * part.index / part.count * Layout::size; first < end; first += Layout::size) {
      const auto tile_total =
          warp_group::reduce(detail::fold_tile<Layout>(source, first, size, op).value, lanes_in_use(first), op);
      if (warp_group::rank() == 0) {
        total.append(tile_total, op);
      }
    }
    return total.value;
  }
}

template <class Block>
struct tuned_reduce_storage {
  typename Block::storage own_warps;
  typename Block::storage all_blocks;
  bool collects;
};

template <class Tuning, class Source, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads,
                                  min_of(Tuning::blocks_per_multiprocessor, detail::blocks_that_fill(Tuning::threads)))
    tuned_reduce_kernel(Source source, index_t size, int warps, Out out, T init, Op op, tile_status_array<T> totals) {
  using block = block_group<T, Tuning::threads>;
  using layout = warp_tile_layout<typename Tuning::config, Source, Op>;
  auto& storage = shared_storage<tuned_reduce_storage<block>>();
  const bool alone = block_count() == 1;

  // The ticket says in which order the blocks started. It is drawn first and used last, so the loads hide its latency.
  const int ticket = thread_index() == 0 && !alone ? detail::draw_ticket(totals.memory) : 0;
  if (thread_index() == 0 && !alone) {
    totals.prefetch(block_index());
  }

  const int first_warp = block_index() * block::warps;
  const share part{first_warp + warp_index(), warps};
  T total = part.index < warps ? detail::fold_share<layout>(source, size, part, op) : blank<T>();
  if (thread_index() == 0) {
    storage.collects = ticket == block_count() - 1;
  }
  total = block{storage.own_warps}.reduce_warps(total, min_of(warps - first_warp, int{block::warps}), op);

  if (!alone) { // each thread of the collecting block waits for a few neighbouring totals
    if (thread_index() == 0) {
      totals.publish(block_index(), tile_state::aggregate, total);
    }
    if (!storage.collects) { // written before the barrier in reduce_warps
      return;
    }
    const int each = divide_up(block_count(), Tuning::threads);
    const int first = thread_index() * each;
    const auto mine =
        totals.template collect<Tuning::totals_per_thread>(first, min_of(each, block_count() - first), op);
    total = block{storage.all_blocks}.reduce(mine.value, divide_up(block_count(), each), op);
  }
  if (thread_index() == 0) {
    detail::store(out, 0, op(init, total));
  }
}

template <class Config, class Source, class Out, class T, class Op>
void run_reduce(tuned_strategy<Config> /*strategy*/, gpu_call& call, Source source, index_t size, Out out,
                const T& init, Op op) {
  using tuning = reduce_tuning<Config, (sizeof(T) > 1536)>;
  using block = block_group<T, tuning::threads>;
  constexpr int tile_size = warp_tile_layout<Config, Source, Op>::size;
  // Multiprocessors differ in speed. With more blocks than are resident, the faster ones take more of them.
  const index_t busy_blocks = size / (tile_size * block::warps * tuning::tiles_per_warp);
  const index_t resident_blocks = index_t{call.multiprocessors()} * tuning::blocks_per_multiprocessor;
  const index_t most_blocks = min_of<index_t>(busy_blocks >= 4 * resident_blocks ? busy_blocks : resident_blocks,
                                              tuning::threads * tuning::totals_per_thread);
  const auto warps = static_cast<int>(min_of(divide_up(size, tile_size), most_blocks * block::warps));
  const int blocks = divide_up(warps, block::warps);

  const status_scratch statuses(call, blocks > 1 ? index_t{blocks} * tile_status_array<T>::bytes_each : 0);
  detail::launch(call, tuned_reduce_kernel<tuning, Source, Out, T, Op>,
                 {blocks, block::size, sizeof(tuned_reduce_storage<block>)}, source, size, warps, out, init, op,
                 tile_status_array<T>{statuses.get()});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
