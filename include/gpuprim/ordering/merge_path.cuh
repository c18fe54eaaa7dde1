// Merge path: where any one output of a merge comes from, found with no merging. That lets each thread merge a stretch
// of its own.
//
//   left 1 3 5 7   right 2 3 8 9      the first 4 outputs, 1 2 3 3, take 2 from the left and 2 from the right
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/job.cuh>

namespace gpuprim::detail {

// Searches for the ends of tiles take their long steps in whole tiles. They then all probe the same few elements,
// which stay in the cache.
template <int TileSize, class Index>
__host__ __device__ Index in_whole_tiles(Index step) {
  return TileSize > 1 && step > TileSize ? step / TileSize * TileSize : step;
}

// Two sorted runs, [begin, middle) and [middle, end). Their merge fills [begin, end), and the left run wins ties.
template <class Index>
struct run_pair {
  Index begin;
  Index middle;
  Index end;

  // The next elements of the two runs, when the output has come to `position`, are at `left` and here.
  [[nodiscard]] __host__ __device__ Index right_at(Index position, Index left) const {
    return middle + position - left;
  }

  [[nodiscard]] __host__ __device__ Index least_left(Index position) const {
    return max_of(begin, position - (end - middle));
  }
  [[nodiscard]] __host__ __device__ Index most_left(Index position) const { return min_of(position, middle); }

  // Whether the element at `left` is among the outputs before `position`.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Keys, class Order>
  [[nodiscard]] __host__ __device__ bool is_taken(Index left, Index position, const Keys& keys,
                                                  const Order& order) const {
    return !order(keys[right_at(position, left) - 1], keys[left]);
  }

  template <int TileSize = 1, class Keys, class Order>
  [[nodiscard]] __host__ __device__ Index left_at(Index position, const Keys& keys, const Order& order) const {
    Index low = least_left(position);
    Index high = most_left(position);
    while (low < high) {
      const Index probe =
          TileSize > 1 ? low + detail::in_whole_tiles<TileSize>((high - low + 1) >> 1) - 1 : low + ((high - low) >> 1);
      if (is_taken(probe, position, keys, order)) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }
};

// Under a strict weak order, a stretch of the output takes between none and all of its elements from the left. If not,
// stretches overlap, and merging them would lose elements.
__host__ __device__ inline bool is_possible_stretch(index_t from_left, index_t length) {
  return from_left >= 0 && from_left <= length;
}

// One thread writes the outputs from `begin` to `end`. Gives false, and writes none, if that stretch is not possible.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class Job>
__host__ __device__ bool merge_serially(const Job& job, const run_pair<index_t>& runs, index_t begin, index_t end,
                                        side from, side to) {
  const column_side<typename Job::keys_type> keys{job.keys, from};
  index_t left = runs.left_at(begin, keys, job.order);
  const index_t left_end = runs.left_at(end, keys, job.order);
  if (!detail::is_possible_stretch(left_end - left, end - begin)) {
    return false;
  }
  index_t right = runs.right_at(begin, left);
  const index_t right_end = runs.right_at(end, left_end);
  for (index_t position = begin; position < end; ++position) {
    const bool takes_right = right < right_end && (left == left_end || job.order(keys[right], keys[left]));
    job.move(from, takes_right ? right++ : left++, to, position);
  }
  return true;
}

} // namespace gpuprim::detail
