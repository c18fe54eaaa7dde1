// Reduce in registers: the lanes of a warp combine their values by shuffles, and each warp makes one atomic.
//
// Each warp owns one contiguous share of the input, and goes through it a tile at a time. Every lane adds up its own
// few elements of each tile. Then, in five steps, it adds the value of the lane `distance` places to its right. Here
// are 8 lanes, where "2-3" is the total of lanes 2 to 3:
//
//   lane          0    1    2    3    4    5    6    7
//   at first      0    1    2    3    4    5    6    7
//   distance 1   0-1  1-2  2-3  3-4  4-5  5-6  6-7   7
//   distance 2   0-3  1-4  2-5  3-6  4-7  5-7  6-7   7
//   distance 4   0-7  1-7  2-7  3-7  4-7  5-7  6-7   7
//
// "Add" may be any associative operator. If it commutes, as + does, the lanes meet only once, at the end of the share.
// If the order matters, each lane takes neighbouring elements, and the lanes meet after every tile.
//
// If the hardware has no atomic for the operator, the warps write their totals to an array instead, and the same kernel
// then reduces that.
//
// Cost: one read of the input. It needs no shared memory and no barrier, so warps never wait for each other.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/items.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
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

// input[i] is an element, converted to T. `results` is the one cell of the atomics, or has a place for each warp.
template <int Threads, int Items, class Input, class T, class Op, class Result>
__global__ void __launch_bounds__(Threads)
    warp_shuffle_reduce_kernel(Input input, pass_size size, index_t per_warp, Op op, Result* results) {
  using layout = reduce_layout<warp_size, Items, Input, Op>; // which lane takes which elements of a tile
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const index_t warp = (index_t{blockIdx.x} * Threads + threadIdx.x) / warp_size;
  const index_t end = min_of((warp + 1) * per_warp, size.now());

  maybe<T> mine; // a total that is empty at first; append(x, op) adds x to it
  maybe<T> total;
  for (index_t tile = warp * per_warp; tile < end; tile += layout::size) {
    // 1. Each lane loads its elements, 16 bytes at a time, and adds them up.
    const auto items = detail::load_items<layout, reading::once>(input, tile, end, lane);
    mine.append(items.fold(op), op);
    if (Op::commutes && tile + layout::size < end) {
      continue;
    }

    // 2. The shuffles leave the total in lane 0. One shuffle moves 32 bits, so a larger T takes several.
    const int lanes_in_use = __popc(__ballot_sync(whole_warp, mine.present)); // the last lanes may have no elements
    T value = mine.value;
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const T right =
          detail::word_by_word(value, [&](unsigned word) { return __shfl_down_sync(whole_warp, word, distance); });
      if (lane + distance < lanes_in_use) {
        value = op(value, right);
      }
    }
    if (lane == 0) {
      total.append(value, op);
    }
    mine = {};
  }

  // 3. Lane 0 adds the warp's total to the result.
  if (total.present) {
    if constexpr (!has_atomic_v<T, Op::kind>) {
      results[warp] = total.value;
    } else if constexpr (Op::kind == operation::plus) {
      atomicAdd(results, static_cast<Result>(total.value));
    } else { // atomicMin, atomicMax, atomicAnd, atomicOr or atomicXor
      detail::hardware_atomic<Op::kind>(results, static_cast<Result>(total.value));
    }
  }
}

inline int most_reducing_warps(const gpu_call& call) { return call.multiprocessors() * 32; }

// Launches the kernel, and gives the number of warps that have a share.
template <class Config, class Input, class Op, class Result>
pass_size reduce_by_warps(gpu_call& call, Input input, const pass_size& size, Op op, Result* results) {
  constexpr int threads = Config::threads_or(256);
  constexpr int items = items_per_thread<Config, Input>; // 64 bytes of them
  const index_t per_warp = round_up(divide_up(size.most(), most_reducing_warps(call)), warp_size * items);
  const pass_size warps = size.in_parts_of(per_warp);
  detail::launch(call, detail::warp_shuffle_reduce_kernel<threads, items, Input, typename Op::value_type, Op, Result>,
                 {divide_up(warps.most() * warp_size, threads), threads}, input, size, per_warp, op, results);
  return warps;
}

template <class Config, class Input, class Out, class T, class Op>
void run_reduce(warp_shuffle_strategy<Config> /*strategy*/, gpu_call& call, Input input, const device_size& size,
                Out out, const T& init, Op op) {
  if constexpr (has_atomic_v<T, Op::kind>) {
    using cell_type = atomic_cell_t<T, Op::kind>; // double or a 64-bit integer
    const scratch<cell_type> cell(call, 1);
    detail::fill(call, cell.data(), 1, static_cast<cell_type>(init));
    detail::reduce_by_warps<Config>(call, input, size, op, cell.data());
    detail::store_cell<T>(call, cell.data(), out);
  } else { // each pass reduces the totals that the pass before has left
    const index_t most_totals = min_of<index_t>(divide_up(size.most(), warp_size), most_reducing_warps(call));
    const scratch<T> buffers(call, 2 * most_totals);
    T* totals = buffers.data();
    T* spare = totals + most_totals;
    pass_size count = detail::reduce_by_warps<Config>(call, input, size, op, totals);
    for (; count.most() > 1; std::swap(totals, spare)) {
      count = detail::reduce_by_warps<Config>(call, source<T, const T*>{totals, {}}, count, op, spare);
    }
    detail::store_total(call, init, totals, count, out, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
