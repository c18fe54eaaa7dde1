// Reduce in one launch, in a fixed order.
//
// Each warp folds its share of the input in registers (device/warp_share.cuh). No atomic follows, since the order in
// which atomics arrive would change the bits of a floating-point sum. Instead each block publishes its total, and the
// block that started last waits for all of them and folds them by block index:
//
//   warps    w w w w    w w w w    w w w w
//   blocks   publish    publish    publish, collect all three, and write the result
//
// So the grouping depends only on the size and the GPU model. All other blocks have started by then, so the wait ends.
// A tiny input takes a shorter kernel (one_block.cuh), and exact sums have their own (exact.cuh).
//
// Cost: one read of the input, with nothing to clear before and nothing to finish afterwards.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/block.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp_share.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/reduce/exact.cuh>
#include <gpuprim/reduce/one_block.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Config, int TotalBytes>
struct reduce_tuning {
  using config = Config;
  // Large or odd totals need more registers, and shared memory holds two for each warp.
  static constexpr int usual_threads = TotalBytes > 8 && TotalBytes != 16 ? 256 : 512;
  static constexpr int usual_blocks = usual_threads == 256 && TotalBytes <= 64 ? 3 : 2;
  static constexpr int threads = detail::large_block(Config::threads_or(usual_threads));
  static constexpr int blocks_per_multiprocessor = min_of(Config::blocks_like(usual_blocks, usual_threads), 16);

  // At least, before there are more blocks than are resident. In order, a block's last steps take longer.
  __host__ __device__ static constexpr int tiles_per_warp(bool commutes) {
    return commutes ? 8 : usual_threads == 512 ? 64 : 16;
  }

  // The warps that get a share. Multiprocessors differ in speed, and with more blocks than are resident, the faster
  // ones take more of them.
  template <int TileSize, bool Commutes>
  __host__ __device__ static int warps_for(index_t size, index_t resident_blocks) {
    constexpr int warps = threads / warp_size;
    const index_t busy_blocks = size / (TileSize * warps * tiles_per_warp(Commutes));
    const index_t most_blocks = min_of<index_t>(busy_blocks >= 4 * resident_blocks ? busy_blocks : resident_blocks,
                                                threads * tile_status_array<int>::collected_at_once);
    return static_cast<int>(min_of(divide_up(size, TileSize), most_blocks * warps));
  }
};

template <class Block>
struct tuned_reduce_storage { // any staged tiles follow it
  alignas(max_of(std::size_t{widest_access}, alignof(typename Block::storage))) typename Block::storage own_warps;
  typename Block::storage all_blocks;
  bool collects;
};

template <class Tuning, class Source, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads,
                                  min_of(Tuning::blocks_per_multiprocessor, detail::blocks_that_fill(Tuning::threads)))
    tuned_reduce_kernel(Source source, device_size bound, int warps, int resident_blocks, int staging_bytes, Out out,
                        T init, Op op, tile_status_array<T> totals) {
  using block = block_group<T, Tuning::threads>;
  using input_type = warp_share<typename Tuning::config, Source, Op>;
  auto& storage = shared_storage<tuned_reduce_storage<block>>();
  const index_t size = bound.now();
  int blocks = block_count();
  if (!bound.is_known()) { // the grid may have turned out too large
    warps = min_of(warps, Tuning::template warps_for<input_type::tile_size, Op::commutes>(size, resident_blocks));
    blocks = divide_up(warps, block::warps);
    if (size == 0 && grid_rank() == 0) {
      detail::store(out, 0, init);
    }
    if (block_index() >= blocks) {
      return;
    }
  }
  const bool alone = blocks == 1;

  // The ticket says in which order the blocks started. It is drawn first and used last, so the loads hide its latency.
  const int ticket = thread_index() == 0 && !alone ? detail::draw_ticket(totals.memory, blocks) : 0;
  if (thread_index() == 0 && !alone) {
    totals.prefetch(block_index());
  }

  const int first_warp = block_index() * block::warps;
  const share part{first_warp + warp_index(), warps};
  void* const staged = shared_array<unsigned char>() + sizeof storage + warp_index() * staging_bytes;
  const input_type input(source, size, op, staging_bytes > 0 ? staged : nullptr);
  T total = part.index < warps ? input.fold(input.stretch_of(part)) : blank<T>();
  if (thread_index() == 0) {
    storage.collects = ticket == blocks - 1;
  }
  total = block{storage.own_warps}.reduce_warps(total, min_of(warps - first_warp, int{block::warps}), op);

  if (!alone) {
    if (thread_index() == 0) {
      totals.publish(block_index(), tile_state::aggregate, total);
    }
    if (!storage.collects) { // written before the barrier in reduce_warps
      return;
    }
    total = totals.collect(block{storage.all_blocks}, 0, blocks, op);
  }
  if (thread_index() == 0) {
    detail::store(out, 0, op(init, total));
  }
}

template <class Config, class Source, class Out, class T, class Op>
void reduce_in_shares(gpu_call& call, Source source, const device_size& size, Out out, const T& init, Op op) {
  using tuning = reduce_tuning<Config, size_of<T>>;
  using block = block_group<T, tuning::threads>;
  using input = warp_share<Config, Source, Op>;
  if (size.is_known() && detail::try_one_block<tuning::threads>(call, source, size.most(), out, init, op)) {
    return;
  }
  const int resident_blocks = call.multiprocessors() * tuning::blocks_per_multiprocessor;
  const int warps = tuning::template warps_for<input::tile_size, Op::commutes>(size.most(), resident_blocks);
  const int blocks = divide_up(warps, block::warps);

  constexpr int storage_bytes = size_of<tuned_reduce_storage<block>>;
  const int wanted_bytes = input::staging_bytes(source);
  const int staging_bytes =
      wanted_bytes > 0 && storage_bytes + block::warps * wanted_bytes <= call.max_shared_bytes() ? wanted_bytes : 0;

  const status_scratch statuses(call, blocks > 1 ? index_t{blocks} * tile_status_array<T>::bytes_each : 0);
  detail::launch(call, tuned_reduce_kernel<tuning, Source, Out, T, Op>,
                 {blocks, block::size, static_cast<std::size_t>(storage_bytes + block::warps * staging_bytes)}, source,
                 size, warps, resident_blocks, staging_bytes, out, init, op, tile_status_array<T>{statuses.get()});
}

template <class Config, class Source, class Out, class T, class Op>
void run_reduce(tuned_strategy<Config> /*strategy*/, gpu_call& call, Source source, const device_size& size, Out out,
                const T& init, [[maybe_unused]] Op op) {
  if constexpr (is_exact_sum_v<T>) {
    detail::reduce_exactly(call, source, size, out, init);
  } else {
    detail::reduce_in_shares<Config>(call, source, size, out, init, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
