// The padded tile for structs. Its sides are chosen for each call, and its elements move as the widest words that their
// size and addresses allow. Neighbouring threads take neighbouring words, even within one element.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>

#include <cmath>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct fitted_tile {
  static constexpr int threads = 256;
  static constexpr int usual_bytes = 24 * 1024;
  static constexpr int least_bytes = 4 * 1024;
  static constexpr int least_bytes_in_batch = 10 * 1024; // of a matrix; a block can take several smaller ones whole
  static constexpr int longest_thin_side = 4;
  static constexpr int least_thin_bytes = 128 * 1024; // in all; for fewer, a padded tile is quicker to start
  static constexpr int tiles_per_multiprocessor = 2;  // at least, if the matrix is large enough

  int rows;
  int cols;
  int words_each;
};

// Spreads the block over lines of `length` words. Calls walk(a place in the line, first line, step between lines).
template <class Walk>
__device__ void for_each_place(int length, Walk walk) {
  const int step = max_of(fitted_tile::threads / length, 1);
  if (const int first_line = thread_index() / length; first_line < step) {
    for (int place = thread_index() - first_line * length; place < length; place += fitted_tile::threads) {
      walk(place, first_line, step);
    }
  }
}

template <class Word>
__global__ void __launch_bounds__(fitted_tile::threads)
    fitted_tile_kernel(const Word* in, Word* out, matrix_shape shape, fitted_tile sides) {
  const matrix_tile tile = shape.tile(blockIdx.x, sides.rows, sides.cols);
  const int words = sides.words_each;
  const int pitch = (sides.cols | 1) * words;
  Word* const staged = shared_array<Word>();

  detail::for_each_place(tile.cols * words, [&](int place, int first_row, int step) {
    const Word* const from = in + tile.in_start * words + place;
#pragma unroll 4
    for (int row = first_row; row < tile.rows; row += step) {
      detail::start_word_load(staged + row * pitch + place, from + row * (shape.in.row * words));
    }
  });
  pending_load{}.finish();
  detail::for_each_place(tile.rows * words, [&](int place, int first_col, int step) {
    const Word* const from = staged + place / words * pitch + place % words;
    Word* const to = out + tile.out_start * words + place;
#pragma unroll 4
    for (int col = first_col; col < tile.cols; col += step) {
      to[col * (shape.out.col * words)] = from[col * words];
    }
  });
}

// The longest side up to `most` that cuts `length` about evenly. It is a multiple of `unit` where it can be.
inline int even_side(index_t length, int most, int unit) {
  const int step = most >= 2 * unit ? unit : 1;
  return static_cast<int>(length <= most ? length
                                         : round_up(divide_up(length, divide_up(length, most / step * step)), step));
}

inline bool suits_fitted_tiles(const matrix_shape& shape, int element_bytes, bool could_move_whole) {
  const int least_bytes = could_move_whole ? fitted_tile::least_bytes_in_batch : fitted_tile::least_bytes;
  return shape.rows * shape.cols * element_bytes >= least_bytes &&
         (min_of(shape.rows, shape.cols) > fitted_tile::longest_thin_side ||
          shape.size() * element_bytes > fitted_tile::least_thin_bytes);
}

// For matrices with contiguous rows, whose elements and addresses are multiples of 4 bytes.
template <class T>
void transpose_fitted_tiles(gpu_call& call, const T* in, T* out, const matrix_shape& shape) {
  const index_t spread_bytes =
      shape.size() * size_of<T> / call.multiprocessors() / fitted_tile::tiles_per_multiprocessor;
  const int area = elements_in(static_cast<int>(min_of<index_t>(max_of<index_t>(spread_bytes, fitted_tile::least_bytes),
                                                                fitted_tile::usual_bytes)),
                               size_of<T>);
  // So that tiles meet between sectors.
  constexpr int unit = sector_bytes / power_of_two_factor(size_of<T>, sector_bytes);
  const auto square_side = static_cast<int>(std::sqrt(area));
  const int rows =
      detail::even_side(shape.rows, area / static_cast<int>(min_of<index_t>(shape.cols, square_side)), unit);
  const int cols = detail::even_side(shape.cols, area / rows, unit);

  const auto launch_with = [&](auto word) {
    using word_type = decltype(word);
    const grid launched{shape.tile_count(rows, cols), fitted_tile::threads, sizeof(T) * rows * (cols | 1)};
    detail::launch(call, fitted_tile_kernel<word_type>, launched, reinterpret_cast<const word_type*>(in),
                   reinterpret_cast<word_type*>(out), shape, fitted_tile{rows, cols, size_of<T> / size_of<word_type>});
  };
  constexpr int widest = power_of_two_factor(size_of<T>, widest_access);
  if (detail::is_aligned(in, widest) && detail::is_aligned(out, widest)) {
    launch_with(memory_word<widest>{});
  } else {
    launch_with(memory_word<4>{});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
