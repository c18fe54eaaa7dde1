// Scan in shared memory: the threads of a block combine their values there. This is reduce-then-scan, by blocks.
//
// Each block owns one contiguous share of the input. The kernel is launched three times:
//
//   1. Without an output. Every block only finds the total of its share.
//   2. With one block, which scans those totals. That tells each share what comes before it.
//   3. With the output. Every block scans its share, starting from that.
//
// A block goes through its share a tile at a time. In a tile, every thread first adds up a few neighbouring elements,
// and puts the sum in shared memory. In each step it then adds the value `distance` places to its left. Here are 8
// threads, where "2-3" is the total of threads 2 to 3, and "add" may be any associative operator:
//
//   values[]      0    1    2    3    4    5    6    7
//   distance 1    0   0-1  1-2  2-3  3-4  4-5  5-6  6-7
//   distance 2    0   0-1  0-2  0-3  1-4  2-5  3-6  4-7
//   distance 4    0   0-1  0-2  0-3  0-4  0-5  0-6  0-7
//
// Cost: the input is read twice, so it reaches two thirds of copy speed at best, and each step takes two barriers.
// No block ever waits for another, which makes it the classic safe scan.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/items.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// input[i] is an element, converted to T. A maybe<T> is a total that may be empty, and append(x, op) adds x to it.
template <int Threads, int Items, class Input, class T, class Out, class Op>
__global__ void __launch_bounds__(Threads)
    shared_memory_scan_kernel(Input input, pass_size size, index_t per_block, T* totals, [[maybe_unused]] Out out,
                              maybe<T> init, [[maybe_unused]] scan_kind kind, Op op) {
  using layout = in_order_layout<Threads, Items>; // each thread takes Items neighbouring elements of a tile
  constexpr bool has_output = !std::is_same_v<Out, absent>;
  T* const values = shared_array<T>(); // extern __shared__, with a place for each thread
  const int thread = static_cast<int>(threadIdx.x);
  const index_t block = blockIdx.x;
  const index_t end = min_of((block + 1) * per_block, size.now());
  if (block * per_block >= end) {
    return;
  }

  // The total of everything before the current tile.
  maybe<T> carry = has_output && block > 0 ? maybe<T>{totals[block - 1], true} : init;
  for (index_t tile = block * per_block; tile < end; tile += layout::size) {
    // Each thread loads its elements, 16 bytes at a time, and adds them up.
    const auto items = detail::load_items<layout>(input, tile, end, thread);
    const maybe<T> mine = items.fold(op);

    // The steps give each thread the total up to its own. The second barrier also counts the threads in use.
    T value = mine.value;
    __syncthreads(); // the last tile's values have been read
    values[thread] = value;
    const int threads_in_use = __syncthreads_count(mine.present);
    for (int distance = 1; distance < threads_in_use; distance *= 2) {
      if (thread >= distance && thread < threads_in_use) {
        value = op(values[thread - distance], value);
      }
      __syncthreads(); // every thread has read before any writes
      values[thread] = value;
      __syncthreads(); // and has written before the next step reads
    }

    // Each thread starts from the total of the threads before it, and scans and stores its own elements.
    if constexpr (has_output) {
      maybe<T> running = carry;
      if (thread > 0 && thread < threads_in_use) {
        running.append(values[thread - 1], op);
      }
      items.store(out, [&](int i) {
        const T before = running.value;
        running.append(items[i], op);
        return kind == scan_kind::exclusive ? before : running.value;
      });
    }
    carry.append(values[threads_in_use - 1], op);
  }

  if (!has_output && thread == 0) {
    totals[block] = carry.value;
  }
}

// A block has fewer threads if T is very large.
template <class Config, class T>
inline constexpr int scanning_threads = detail::threads_that_fit(Config::threads_or(256), size_of<T>);

template <class Config, class Input, class T, class Out, class Op>
void scan_by_blocks(gpu_call& call, Input input, const pass_size& size, index_t per_block, T* totals, Out out,
                    const maybe<T>& init, scan_kind kind, Op op) {
  constexpr int threads = scanning_threads<Config, T>;
  constexpr int items = items_per_scanning_thread<Config, Input>; // 64 bytes of totals
  detail::launch(call, detail::shared_memory_scan_kernel<threads, items, Input, T, Out, Op>,
                 {divide_up(size.most(), per_block), threads, threads * sizeof(T)}, input, size, per_block, totals, out,
                 init, kind, op);
}

// `init` is null if there is none.
template <class Config, class Input, class Out, class T, class Op>
void run_scan(shared_memory_strategy<Config> /*strategy*/, gpu_call& call, Input input, const device_size& size,
              Out out, const T* init, scan_kind kind, Op op) {
  const int most_blocks = call.multiprocessors() * Config::blocks_like(16, 256);
  const index_t per_block = round_up(divide_up(size.most(), most_blocks),
                                     scanning_threads<Config, T> * items_per_scanning_thread<Config, Input>);
  const index_t blocks = divide_up(size.most(), per_block);
  const scratch<T> totals(call, blocks > 1 ? blocks : 0);
  if (blocks > 1) {
    const source<T, const T*> all_totals{totals.data(), {}};
    detail::scan_by_blocks<Config>(call, input, size, per_block, totals.data(), absent{}, maybe<T>{}, kind, op);
    detail::scan_by_blocks<Config>(call, all_totals, pass_size(size).in_parts_of(per_block), blocks, totals.data(),
                                   totals.data(), detail::maybe_from(init), scan_kind::inclusive, op);
  }
  detail::scan_by_blocks<Config>(call, input, size, per_block, totals.data(), out, detail::maybe_from(init), kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
