// The padded tile for small elements and for ragged rows: global memory moves in aligned words, and only shared memory
// is read element by element.
//
// Rows are ragged when they do not start on sector boundaries. Two blocks that each write part of a sector cost far
// more than one that writes it whole, so each output row is then cut at its own sector boundaries. A block loads a few
// more input rows, the halo, to have what the earliest cut needs.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Each input row gives the tile InWords words, and each output row gets OutWords.
template <class Words, int Threads, int InWords, int OutWords, bool Ragged>
struct word_tile {
  using words = Words;
  static constexpr int threads = Threads;
  static constexpr bool ragged = Ragged;
  static constexpr int per_word = Words::per_word;
  static constexpr int in_words = InWords;
  static constexpr int out_words = OutWords;
  static constexpr int rows = OutWords * per_word;
  static constexpr int cols = InWords * per_word;
  static constexpr int halo = Ragged ? Words::per_sector : 0;
  static constexpr int row_words = InWords + (Ragged && per_word > 1 ? 1 : 0); // a ragged row straddles one more
  static constexpr int rows_per_step = Threads / InWords;
  static constexpr int cols_per_step = Threads / OutWords;

  // Neighbouring lanes read rows that are per_word apart. This puts an odd number of words between those.
  __host__ __device__ static constexpr int row_start(unsigned row) {
    return static_cast<int>(row * row_words + (per_word * row_words % 2 == 0 ? row / per_word : 0));
  }

  static constexpr std::size_t shared_bytes = row_start(rows + halo) * sizeof(typename Words::word);
};

template <class Tile, class In, class Out>
__global__ void __launch_bounds__(Tile::threads, detail::blocks_that_fill(Tile::threads))
    word_tile_kernel(In all_in, Out all_out, matrix_shape shape, unsigned tiles_down, unsigned inner_count,
                     bool batches_are_inner) {
  using words = typename Tile::words;
  using word = typename words::word;
  constexpr int per_word = Tile::per_word;
  word* const staged = shared_array<word>();
  const auto block = shape.split(blockIdx.x, inner_count);
  const auto tile = batches_are_inner ? batched_index<unsigned>{block.within, block.batch} : block;
  const In in = all_in + tile.batch * shape.in.batch;
  const Out out = all_out + tile.batch * shape.out.batch;
  const index_t in_pitch = shape.in.row;
  const index_t out_pitch = shape.out.col;
  const index_t top = index_t{tile.within % tiles_down} * Tile::rows - Tile::halo;
  const index_t left = index_t{tile.within / tiles_down} * Tile::cols;
  const int rows_left = static_cast<int>(min_of<index_t>(shape.rows - top, Tile::halo + Tile::rows + 1));
  const int cols_left = static_cast<int>(min_of<index_t>(shape.cols - left, Tile::cols));
  const int first_row = top < 0 ? Tile::halo : 0;

  const index_t corner = top * in_pitch + left;
  const int corner_shift = words::template offset_of<per_word>(in, corner);
  const auto shift_of = [&](int row) {
    return Tile::ragged ? static_cast<int>((corner_shift + row * static_cast<unsigned>(in_pitch)) % per_word) : 0;
  };

  detail::with_constant(top > 0 && rows_left > Tile::halo + Tile::rows && cols_left == Tile::cols, [&](auto interior) {
    constexpr int load_steps = divide_up(Tile::halo + Tile::rows, Tile::rows_per_step);
    const auto for_each_load = [&](auto visit) {
      const auto first = static_cast<int>(threadIdx.x / Tile::in_words % Tile::rows_per_step);
#pragma unroll
      for (int step = 0; step < load_steps; ++step) {
        if (const int row = first + step * Tile::rows_per_step; row < Tile::halo + Tile::rows) {
          // Rows that are a multiple of per_word apart have the same shift.
          visit(step, row, static_cast<int>(threadIdx.x % Tile::in_words), shift_of(first));
        }
      }
      if (Tile::row_words > Tile::in_words && thread_index() < Tile::halo + Tile::rows) {
        visit(load_steps, thread_index(), int{Tile::in_words}, shift_of(thread_index()));
      }
    };
    packed<word, load_steps + 1> mine; // all loads are in flight before the first is needed
    for_each_load([&](int step, int row, int place, int shift) {
      const int col = place * per_word - shift;
      if (interior) {
        mine.set(step, words::load_whole(in, corner + col + row * in_pitch));
      } else if (row >= first_row && row < rows_left && col < cols_left) {
        mine.set(step,
                 words::load_guarded(in, corner + col + row * in_pitch, (shape.rows - 1) * in_pitch + shape.cols));
      }
    });
    for_each_load(
        [&](int step, int row, int place, int /*shift*/) { staged[Tile::row_start(row) + place] = mine.get(step); });
    __syncthreads();

    // Likewise a thread takes columns that are a sector apart where it can, since those have the same cut.
    constexpr int groups = elements_in(words::per_sector, Tile::cols_per_step);
#pragma unroll 1
    for (int group = 0; group < (Tile::ragged ? groups : 1); ++group) {
      constexpr int stride = Tile::cols_per_step * (Tile::ragged ? groups : 1);
      const int first_col = static_cast<int>(threadIdx.x / Tile::out_words) + group * Tile::cols_per_step;
      const index_t out_top = (left + first_col) * out_pitch + top;
      const int cut = Tile::ragged ? Tile::halo - words::template offset_of<words::per_sector>(out, out_top) : 0;
      const int row = cut + static_cast<int>(threadIdx.x % Tile::out_words) * per_word;
#pragma unroll
      for (int further = 0; further < Tile::cols; further += stride) {
        const auto element = [&](int k) {
          const auto* const line = reinterpret_cast<const typename words::element*>(staged + Tile::row_start(row + k));
          return line[shift_of(row + k) + first_col + further];
        };
        if (interior) {
          words::store_whole(out, out_top + row + further * out_pitch, element);
        } else if (first_col + further < cols_left) {
          words::store_part(out, out_top + row + further * out_pitch, first_row - row, rows_left - row, element);
        }
      }
    }
  });
}

template <class Tile, class In, class Out>
void transpose_word_tiles(gpu_call& call, In in, Out out, const matrix_shape& shape) {
  const index_t tiles_down = divide_up(shape.rows + max_of(Tile::halo - 1, 0), Tile::rows);
  const index_t tiles_each = tiles_down * divide_up(shape.cols, Tile::cols);
  // If the matrices interleave in both arrays, each has its rows on many pages. Blocks that run together then take the
  // same tile of each matrix. That does not pay for narrow elements, or if neighbouring tiles share sectors.
  const bool batches_are_inner = Tile::per_word == 1 && !Tile::ragged && shape.batches > 1 &&
                                 shape.in.batch < shape.in.row && shape.out.batch < shape.out.col;
  detail::launch(call, word_tile_kernel<Tile, In, Out>, {shape.batches * tiles_each, Tile::threads, Tile::shared_bytes},
                 in, out, shape, static_cast<unsigned>(tiles_down),
                 static_cast<unsigned>(batches_are_inner ? shape.batches : tiles_each), batches_are_inner);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
