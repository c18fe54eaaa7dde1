// Transpose by element size and shape.
//
// - A single row or column is a plain copy.
// - A few elements, or tiny or thin matrices of structs, are gathered by a thread each (gather.cuh).
// - Elements of three words are turned in registers, as under warp_shuffle.
// - A small matrix gets small padded tiles: they spread over more multiprocessors, and their code is quick to fetch.
// - A dense batch of small matrices moves a few whole ones at a time (batches.cuh).
// - Structs move as words, in tiles that are fitted to the shape (fitted_tiles.cuh).
// - A short side gets tiles that span it whole (narrow.cuh).
// - Elements of up to 4 bytes move as aligned words, and output rows are cut at sector boundaries (word_tiles.cuh).
// - In other cases that would leave tiles mostly empty, each thread moves one element.
// - Anything else takes the padded tile of shared_memory, only larger.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/transpose/batches.cuh>
#include <gpuprim/transpose/fitted_tiles.cuh>
#include <gpuprim/transpose/gather.cuh>
#include <gpuprim/transpose/naive.cuh>
#include <gpuprim/transpose/narrow.cuh>
#include <gpuprim/transpose/shared_memory.cuh>
#include <gpuprim/transpose/warp_shuffle.cuh>
#include <gpuprim/transpose/word_tiles.cuh>
#include <gpuprim/transpose/words.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int ElementBytes>
struct transpose_tuning {
  static constexpr int tiny_side = 16;
  static constexpr int most_tiny_tiles = 1024;
  static constexpr bool gathers = ElementBytes <= sector_bytes;
  static constexpr bool is_power_of_two = gather_tuning<ElementBytes>::is_power_of_two;
  static constexpr bool is_odd = gather_tuning<ElementBytes>::is_odd;

  static constexpr index_t most_small_elements = index_t{1} << (ElementBytes >= 4 ? 22 : 21);
  static constexpr int shortest_small_side = 16;
  static constexpr int shortest_shuffled_side = 10;
  static constexpr int most_naive_cols = 4; // of small matrices of structs
  // Of a batch; it would leave a large tile mostly empty.
  static constexpr int most_elements_in_small_matrix = 4096;
  static constexpr int most_bytes_in_small_matrix = ElementBytes >= 4 ? 64 * 1024 : 0; // unless it is narrow

  static constexpr int longest_narrow_side = !is_power_of_two ? 31 : ElementBytes > 8 ? 63 : 280;
  static constexpr int narrow_threads = detail::large_block(ElementBytes >= 4 ? 384 : 512);
  static constexpr int narrow_blocks = 3;
  static constexpr int narrow_word_bytes = 8;
  static constexpr int narrow_words_per_thread = ElementBytes > 8    ? elements_in(96, ElementBytes)
                                                 : ElementBytes >= 4 ? 12
                                                                     : 8;

  static constexpr int word_threads = detail::large_block(ElementBytes == 4 ? 1024 : 512);
  static constexpr int in_words = 32 * ElementBytes;
  static constexpr int out_words = ElementBytes == 4 ? 64 : 32;

  static constexpr int padded_side = is_odd ? 32 : 64; // each byte of an odd element takes a register
  static constexpr int padded_threads = detail::large_block(is_odd ? 128 : ElementBytes >= 8 ? 1024 : 512);
};

template <class Tuning, class In, class Out>
void transpose_wide(gpu_call& call, In in, Out out, matrix_shape shape) {
  using words = matrix_words<In, Out, 4>;
  if constexpr (words::is_plain && sizeof(value_t<In>) <= 4) {
    const bool ragged = words::template is_ragged<words::per_word>(in, shape.in.row, shape.in.batch) ||
                        words::template is_ragged<words::per_sector>(out, shape.out.col, shape.out.batch);
    if (ragged) {
      detail::transpose_word_tiles<word_tile<words, Tuning::word_threads, Tuning::in_words, Tuning::out_words, true>>(
          call, in, out, shape);
    } else {
      detail::transpose_word_tiles<word_tile<words, Tuning::word_threads, Tuning::in_words, Tuning::out_words, false>>(
          call, in, out, shape);
    }
  } else {
    detail::transpose_padded_tiles<padded_tile<value_t<In>, Tuning::padded_side, Tuning::padded_threads>>(call, in, out,
                                                                                                          shape);
  }
}

// For any matrices with both sides above 1 and contiguous rows, but at its best on large ones.
template <class Tuning, class In, class Out>
void transpose_by_shape(gpu_call& call, In in, Out out, matrix_shape shape) {
  if constexpr (sizeof(value_t<In>) <= sector_bytes) {
    using words = matrix_words<In, Out, Tuning::narrow_word_bytes>;
    using tile = narrow_tile<words, Tuning::narrow_threads, Tuning::narrow_words_per_thread, Tuning::narrow_blocks>;
    constexpr int longest_narrow_side = min_of(Tuning::longest_narrow_side, tile::most_planes);
    if (shape.cols <= min_of<index_t>(shape.rows, longest_narrow_side) && shape.in.row == shape.cols) {
      detail::split_planes<tile>(call, in, out, shape);
      return;
    }
    if (shape.rows <= min_of<index_t>(shape.cols, longest_narrow_side) && shape.out.col == shape.rows) {
      detail::interleave_planes<tile>(call, in, out, shape);
      return;
    }
  }
  if (min_of(shape.rows, shape.cols) < Tuning::tiny_side) {
    detail::run_transpose(naive_strategy<>{}, call, in, out, shape);
  } else {
    detail::transpose_wide<Tuning>(call, in, out, shape);
  }
}

