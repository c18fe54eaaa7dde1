// The shape of the input matrix, and its division into tiles.
#pragma once

#include <gpuprim/support/config.cuh>

namespace gpuprim::detail {

// The part of a tile that lies inside the matrix.
struct matrix_tile {
  index_t in_start;  // index of its first element in the input,
  index_t out_start; // and in the output
  int rows;
  int cols;
};

struct matrix_shape {
  index_t rows;
  index_t cols;

  [[nodiscard]] __host__ __device__ index_t size() const { return rows * cols; }

  [[nodiscard]] __host__ __device__ index_t tile_count(int tile_rows, int tile_cols) const {
    return divide_up(rows, tile_rows) * divide_up(cols, tile_cols);
  }

  // Tiles are numbered along the output's rows, so that blocks that run together write neighbouring memory.
  template <class Index>
  [[nodiscard]] __host__ __device__ matrix_tile tile(Index index, int tile_rows, int tile_cols) const {
    const auto tiles_down = static_cast<Index>(divide_up(rows, tile_rows));
    const index_t row = static_cast<index_t>(index % tiles_down) * tile_rows;
    const index_t col = static_cast<index_t>(index / tiles_down) * tile_cols;
    return {row * cols + col, col * rows + row, static_cast<int>(min_of<index_t>(rows - row, tile_rows)),
            static_cast<int>(min_of<index_t>(cols - col, tile_cols))};
  }
};

// The longest side, a power of two up to `preferred`, of a square tile that fits in `bytes`.
constexpr int side_that_fits(int preferred, int bytes, int element_bytes) {
  int side = preferred;
  while (side > 2 && side * side * element_bytes > bytes) {
    side /= 2;
  }
  return side;
}

} // namespace gpuprim::detail
