// Reduce with a tree in shared memory, and one atomic per block.
//
// Each thread folds its elements in registers, then the block halves its values until one is left.
//
// Cost: one read of the input, and two barriers for each level of the tree. That is near the memory limit when the
// operator commutes, since a block then builds one tree in all; if order matters it builds one for every tile.
#pragma once

#include <gpuprim/device/block.cuh>
#include <gpuprim/device/fold.cuh>
#include <gpuprim/reduce/passes.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Shape, class Block, class Source, class Op, class Sink>
__global__ void __launch_bounds__(Block::size)
    shared_memory_reduce_kernel(Source source, index_t size, Op op, Sink sink) {
  const Block block{block_storage<typename Block::storage>()};
  const auto total = detail::fold_share<Shape>(block, source, size, share{block_index(), block_count()}, op);
  if (block.rank() == 0) {
    sink(block_index(), total);
  }
}

template <class Shape>
struct shared_memory_reduce_pass {
  static constexpr int preferred_threads = Shape::threads_or(256);
  static constexpr int blocks_per_multiprocessor = Shape::blocks_like(8, 256);

  template <class T>
  using block = tree_block<T, detail::threads_that_fit(preferred_threads, size_of<T>)>;

  template <class Source, class Op>
  static int partial_count(const gpu_call& call, index_t size) {
    using tiling = fold_tiling<Shape, block<typename Op::value_type>::size, Source, Op>;
    return tiling::share_count(size, call.multiprocessors() * blocks_per_multiprocessor);
  }

  template <class Source, class Op, class Sink>
  static void run(gpu_call& call, Source source, index_t size, Op op, Sink sink) {
    using group = block<typename Op::value_type>;
    const grid shape{partial_count<Source, Op>(call, size), group::size, sizeof(typename group::storage)};
    detail::launch(call, detail::shared_memory_reduce_kernel<Shape, group, Source, Op, Sink>, shape, source, size, op,
                   sink);
  }
};

template <class Shape, class Source, class Out, class T, class Op>
void run_reduce(shared_memory_strategy<Shape> /*strategy*/, gpu_call& call, Source source, index_t size, Out out,
                const T& init, Op op) {
  detail::reduce_in_passes<shared_memory_reduce_pass<Shape>>(call, source, size, out, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
