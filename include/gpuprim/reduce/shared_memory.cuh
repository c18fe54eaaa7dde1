// Reduce with a tree in shared memory: the threads of a block combine their values there, and each block makes one
// atomic.
//
// Each block owns one contiguous share of the input, and goes through it a tile at a time. Every thread adds up its own
// few elements of each tile, and puts the sum in shared memory. Each level of the tree then adds pairs of values that
// lie `distance` apart, with half as many threads as the level before. Here are 8 threads, where "2-3" is the total of
// threads 2 to 3:
//
//   values[]      0    1    2    3    4    5    6    7
//   distance 1   0-1       2-3       4-5       6-7         by threads 0, 1, 2 and 3
//   distance 2   0-3                 4-7                   by threads 0 and 1
//   distance 4   0-7                                       by thread 0
//
// "Add" may be any associative operator. If it commutes, as + does, the tree is built only once, at the end of the
// share. If the order matters, each thread takes neighbouring elements, and every tile gets a tree.
//
// If the hardware has no atomic for the operator, the blocks write their totals to an array instead, and the same
// kernel then reduces that.
//
// Cost: one read of the input, and a barrier for each level. Other blocks keep memory busy while one builds its tree.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/items.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/reduce/finish.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// input[i] is an element, converted to T. `results` is the one cell of the atomics, or has a place for each block.
template <int Threads, int Items, class Input, class T, class Op, class Result>
__global__ void __launch_bounds__(Threads)
    shared_memory_reduce_kernel(Input input, pass_size size, index_t per_block, Op op, Result* results) {
  using layout = reduce_layout<Threads, Items, Input, Op>; // which thread takes which elements of a tile
  T* const values = shared_array<T>();                     // extern __shared__, with a place for each thread
  const int thread = static_cast<int>(threadIdx.x);
  const index_t block = blockIdx.x;
  const index_t end = min_of((block + 1) * per_block, size.now());

  maybe<T> mine; // a total that is empty at first; append(x, op) adds x to it
  maybe<T> total;
  for (index_t tile = block * per_block; tile < end; tile += layout::size) {
    // 1. Each thread loads its elements, 16 bytes at a time, and adds them up.
    const auto items = detail::load_items<layout, reading::once>(input, tile, end, thread);
    mine.append(items.fold(op), op);
    if (Op::commutes && tile + layout::size < end) {
      continue;
    }

    // 2. The tree leaves the total in values[0]. The first barrier also counts the threads that have any elements.
    values[thread] = mine.value;
    const int threads_in_use = __syncthreads_count(mine.present);
    for (int distance = 1; distance < threads_in_use; distance *= 2) {
      const int left = 2 * distance * thread;
      if (left + distance < threads_in_use) {
        values[left] = op(values[left], values[left + distance]);
      }
      __syncthreads(); // the next level reads what this one wrote
    }
    if (thread == 0) {
      total.append(values[0], op);
    }
    mine = {};
  }

  // 3. Thread 0 adds the block's total to the result.
  if (total.present) {
    if constexpr (!has_atomic_v<T, Op::kind>) {
      results[block] = total.value;
    } else if constexpr (Op::kind == operation::plus) {
      atomicAdd(results, static_cast<Result>(total.value));
    } else { // atomicMin, atomicMax, atomicAnd, atomicOr or atomicXor
      detail::hardware_atomic<Op::kind>(results, static_cast<Result>(total.value));
    }
  }
}

template <class Config>
int most_reducing_blocks(const gpu_call& call) {
  return call.multiprocessors() * Config::blocks_like(32, 256);
}

// Launches the kernel, and gives the number of blocks.
template <class Config, class Input, class Op, class Result>
pass_size reduce_by_blocks(gpu_call& call, Input input, const pass_size& size, Op op, Result* results) {
  using T = typename Op::value_type;
  constexpr int threads = detail::threads_that_fit(Config::threads_or(256), size_of<T>); // fewer if T is very large
  constexpr int items = items_per_thread<Config, Input>;                                 // 64 bytes of them
  const index_t per_block = round_up(divide_up(size.most(), most_reducing_blocks<Config>(call)), threads * items);
  const pass_size blocks = size.in_parts_of(per_block);
  detail::launch(call, detail::shared_memory_reduce_kernel<threads, items, Input, T, Op, Result>,
                 {blocks.most(), threads, threads * sizeof(T)}, input, size, per_block, op, results);
  return blocks;
}

template <class Config, class Input, class Out, class T, class Op>
void run_reduce(shared_memory_strategy<Config> /*strategy*/, gpu_call& call, Input input, const device_size& size,
                Out out, const T& init, Op op) {
  if constexpr (has_atomic_v<T, Op::kind>) {
    using cell_type = atomic_cell_t<T, Op::kind>; // double or a 64-bit integer
    const scratch<cell_type> cell(call, 1);
    detail::fill(call, cell.data(), 1, static_cast<cell_type>(init));
    detail::reduce_by_blocks<Config>(call, input, size, op, cell.data());
    detail::store_cell<T>(call, cell.data(), out);
  } else { // each pass reduces the totals that the pass before has left
    const index_t most_totals = min_of<index_t>(size.most(), most_reducing_blocks<Config>(call));
    const scratch<T> buffers(call, 2 * most_totals);
    T* totals = buffers.data();
    T* spare = totals + most_totals;
    pass_size count = detail::reduce_by_blocks<Config>(call, input, size, op, totals);
    for (; count.most() > 1; std::swap(totals, spare)) {
      count = detail::reduce_by_blocks<Config>(call, source<T, const T*>{totals, {}}, count, op, spare);
    }
    detail::store_total(call, init, totals, count, out, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
