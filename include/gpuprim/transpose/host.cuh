// Transpose on the host, in tiles small enough for both sides to stay in cache.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>

namespace gpuprim::detail {

template <class In, class Out>
void run_transpose(host_strategy /*strategy*/, host_call& /*call*/, In in, Out out, matrix_shape shape) {
  constexpr int side = 16;
  const index_t tiles = shape.tile_count(side, side);
  for (index_t index = 0; index < tiles; ++index) {
    const matrix_tile tile = shape.tile(index, side, side);
    for (int col = 0; col < tile.cols; ++col) {
      for (int row = 0; row < tile.rows; ++row) {
        detail::store(out, tile.out_start + shape.out.at(0, row, col),
                      detail::load(in, tile.in_start + shape.in.at(0, row, col)));
      }
    }
  }
}

} // namespace gpuprim::detail