// Whether they are structs in plain memory that no single access can move.
template <class In, class Out>
inline constexpr bool are_word_structs_v =
    copies_bytes_v<Out, In> && sizeof(value_t<In>) >= widest_access && sizeof(value_t<In>) % 4 == 0 &&
    (sizeof(value_t<In>) > widest_access || alignof(value_t<In>) < widest_access);

template <class Config, class In, class Out>
void run_transpose(tuned_strategy<Config> /*strategy*/, gpu_call& call, In in, Out out, matrix_shape shape) {
  using tuning = transpose_tuning<size_of<value_t<In>>>;
  constexpr int tiny = tuning::tiny_side;
  const index_t short_side = min_of(shape.rows, shape.cols);
  const auto last_of = [&](const matrix_strides& strides) {
    return strides.at(shape.batches - 1, shape.rows - 1, shape.cols - 1);
  };
  const bool is_copy = shape.batches == 1 && short_side == 1 && last_of(shape.in) == shape.size() - 1 &&
                       last_of(shape.out) == shape.size() - 1;
  const bool has_plain_rows = shape.in.col == 1 && shape.out.row == 1 && shape.in.row >= shape.cols;
  const bool suits_large_tiles =
      has_plain_rows && short_side > 1 && shape.rows * shape.cols > tuning::most_elements_in_small_matrix;
  const bool is_tiny = shape.tile_count(tiny, tiny) <= tuning::most_tiny_tiles;
  const bool leaves_tiles_empty =
      sizeof(value_t<In>) == 4 && 3 * shape.size() < 2 * shape.tile_count(warp_size, warp_size) * warp_size * warp_size;
  const bool takes_whole_matrices = short_side > 1 && shape.batches > 1 &&
                                    (short_side < tiny || sizeof(value_t<In>) < 4 || leaves_tiles_empty) &&
                                    detail::suits_whole_matrices(call, shape, size_of<value_t<In>>);

  if constexpr (tuning::gathers) {
    if (!is_copy && detail::suits_gathering<size_of<value_t<In>>>(call, shape)) {
      detail::transpose_by_gathering(call, in, out, shape);
      return;
    }
  }
  if constexpr (sizeof(value_t<In>) == 12 || sizeof(value_t<In>) == 24) {
    const bool fills_warps = sizeof(value_t<In>) == 12 ? short_side >= tuning::shortest_shuffled_side
                                                       : takes_whole_matrices && shape.rows >= 8 && shape.cols >= 4;
    if (has_plain_rows && fills_warps) {
      detail::run_transpose(warp_shuffle_strategy<>{}, call, in, out, shape);
      return;
    }
  }
  if constexpr (are_word_structs_v<In, Out> && sizeof(value_t<In>) < sector_bytes) {
    // Turning such structs in shared memory takes more instructions than the card has time for.
    if (takes_whole_matrices && shape.cols <= tuning::most_naive_cols && shape.cols % 2 == 0 &&
        shape.rows > shape.cols) {
      detail::run_transpose(naive_strategy<>{}, call, in, out, shape);
      return;
    }
  }
  if constexpr (are_word_structs_v<In, Out>) {
    if (!is_copy && has_plain_rows && detail::suits_fitted_tiles(shape, size_of<value_t<In>>, takes_whole_matrices) &&
        detail::is_aligned(in, 4) && detail::is_aligned(out, 4)) {
      detail::transpose_fitted_tiles(call, in, out, shape);
      return;
    }
  }
  if (is_copy) {
    detail::run_transform(tuned_strategy<>{}, call, shape.size(), out, identity{}, in);
  } else if (is_tiny) {
    detail::transpose_padded_tiles<padded_tile<value_t<In>, tiny, tiny * tiny>>(call, in, out, shape);
  } else if (takes_whole_matrices) {
    detail::transpose_whole_matrices(call, in, out, shape);
  } else if (!suits_large_tiles && (short_side < tiny || shape.out.col < shape.out.row)) {
    detail::run_transpose(naive_strategy<>{}, call, in, out, shape);
  } else if (!suits_large_tiles ||
             (short_side >= tuning::shortest_small_side &&
              (shape.size() <= tuning::most_small_elements ||
               shape.rows * shape.cols * size_of<value_t<In>> < tuning::most_bytes_in_small_matrix))) {
    detail::run_transpose(shared_memory_strategy<>{}, call, in, out, shape);
  } else {
    detail::transpose_by_shape<tuning>(call, in, out, shape);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
