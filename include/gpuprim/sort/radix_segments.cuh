// A segmented sort of numbers that may have long segments. Those are listed on the device, and all take one radix sort,
// whose passes do not grow in number with the length. The others take the merge sort.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/equal_bounds.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/merge_sort.cuh>
#include <gpuprim/sort/radix_parts.cuh>
#include <gpuprim/sort/radix_sort.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Job>
struct radix_segments_tuning {
  // A listed segment has its own counts, which fit in the promised scratch only if it has so many bytes.
  static constexpr int least_bytes = (Job::has_values ? 256 : 512) * 1024;
  static constexpr int tile_bytes =
      merge_tuning<Job>::size *
      (max_of(Job::keys_type::bytes, 4) + (Job::has_values ? max_of(Job::values_type::bytes, 4) : 0));
  static constexpr int most_merge_passes = max_of(Job::order_type::bit_count > 4 * radix_bits ? 7 : 3,
                                                  detail::log2_rounded_up(divide_up(least_bytes, tile_bytes)));
  static constexpr index_t longest_merged = index_t{merge_tuning<Job>::size} << most_merge_passes;

  // Offsets may give no long segment, or one that is barely so. In so large a range, the merge passes that are no
  // longer launched make up for the radix sort's kernels.
  static index_t least_size_by_offsets(const gpu_call& call) {
    return max_of<index_t>(8 * longest_merged, index_t{20'000} * call.multiprocessors());
  }
};

// Calls sort_others() once it has all its scratch.
template <class Job, class Bounds, class SortOthers>
void radix_sort_segments(gpu_call& call, const Job& job, const Bounds& segments, index_t step, index_t shortest,
                         SortOthers sort_others) {
  const index_t looks = divide_up(segments.size, step);
  const index_t most_parts = min_of(looks, segments.count);
  detail::with_radix_passes(call, job, most_parts, 0, [&](const auto& passes) {
    constexpr int tile_size = std::decay_t<decltype(passes)>::tile_size;
    const scratch<typename listed_parts<tile_size>::entry> entries(call, most_parts);
    const scratch<part_tile> tiles(call, passes.most_tiles());
    const listed_parts<tile_size> parts{&passes.survey()->part_totals, entries.data(), tiles.data()};
    sort_others();
    detail::for_each_index(call, looks, list_long_segments<tile_size, Bounds>{parts, segments, step, shortest});
    passes.sort(parts);
    passes.bring_home(parts);
  });
}

// These two give false, and do nothing, if the merge sort should take all segments.
template <class Job>
bool try_sort_with_long_segments(gpu_call& call, const Job& job, const equal_bounds& segments) {
  if (min_of(segments.length, segments.size) <= radix_segments_tuning<Job>::longest_merged) {
    return false;
  }
  detail::radix_sort_segments(call, job, segments, segments.length, 1, [] {});
  return true;
}

template <class Job, class Offsets>
bool try_sort_with_long_segments(gpu_call& call, const Job& job, const offset_bounds<Offsets>& segments) {
  constexpr index_t longest_merged = radix_segments_tuning<Job>::longest_merged;
  if (segments.size < radix_segments_tuning<Job>::least_size_by_offsets(call)) {
    return false;
  }
  detail::radix_sort_segments(call, job, segments, longest_merged + 1, longest_merged + 1,
                              [&] { detail::sort_offset_segments(call, job, segments, longest_merged); });
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
