// Transpose by turning a tile in registers.
//
// Each lane loads one column of a square tile. In log2(side) rounds, lanes swap the off-diagonal quarters of ever
// larger squares, after which each holds one row, and stores it as a column of the output.
//
// Cost: 2.5 shuffles per word, and many registers, but no shared memory or barrier. It comes close to the padded tile.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Before, items[i] of lane j is element (i, j). After, it is element (j, i).
template <int Side, class T>
__device__ void turn_tile(raw_array<T, Side>& items) {
#pragma unroll
  for (int half = 1; half < Side; half *= 2) {
    const bool in_right_half = (lane_index() & half) != 0;
#pragma unroll
    for (int upper = 0; upper < Side; ++upper) {
      if ((upper & half) == 0) {
        const T received =
            detail::shuffle(in_right_half ? T(items[upper]) : T(items[upper + half]), lane_index() ^ half);
        items[upper] = in_right_half ? received : T(items[upper]);
        items[upper + half] = in_right_half ? T(items[upper + half]) : received;
      }
    }
  }
}

// With large elements the side is below 32, and a warp turns several tiles at once.
template <int Threads, int Side, class In, class Out>
__global__ void __launch_bounds__(Threads) warp_shuffle_transpose_kernel(In in, Out out, matrix_shape shape) {
  const index_t index = grid_rank() / Side;
  const matrix_tile tile = index < shape.tile_count(Side, Side) ? shape.tile(index, Side, Side) : matrix_tile{};
  const int along = thread_index() % Side;

  raw_array<value_t<In>, Side> items;
#pragma unroll
  for (int row = 0; row < Side; ++row) {
    const bool inside = row < tile.rows && along < tile.cols;
    items[row] = inside ? detail::load(in, tile.in_start + shape.in.at(0, row, along)) : blank<value_t<In>>();
  }
  detail::turn_tile(items);
#pragma unroll
  for (int col = 0; col < Side; ++col) {
    if (col < tile.cols && along < tile.rows) {
      detail::store(out, tile.out_start + shape.out.at(0, along, col), items[col]);
    }
  }
}

template <class Config, class In, class Out>
void run_transpose(warp_shuffle_strategy<Config> /*strategy*/, gpu_call& call, In in, Out out, matrix_shape shape) {
  constexpr int threads = Config::threads_or(128);
  constexpr int tile_bytes = 4096;
  constexpr int side = detail::side_that_fits(warp_size, tile_bytes, size_of<value_t<In>>);
  const grid launched{divide_up(shape.tile_count(side, side), threads / side), threads};
  detail::launch(call, warp_shuffle_transpose_kernel<threads, side, In, Out>, launched, in, out, shape);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
