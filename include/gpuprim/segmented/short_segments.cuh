// Reduce of equal segments that are short, with a few neighbouring lanes for each. Nothing passes between blocks.
//
//   elements   x x x x x x x | x x x x x x x
//   lanes      0 0 1 1 2 2 3 | 4 4 5 5 6 6 7
//
// In a small input the lanes read global memory, which is quick to start. In a large one a block first copies its
// segments to shared memory, which keeps more bytes in flight. Elements that grow into totals are not always worth
// that.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/underlying.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/lane_choice.cuh>
#include <gpuprim/segmented/segment_lanes.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct short_segments_tuning {
  static constexpr int threads = 256;

  // A small input has at most so much for each multiprocessor.
  static constexpr int most_direct_bytes = 128 * 1024;
  static constexpr int most_direct_elements = 16 * 1024;
  static constexpr int longest_direct = 256;
  static constexpr int direct_per_lane = 4; // half as many large totals in a small input
  // Each time that lanes meet, most apply the operator in vain. Twice as many if their loads would share a bank.
  static constexpr int most_lanes_if_large = 8;

  static constexpr int longest_staged = 255; // from a fancy iterator, unless its elements are narrow
  static constexpr int most_sharing_banks =
      192 * 1024; // elements for each multiprocessor, if all segments start in one bank
  static constexpr int tile_bytes = 24 * 1024;
  static constexpr int tiles_per_multiprocessor = 10; // at least, so that some load while others are worked on
};

template <class In, class Out, class T, class Op>
__global__ void __launch_bounds__(short_segments_tuning::threads)
    direct_segments_kernel(In in, device_size bound, int length, segment_lanes lanes, Out out, T init, Op op) {
  const auto size = static_cast<int>(bound.now());
  const int segment = (block_index() * short_segments_tuning::threads + thread_index()) >> lanes.bits;
  const int start = min_of(segment * length, size);
  lanes.reduce<T>(in + start, min_of(length, size - start), op,
                  [&](const T& total) { detail::store(out, segment, op(init, total)); });
}

template <class In, class Out, class T, class Op>
__global__ void __launch_bounds__(short_segments_tuning::threads)
    staged_segments_kernel(In in, device_size size, int length, int per_block, segment_lanes lanes, Out out, T init,
                           Op op) {
  using element = value_t<In>;
  constexpr int threads = short_segments_tuning::threads;
  using coalesced = tile_layout<threads, 1, elements_in(short_segments_tuning::tile_bytes / threads, size_of<element>)>;
  const tiled_range input{0, size.now(), per_block * length};
  const int count = input.count_of(block_index());
  if (count == 0) {
    return;
  }
  // Words of narrow elements are copied as they are if they start at the same places in both memories. Others stay
  // aligned, so that the compiler reads them in wide words.
  int skew = 0; // NOLINT(misc-const-correctness): for narrow elements it changes
  if constexpr (std::is_pointer_v<In> && alignof(element) < 4) {
    skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(in) % widest_access);
  }
  auto* const staged = reinterpret_cast<element*>(shared_array<unsigned char>() + line_bytes + skew);
  detail::start_block_load<coalesced>(staged, in + input.first_of(block_index()), count,
                                      shared_storage<arrival_barrier>())
      .finish();

  const Out totals = out + index_t{block_index()} * per_block;
  for (int first = 0; first * length < count; first += threads >> lanes.bits) {
    const int segment = first + (thread_index() >> lanes.bits);
    const int start = min_of(segment * length, count);
    lanes.reduce<T, true>(static_cast<const element*>(staged + start), min_of(length, count - start), op,
                          [&](const T& total) { detail::store(totals, segment, op(init, total)); });
  }
}

// Gives false, and does nothing, if the segments do not suit these kernels.
template <class In, class Out, class T, class Op>
bool try_short_segments(gpu_call& call, In in, const equal_bounds& segments, Out out, const T& init, Op op) {
  using tuning = short_segments_tuning;
  constexpr int element_bytes = size_of<value_t<In>>;
  const auto length = static_cast<int>(min_of<index_t>(segments.length, INT32_MAX));
  const bool is_small = segments.size / call.multiprocessors() <=
                        min_of(tuning::most_direct_bytes / element_bytes, int{tuning::most_direct_elements});
  // A multiple of this many segments is whole words, wherever the tile starts.
  constexpr int least_segments = widest_access;
  const bool fits_tile = length <= tuning::tile_bytes / least_segments / element_bytes;
  const bool is_power_of_two = (length & (length - 1)) == 0;
  // Elements that grow take more room in shared memory than in global memory, which pays only if no lanes meet in a
  // bank.
  const bool stages_badly = grows_into_v<T, In> && (!fits_tile || is_power_of_two) && segments.size < INT32_MAX / 2;
  if ((is_small || stages_badly) && length <= tuning::longest_direct) {
    const int small_each = sizeof(T) > 8 ? tuning::direct_per_lane / 2 : tuning::direct_per_lane;
    const int most_lanes = is_power_of_two ? 2 * tuning::most_lanes_if_large : tuning::most_lanes_if_large;
    const int large_each =
        max_of(tuning::direct_per_lane * (length < warp_size ? 1 : 2), divide_up(length, most_lanes));
    const auto lanes = segment_lanes::with_about(is_small ? small_each : large_each, length);
    detail::launch(call, direct_segments_kernel<In, Out, T, Op>,
                   {divide_up(segments.count << lanes.bits, tuning::threads), tuning::threads}, in,
                   detail::elements_in_range(segments), length, lanes, out, init, op);
    return true;
  }
  const bool shares_banks = std::is_pointer_v<In> && element_bytes == 4 && length % warp_size == 0 &&
                            segments.size / call.multiprocessors() > tuning::most_sharing_banks;
  if (shares_banks || !fits_tile || (!std::is_pointer_v<In> && element_bytes >= 4 && length > tuning::longest_staged)) {
    return false;
  }
  const auto lanes = detail::lanes_for_staged(length, element_bytes);
  const index_t spread_bytes =
      segments.size / call.multiprocessors() / tuning::tiles_per_multiprocessor * element_bytes;
  const auto bytes =
      static_cast<int>(min_of<index_t>(max_of<index_t>(spread_bytes, tuning::tile_bytes / 3), tuning::tile_bytes));
  const int fitting = max_of(bytes / (length * element_bytes), least_segments);
  const int at_once = max_of(tuning::threads >> lanes.bits, least_segments);
  const int per_block = fitting - fitting % (fitting >= at_once ? at_once : least_segments);
  const std::size_t shared_bytes = 2 * line_bytes + sizeof(value_t<In>) * per_block * length;
  detail::launch(call, staged_segments_kernel<In, Out, T, Op>,
                 {divide_up(segments.count, per_block), tuning::threads, shared_bytes}, in,
                 detail::elements_in_range(segments), length, per_block, lanes, out, init, op);
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
