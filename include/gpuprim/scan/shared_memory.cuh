// Reduce-then-scan by blocks, whose threads combine their totals in shared memory.
//
// Cost: the input is read twice, so two thirds of copy speed at best, and each tile takes 2 log2(threads) barriers.
// No block ever waits for another, which makes it the classic safe scan.
#pragma once

#include <gpuprim/device/block.cuh>
#include <gpuprim/scan/reduce_then_scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Shape, class T>
struct scanning_blocks {
  using shape = Shape;
  static constexpr int threads = detail::threads_that_fit(Shape::threads_or(256), size_of<T>);
  static constexpr int per_multiprocessor = Shape::blocks_like(4, 256);

  using group = tree_block<T, threads>;
  static constexpr std::size_t shared_bytes = sizeof(typename group::storage);

  __device__ static group mine() { return {block_storage<typename group::storage>()}; }
};

template <class Shape, class Source, class Out, class T, class Op>
void run_scan(shared_memory_strategy<Shape> /*strategy*/, gpu_call& call, Source input, index_t size, Out out,
              const T* init, scan_kind kind, Op op) {
  detail::reduce_then_scan<scanning_blocks<Shape, T>>(call, input, size, out, init, kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
