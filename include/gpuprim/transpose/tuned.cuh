// Transpose by element size and shape.
//
// - A single row or column is a plain copy.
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
  static constexpr int longest_narrow_side = ElementBytes >= 8 ? 63 : 127;
  static constexpr int narrow_threads = 512;
  static constexpr int narrow_word_bytes = 8;
  static constexpr int narrow_bytes_per_thread = 32;

  static constexpr int word_threads = ElementBytes == 4 ? 1024 : 512;
  static constexpr int in_words = 32 * ElementBytes;
  static constexpr int out_words = ElementBytes == 4 ? 64 : 32;

  static constexpr int padded_side = 64;
  static constexpr int padded_threads = ElementBytes >= 8 ? 1024 : 512;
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

template <class In, class Out>
void run_transpose(tuned_strategy strategy, gpu_call& call, In in, Out out, matrix_shape shape) {
  using tuning = transpose_tuning<size_of<value_t<In>>>;
  using words = matrix_words<In, Out, tuning::narrow_word_bytes>;
  const index_t short_side = min_of(shape.rows, shape.cols);
  if (short_side == 1) {
    run_transform(strategy, call, shape.size(), out, identity{}, in);
    return;
  }
  if constexpr (sizeof(value_t<In>) <= sector_bytes) {
    using tile = narrow_tile<words, tuning::narrow_threads,
                             elements_in(tuning::narrow_bytes_per_thread, max_of(size_of<typename words::word>, 4))>;
    if (short_side <= min_of(tuning::longest_narrow_side, tile::most_planes)) {
      transpose_narrow<tile>(call, in, out, shape.rows, shape.cols);
      return;
    }
  }
  transpose_wide<tuning>(call, in, out, shape);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
