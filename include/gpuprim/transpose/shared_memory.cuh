// Transpose through a padded tile in shared memory.
//
// A block reads the tile by rows and writes it by columns, so both sides of global memory are coalesced. The padding
// puts the elements of a column in different banks.
//
// Cost: one barrier. It is near copy speed for elements of 4 bytes and more, unless a side is very short.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class T, int PreferredSide, int PreferredThreads>
struct padded_tile {
  static constexpr int side = detail::side_that_fits(PreferredSide, 32 * 1024, size_of<T>);
  static constexpr int threads = min_of(PreferredThreads, side* side);
  static constexpr int lines_per_step = threads / side;
  static constexpr int steps = side / lines_per_step;
  static constexpr int pitch = side + elements_in(4, size_of<T>);

  using storage = raw_array<T, side * pitch>;
};

template <class Tile, class In, class Out>
__global__ void __launch_bounds__(Tile::threads) padded_transpose_kernel(In in, Out out, matrix_shape shape) {
  auto& staged = shared_storage<typename Tile::storage>();
  const matrix_tile tile = shape.tile(blockIdx.x, Tile::side, Tile::side);
  const int along = thread_index() % Tile::side;
  const int first_line = thread_index() / Tile::side;

  // All loads are in flight before the first is needed.
  packed<value_t<In>, Tile::steps> mine;
#pragma unroll
  for (int step = 0; step < Tile::steps; ++step) {
    if (const int row = first_line + step * Tile::lines_per_step; row < tile.rows && along < tile.cols) {
      mine.set(step, detail::load(in, tile.in_start + shape.in.at(0, row, along)));
    }
  }
#pragma unroll
  for (int step = 0; step < Tile::steps; ++step) {
    staged[(first_line + step * Tile::lines_per_step) * Tile::pitch + along] = mine.get(step);
  }
  __syncthreads();
#pragma unroll
  for (int step = 0; step < Tile::steps; ++step) {
    if (const int col = first_line + step * Tile::lines_per_step; col < tile.cols && along < tile.rows) {
      detail::store(out, tile.out_start + shape.out.at(0, along, col), staged[along * Tile::pitch + col]);
    }
  }
}

template <class Tile, class In, class Out>
void transpose_padded_tiles(gpu_call& call, In in, Out out, matrix_shape shape) {
  const grid launched{shape.tile_count(Tile::side, Tile::side), Tile::threads, sizeof(typename Tile::storage)};
  detail::launch(call, padded_transpose_kernel<Tile, In, Out>, launched, in, out, shape);
}

template <class Config, class In, class Out>
void run_transpose(shared_memory_strategy<Config> /*strategy*/, gpu_call& call, In in, Out out, matrix_shape shape) {
  constexpr int side = 32;
  constexpr int threads = Config::threads_or(128);
  detail::transpose_padded_tiles<padded_tile<value_t<In>, side, threads>>(call, in, out, shape);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
