// Transpose in place under `tuned`. A block takes a tile of a square matrix and its mirror image, and swaps them
// through shared memory. Other shapes go by panels.
//
// Cost: one read and one write, and no scratch.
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
#include <gpuprim/transpose/panels.cuh>
#include <gpuprim/transpose/word_tiles.cuh>
#include <gpuprim/transpose/words.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Words>
struct square_tuning {
  static constexpr int threads = detail::large_block(256);
  static constexpr int tile_bytes = 16 * 1024;
  static constexpr int side =
      detail::side_that_fits(Words::per_word > 1 ? 128 : 64, tile_bytes, size_of<typename Words::element>);
  static constexpr int side_words = side / Words::per_word;
  using tile = word_tile<Words, min_of(threads, side* side_words), side_words, side_words, false>;
};

template <class Tile, class Data>
__global__ void __launch_bounds__(Tile::threads) swap_tiles_kernel(Data data, index_t side, unsigned tiles) {
  using words = typename Tile::words;
  using word = typename words::word;
  constexpr int steps = Tile::rows / Tile::rows_per_step;
  // Each tile on the diagonal is followed by those up to half a row to its right, wrapping around. That names every
  // pair of tiles once, and blocks that share cache lines run together.
  const unsigned down = blockIdx.x / (tiles / 2 + 1);
  const unsigned distance = blockIdx.x % (tiles / 2 + 1);
  if (2 * distance == tiles && down >= distance) { // exactly half way, the pair would come twice
    return;
  }
  const index_t corner[2] = {index_t{down} * Tile::rows, index_t{(down + distance) % tiles} * Tile::rows};
  const int place = thread_index() % Tile::in_words;
  const int col = place * Tile::per_word;

  // Calls visit(which of the two tiles, step, row, index in the matrix) for this thread's words.
  const auto for_each_step = [&](auto visit) {
#pragma unroll
    for (int which = 0; which < 2; ++which) {
      const index_t top = corner[which];
      const index_t left = corner[1 - which];
      const bool has_words = left + col < side && (which == 0 || distance > 0);
      const int rows = has_words ? static_cast<int>(min_of<index_t>(side - top, Tile::rows)) : 0;
#pragma unroll
      for (int step = 0; step < steps; ++step) {
        if (const int row = thread_index() / Tile::in_words + step * Tile::rows_per_step; row < rows) {
          visit(which, which * steps + step, row, (top + row) * side + left + col);
        }
      }
    }
  };
  const auto staged_row = [&](int which, int row) {
    return shared_array<word>() + which * Tile::row_start(Tile::rows) + Tile::row_start(row);
  };

  packed<word, 2 * steps> mine; // all loads are in flight before the first is needed
  for_each_step(
      [&](int /*which*/, int step, int /*row*/, index_t index) { mine.set(step, words::load_whole(data, index)); });
  for_each_step(
      [&](int which, int step, int row, index_t /*index*/) { staged_row(which, row)[place] = mine.get(step); });
  __syncthreads();
  for_each_step([&](int which, int /*step*/, int row, index_t index) {
    words::store_whole(data, index, [&](int k) {
      return reinterpret_cast<const typename words::element*>(staged_row(distance > 0 ? 1 - which : 0, col + k))[row];
    });
  });
}

template <class Tile, class Data>
void swap_tiles(gpu_call& call, Data data, index_t side) {
  const index_t tiles = divide_up(side, Tile::rows);
  detail::launch(call, swap_tiles_kernel<Tile, Data>, {tiles * (tiles / 2 + 1), Tile::threads, 2 * Tile::shared_bytes},
                 data, side, static_cast<unsigned>(tiles));
}

template <class Config, class Data>
void run_transpose_in_place(tuned_strategy<Config> strategy, gpu_call& call, Data data, matrix_shape shape) {
  using words = matrix_words<input_t<Data>, Data, 4>;
  using elements = std::conditional_t<words::per_word == 1, words, matrix_words<input_t<Data>, Data, 1>>;
  if (shape.rows != shape.cols) {
    detail::transpose_by_panels(strategy, call, data, shape,
                                detail::panel_count(shape.size() * size_of<value_t<Data>>));
  } else if (words::template is_ragged<words::per_word>(data, shape.cols, 0)) {
    detail::swap_tiles<typename square_tuning<elements>::tile>(call, data, shape.rows);
  } else {
    detail::swap_tiles<typename square_tuning<words>::tile>(call, data, shape.rows);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
