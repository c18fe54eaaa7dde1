// The shape of a batch of input matrices, where their elements go, and their division into tiles.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/runtime/strided_view.cuh>

#include <utility>

namespace gpuprim::detail {

// The part of a tile that lies inside the matrix.
struct matrix_tile {
  index_t in_start;  // index of its first element in the input,
  index_t out_start; // and in the output
  int rows;
  int cols;
};

// How far apart elements lie, along each axis of the input.
struct matrix_strides {
  index_t batch;
  index_t row;
  index_t col;

  [[nodiscard]] __host__ __device__ index_t at(index_t in_batch, index_t in_row, index_t in_col) const {
    return in_batch * batch + in_row * row + in_col * col;
  }
};

// A number split into its matrix and its place within that matrix.
template <class Index>
struct batched_index {
  Index batch;
  Index within;
};

struct matrix_shape {
  index_t rows;
  index_t cols;
  index_t batches = 1;
  matrix_strides in{rows * cols, cols, 1};
  matrix_strides out{rows * cols, 1, rows};

  [[nodiscard]] __host__ __device__ index_t size() const { return batches * rows * cols; }

  [[nodiscard]] bool is_dense() const {
    const bool matrices_touch = batches == 1 || (in.batch == rows * cols && out.batch == rows * cols);
    return matrices_touch && in.row == cols && in.col == 1 && out.row == 1 && out.col == rows;
  }

  [[nodiscard]] __host__ __device__ index_t tile_count(int tile_rows, int tile_cols) const {
    return batches * divide_up(rows, tile_rows) * divide_up(cols, tile_cols);
  }

  template <class Index>
  [[nodiscard]] __host__ __device__ batched_index<Index> split(Index index, Index each) const {
    if (batches == 1) {
      return {0, index};
    }
    return {index / each, index % each};
  }

  // Tiles are numbered along the output's rows, so that blocks that run together write neighbouring memory.
  template <class Index>
  [[nodiscard]] __host__ __device__ matrix_tile tile(Index index, int tile_rows, int tile_cols) const {
    const auto tiles_down = static_cast<Index>(divide_up(rows, tile_rows));
    const auto place = split(index, tiles_down * static_cast<Index>(divide_up(cols, tile_cols)));
    const index_t row = static_cast<index_t>(place.within % tiles_down) * tile_rows;
    const index_t col = static_cast<index_t>(place.within / tiles_down) * tile_cols;
    return {in.at(place.batch, row, col), out.at(place.batch, row, col),
            static_cast<int>(min_of<index_t>(rows - row, tile_rows)),
            static_cast<int>(min_of<index_t>(cols - col, tile_cols))};
  }
};

// Each axis of `out` is given beside the axis of `in` that it comes from. Whatever the user called them, the columns
// become the axis along which the input is best read, and the rows the one along which the output is best written.
inline matrix_shape shape_of(axis_list<3> in, axis_list<3> out) {
  detail::sort_axes(in, out);
  if (detail::merge_axes(in, out) == 3 && out[0].stride < out[1].stride) {
    std::swap(in[0], in[1]);
    std::swap(out[0], out[1]);
  }
  return {in[1].extent,
          in[2].extent,
          in[0].extent,
          {in[0].stride, in[1].stride, in[2].stride},
          {out[0].stride, out[1].stride, out[2].stride}};
}

// The longest side, a power of two up to `preferred`, of a square tile that fits in `bytes`.
constexpr int side_that_fits(int preferred, int bytes, int element_bytes) {
  int side = preferred;
  while (side > 2 && side * side * element_bytes > bytes) {
    side /= 2;
  }
  return side;
}

} // namespace gpuprim::detail
