// Transpose by element size and shape.
//
// - A single row or column is a plain copy.
// - A small matrix gets small padded tiles: they spread over more multiprocessors, and their code is quick to fetch.
// - A short side gets tiles that span it whole (narrow.cuh).
// - Elements of up to 4 bytes move as aligned words, and output rows are cut at sector boundaries (word_tiles.cuh).
// - Anything else takes the padded tile of shared_memory, only larger.
#pragma once

#include <gpuprim/support/accumulator.cuh>
#include <gpuprim/transform/tuned.cuh>
#include <gpuprim/transpose/narrow.cuh>
#include <gpuprim/transpose/shared_memory.cuh>
#include <gpuprim/transpose/word_tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int ElementBytes>
struct transpose_tuning {
  static constexpr int tiny_side = 16;
  static constexpr int most_tiny_tiles = 1024;
  static constexpr index_t most_small_elements = index_t{1} << (ElementBytes >= 4 ? 22 : 21);
  static constexpr int shortest_small_side = 64;

  static constexpr int longest_narrow_side = ElementBytes > 8 ? 63 : 280;
  static constexpr int narrow_threads = large_block(ElementBytes >= 4 ? 384 : 512);
  static constexpr int narrow_blocks = 3;
  static constexpr int narrow_word_bytes = 8;
  static constexpr int narrow_words_per_thread = ElementBytes > 8    ? elements_in(96, ElementBytes)
                                                 : ElementBytes >= 4 ? 12
                                                                     : 8;

  static constexpr int word_threads = large_block(ElementBytes == 4 ? 1024 : 512);
  static constexpr int in_words = 32 * ElementBytes;
  static constexpr int out_words = ElementBytes == 4 ? 64 : 32;

  static constexpr int padded_side = 64;
  static constexpr int padded_threads = large_block(ElementBytes >= 8 ? 1024 : 512);
};

template <class Tuning, class In, class Out>
void transpose_wide(gpu_call& call, In in, Out out, matrix_shape shape) {
  using words = matrix_words<In, Out, 4>;
  if constexpr (words::is_plain && sizeof(value_t<In>) <= 4) {
    const bool ragged = words::template offset_of<words::per_word>(in, 0) != 0 || shape.cols % words::per_word != 0 ||
                        words::template offset_of<words::per_sector>(out, 0) != 0 ||
                        shape.rows % words::per_sector != 0;
    if (ragged) {
      transpose_word_tiles<word_tile<words, Tuning::word_threads, Tuning::in_words, Tuning::out_words, true>>(
          call, in, out, shape.rows, shape.cols);
    } else {
      transpose_word_tiles<word_tile<words, Tuning::word_threads, Tuning::in_words, Tuning::out_words, false>>(
          call, in, out, shape.rows, shape.cols);
    }
  } else {
    transpose_padded_tiles<padded_tile<value_t<In>, Tuning::padded_side, Tuning::padded_threads>>(call, in, out, shape);
  }
}

// For any matrix with both sides above 1, but at its best on large ones.
template <class Tuning, class In, class Out>
void transpose_by_shape(gpu_call& call, In in, Out out, matrix_shape shape) {
  if constexpr (sizeof(value_t<In>) <= sector_bytes) {
    using words = matrix_words<In, Out, Tuning::narrow_word_bytes>;
    using tile = narrow_tile<words, Tuning::narrow_threads, Tuning::narrow_words_per_thread, Tuning::narrow_blocks>;
    if (min_of(shape.rows, shape.cols) <= min_of(Tuning::longest_narrow_side, tile::most_planes)) {
      transpose_narrow<tile>(call, in, out, shape.rows, shape.cols);
      return;
    }
  }
  transpose_wide<Tuning>(call, in, out, shape);
}

template <class In, class Out>
void run_transpose(tuned_strategy strategy, gpu_call& call, In in, Out out, matrix_shape shape) {
  using tuning = transpose_tuning<size_of<value_t<In>>>;
  constexpr int tiny = tuning::tiny_side;
  const index_t short_side = min_of(shape.rows, shape.cols);
  if (short_side == 1) {
    run_transform(strategy, call, shape.size(), out, identity{}, in);
  } else if (shape.tile_count(tiny, tiny) <= tuning::most_tiny_tiles) {
    transpose_padded_tiles<padded_tile<value_t<In>, tiny, tiny * tiny>>(call, in, out, shape);
  } else if (shape.size() <= tuning::most_small_elements && short_side >= tuning::shortest_small_side) {
    run_transpose(shared_memory_strategy{}, call, in, out, shape);
  } else {
    transpose_by_shape<tuning>(call, in, out, shape);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
