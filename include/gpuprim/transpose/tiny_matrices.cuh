// How a block turns tiny matrices of narrow elements in shared memory (batches.cuh). A group of matrices is about one
// word for each thread. A thread makes the same word of every group, so it works out only once where its parts lie.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/transpose/words.cuh>

namespace gpuprim::detail {

inline constexpr int most_tiny_matrix_bytes = 256; // a group has room for four, and lanes seldom meet in a bank

template <class Element>
class tiny_matrices {
  using part = part_of_t<Element>;
  using word = memory_word<4>;
  static constexpr int parts = size_of<Element> / size_of<part>;
  static constexpr int per_word = size_of<word> / size_of<part>;

public:
  tiny_matrices(int rows, int cols, int threads) : rows_(rows), cols_(cols) {
    const int bytes = rows * cols * size_of<Element>;
    const int unit = size_of<word> / power_of_two_factor(bytes, size_of<word>);
    group_ = threads * size_of<word> / (unit * bytes) * unit;
  }

  // A block's matrices must be a multiple of this many.
  [[nodiscard]] int group() const { return group_; }

  __device__ void turn(const part* before, part* after, int count) const {
    const int group_parts = group_ * rows_.value() * cols_.value() * parts;
    const int mine = thread_index() * per_word;
    int sources[per_word];
#pragma unroll
    for (int k = 0; k < per_word; ++k) {
      const int element = (mine + k) / parts;
      const int line = rows_.divide(element);
      const int matrix = cols_.divide(line);
      const int row = element - line * rows_.value();
      const int col = line - matrix * cols_.value();
      sources[k] = ((matrix * rows_.value() + row) * cols_.value() + col) * parts + (mine + k) % parts;
    }
    const int end = mine < group_parts ? count * parts - mine : 0;
#pragma unroll 4
    for (int first = 0; first < end; first += group_parts) {
      detail::store_tile<tile_layout<1, per_word, 1>>(after + first + mine, 0, aligned_tile{},
                                                      [&](int k) { return before[first + sources[k]]; });
    }
  }

private:
  small_divisor rows_;
  small_divisor cols_;
  int group_;
};

} // namespace gpuprim::detail
