// Reduce in one launch, in a fixed order.
//
// Warps fold their shares as under warp_shuffle. Each block posts its total, and the block that started last collects
// them by block index, so the grouping depends only on the size and the GPU model.
//
// Cost: one read of the input, and nothing to clear or to finish afterwards. It wins at every size.
#pragma once

#include <gpuprim/device/block.cuh>
#include <gpuprim/device/fold.cuh>
#include <gpuprim/device/mailbox.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Shape, bool HasHugeTotals>
struct reduce_tuning {
  using shape = Shape;
  // Shared memory holds two totals for each warp.
  static constexpr int threads = detail::large_block(Shape::threads_or(HasHugeTotals ? 256 : 512));
  static constexpr int blocks_per_multiprocessor = min_of(Shape::blocks_like(2, 512), 16); // that are resident
  static constexpr int totals_per_thread = 4;                                              // of the collecting block
  static constexpr int tiles_per_warp = 8; // at least, before there are more blocks than are resident
};

template <class Block>
struct tuned_reduce_storage {
  typename Block::storage own_warps;
  typename Block::storage all_blocks;
  bool collects;
};

template <class Tuning, class Source, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads,
                                  min_of(Tuning::blocks_per_multiprocessor, detail::blocks_that_fill(Tuning::threads)))
    tuned_reduce_kernel(Source source, index_t size, int warps, Out out, T init, Op op, mailboxes<T> totals) {
  using block = shuffle_block<T, Tuning::threads>;
  auto& storage = block_storage<tuned_reduce_storage<block>>();
  const bool alone = block_count() == 1;

  // Drawn first and used last, so that its round trip hides behind the loads.
  const int ticket = thread_index() == 0 && !alone ? detail::draw_ticket(totals.room) : 0;
  if (thread_index() == 0 && !alone) {
    totals.warm_up(block_index());
  }

  const int first_warp = block_index() * block::warps;
  const share part{first_warp + warp_index(), warps};
  T total = part.index < warps ? detail::fold_share<typename Tuning::shape>(warp_group{}, source, size, part, op)
                               : blank<T>();
  if (thread_index() == 0) {
    storage.collects = ticket == block_count() - 1;
  }
  total = block{storage.own_warps}.reduce_warps(total, min_of(warps - first_warp, int{block::warps}), op);

  if (!alone) {
    if (thread_index() == 0) {
      totals.post(block_index(), mail::total, total);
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

template <class Shape, class Source, class Out, class T, class Op>
void run_reduce(tuned_strategy<Shape> /*strategy*/, gpu_call& call, Source source, index_t size, Out out, const T& init,
                Op op) {
  using tuning = reduce_tuning<Shape, (sizeof(T) > 1536)>;
  using block = shuffle_block<T, tuning::threads>;
  using tiling = fold_tiling<Shape, warp_size, Source, Op>;
  // Multiprocessors differ in speed. With more blocks than are resident, the faster ones take more of them.
  const index_t busy_blocks = size / (tiling::layout::size * block::warps * tuning::tiles_per_warp);
  const index_t resident_blocks = index_t{call.multiprocessors()} * tuning::blocks_per_multiprocessor;
  const index_t most_blocks = min_of<index_t>(busy_blocks >= 4 * resident_blocks ? busy_blocks : resident_blocks,
                                              tuning::threads * tuning::totals_per_thread);
  const int warps = tiling::share_count(size, static_cast<int>(most_blocks) * block::warps);
  const int blocks = divide_up(warps, block::warps);

  const mailroom_scratch room(call, blocks > 1 ? index_t{blocks} * mailboxes<T>::bytes_each : 0);
  detail::launch(call, tuned_reduce_kernel<tuning, Source, Out, T, Op>,
                 {blocks, block::size, sizeof(tuned_reduce_storage<block>)}, source, size, warps, out, init, op,
                 mailboxes<T>{room.get()});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
