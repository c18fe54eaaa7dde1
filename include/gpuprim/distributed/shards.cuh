// Which rank has which rows. This header needs no NCCL.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/checks.cuh>

#include <vector>

namespace gpuprim {
namespace distributed {

/// The indices [first, first + size).
struct shard {
  std::int64_t first;
  std::int64_t size;
};

/// A rank's part of `size` indices, dealt out in order and as evenly as can be. The lower ranks get the larger parts.
inline shard shard_of(std::int64_t size, int rank, int ranks) {
  detail::checked_count("size", size);
  detail::checked_count("rank", rank, 0, detail::checked_count("ranks", ranks, 1) - 1);
  const std::int64_t larger = size % ranks;
  return {size / ranks * rank + detail::min_of<std::int64_t>(rank, larger), size / ranks + (rank < larger ? 1 : 0)};
}

} // namespace distributed

namespace detail {

// Each rank's shard of one axis.
class partition {
public:
  static partition even(index_t size, int ranks) {
    partition result;
    for (int rank = 0; rank < ranks; ++rank) {
      result.shards_.push_back(distributed::shard_of(size, rank, ranks));
    }
    return result;
  }

  static partition of_sizes(const char* name, const std::vector<index_t>& sizes, int ranks) {
    if (sizes.size() != static_cast<std::size_t>(ranks)) {
      detail::refuse(std::string(name) + " has " + std::to_string(sizes.size()) + " sizes, but there are " +
                     std::to_string(ranks) + " ranks");
    }
    partition result;
    for (const index_t size : sizes) {
      const index_t first = result.size();
      result.shards_.push_back({first, detail::checked_count(name, size, 0, INT64_MAX - first)});
    }
    return result;
  }

  [[nodiscard]] index_t size() const { return shards_.empty() ? 0 : shards_.back().first + shards_.back().size; }
  [[nodiscard]] distributed::shard operator[](int rank) const { return shards_[rank]; }

private:
  std::vector<distributed::shard> shards_;
};

// One rank's part in a transpose. It cuts its rows into a block of columns for each rank, and stacks the blocks that it
// gets. That stack is whole columns of the matrix, whose transpose is its part of the result.
//
//   rank 0 has  a a b        rank 0 stacks  a a     rank 1 stacks  b
//   rank 1 has  c c d                       c c                    d
struct transpose_plan {
  partition rows;
  partition cols;
  int me;

  [[nodiscard]] index_t input_size() const { return rows[me].size * cols.size(); }
  [[nodiscard]] index_t output_size() const { return rows.size() * cols[me].size; }

  // The rank's own block goes straight to the stack, so it is not in the send buffer.
  [[nodiscard]] index_t send_buffer_size() const { return input_size() - rows[me].size * cols[me].size; }

  [[nodiscard]] distributed::shard in_send_buffer(int receiver) const {
    const index_t earlier_cols = cols[receiver].first - (receiver > me ? cols[me].size : 0);
    return {rows[me].size * earlier_cols, rows[me].size * cols[receiver].size};
  }

  [[nodiscard]] distributed::shard in_stack(int sender) const {
    return {rows[sender].first * cols[me].size, rows[sender].size * cols[me].size};
  }
};

} // namespace detail
} // namespace gpuprim
