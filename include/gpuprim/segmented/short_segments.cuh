// Reduce of equal segments that are short, with a few neighbouring lanes for each. Nothing passes through shared memory
// or between blocks, so this is quick to start.
//
//   elements   x x x x x x x | x x x x x x x
//   lanes      0 0 1 1 2 2 3 | 4 4 5 5 6 6 7
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/segmented/segments.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct short_segments_tuning {
  static constexpr int threads = 256;
  static constexpr int usual_per_lane = 4;
  static constexpr int most_per_lane = 32;
  // Beyond so much input, tiles are faster.
  static constexpr int most_bytes_per_multiprocessor = 128 * 1024;
  static constexpr int most_per_multiprocessor = 16 * 1024;
};

template <class In, class Out, class T, class Op>
__global__ void __launch_bounds__(short_segments_tuning::threads)
    short_segments_kernel(In in, equal_bounds segments, int lane_bits, int per_lane, Out out, T init, Op op) {
  constexpr int batch = short_segments_tuning::usual_per_lane; // of loads that are in flight together
  const index_t segment = grid_rank() >> lane_bits;
  const int rank = lane_index() & ((1 << lane_bits) - 1);
  const index_t start = segment * segments.length;
  const auto length = static_cast<int>(max_of<index_t>(min_of(segments.length, segments.size - start), 0));
  const int end = min_of((rank + 1) * per_lane, length);

  maybe<T> mine;
  for (int first = rank * per_lane; first < end; first += batch) {
    const auto loaded = detail::load_tile<tile_layout<1, batch, 1>>(in + (start + first), 0, end - first);
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first + i < end) {
        mine.append(detail::convert<T>(loaded.get(i)), op);
      }
    }
  }
  for (int distance = 1; distance < 1 << lane_bits; distance *= 2) {
    const T right = detail::shuffle(mine.value, lane_index() + distance);
    if ((rank + distance) * per_lane < length) {
      mine.append(right, op);
    }
  }
  if (rank == 0 && length > 0) {
    detail::store(out, segment, op(init, mine.value));
  }
}

// Gives false, and does nothing, if the segments do not suit this kernel.
template <class In, class Out, class T, class Op>
bool try_short_segments(gpu_call& call, In in, const equal_bounds& segments, Out out, const T& init, Op op) {
  using tuning = short_segments_tuning;
  const bool is_small =
      segments.size / call.multiprocessors() <=
      min_of(tuning::most_bytes_per_multiprocessor / size_of<value_t<In>>, int{tuning::most_per_multiprocessor});
  if (!is_small || segments.length > warp_size * tuning::most_per_lane || segments.size == 0) {
    return false;
  }
  int lane_bits = 0;
  while (1 << lane_bits < warp_size && tuning::usual_per_lane << lane_bits < segments.length) {
    ++lane_bits;
  }
  detail::launch(call, short_segments_kernel<In, Out, T, Op>,
                 {divide_up(segments.count << lane_bits, tuning::threads), tuning::threads}, in, segments, lane_bits,
                 static_cast<int>(divide_up(segments.length, 1 << lane_bits)), out, init, op);
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
