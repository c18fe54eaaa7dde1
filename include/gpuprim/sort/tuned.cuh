// Sort by the kind of keys and the size.
//
// - Large keys or values are sorted by index (by_index.cuh).
// - Up to some ten thousand numbers, or more in short segments, each find their own rank (by_ranks.cuh).
// - Many small integers with no values are counted (counting.cuh).
// - Other numbers in a standard order take the radix sort (radix_sort.cuh), unless they are few. So do long
//   segments of them (radix_segments.cuh).
// - All else takes the merge sort (merge_sort.cuh).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/block_merge.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/by_index.cuh>
#include <gpuprim/sort/by_ranks.cuh>
#include <gpuprim/sort/counting.cuh>
#include <gpuprim/sort/digit_plan.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/merge_sort.cuh>
#include <gpuprim/sort/radix_segments.cuh>
#include <gpuprim/sort/radix_sort.cuh>
#include <gpuprim/sort/tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// In a small sort, a pass of either kind takes about the same time, and the one with fewer passes wins.
template <class Job>
bool suits_radix_sort(const gpu_call& call, const Job& job) {
  constexpr int digits = Job::order_type::bit_count / radix_bits;
  constexpr int tile_size = merge_tuning<Job>::size;
  constexpr int small_tiles_per_multiprocessor = 4;
  return detail::merge_passes_for<tile_size>(job.size.most()) >= digits ||
         job.size.most() > index_t{tile_size} * call.multiprocessors() * small_tiles_per_multiprocessor;
}

template <class Job, class Bounds>
void sort_with_spares(gpu_call& call, const Job& job, const Bounds& segments) {
  if constexpr (Job::order_type::is_by_bits && std::is_same_v<Bounds, whole_range>) {
    if (detail::suits_radix_sort(call, job)) {
      detail::radix_sort(call, job);
      return;
    }
  } else if constexpr (Job::order_type::is_by_bits && !std::is_same_v<Bounds, short_offset_bounds>) {
    if (detail::try_sort_with_long_segments(call, job, segments)) {
      return;
    }
  }
  detail::sort_tiles_and_merge(call, job, segments);
}

// One block of scratch first holds the spares of the sort, and then the copy of a column that is being reordered.
template <class Job, class Bounds>
void sort_by_index(gpu_call& call, const Job& job, const Bounds& segments) {
  constexpr bool moves_keys = Job::keys_type::bytes <= by_index_tuning::largest_moved_key;
  const index_t size = job.size.most();
  const index_t keys_at = round_up(size * size_of<index_t>, gpu_call::scratch_alignment);
  const scratch<index_t> order(call, size);
  const scratch<unsigned char> spare(
      call, max_of(size * Job::widest_bytes, keys_at + (moves_keys ? size * Job::keys_type::bytes : 0)));
  auto sorted_indices = detail::copied_column(indices(), order.data());
  sorted_indices.spare = reinterpret_cast<index_t*>(spare.data());

  if constexpr (moves_keys) {
    auto keys = job.keys;
    keys.spare = reinterpret_cast<typename Job::key*>(spare.data() + keys_at);
    detail::sort_with_spares(call, detail::job_of(job.size, keys, sorted_indices, job.order), segments);
  } else {
    const order_of_indices<decltype(job.keys.input), typename Job::order_type> by_key{job.keys.input, job.size,
                                                                                      job.order};
    detail::sort_with_spares(call, detail::job_of(job.size, sorted_indices, no_values{}, by_key), segments);
    detail::reorder_column(call, job.keys, order.data(), spare.data(), segments);
  }
  detail::reorder_column(call, job.values, order.data(), spare.data(), segments);
}

template <class Config, class Job, class Bounds>
void run_sort(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Job& job, const Bounds& segments) {
  if constexpr (Job::keys_type::bytes > by_index_tuning::largest_moved_key ||
                Job::values_type::bytes > by_index_tuning::largest_moved_value) {
    detail::sort_by_index(call, job, segments);
  } else {
    if constexpr (std::is_same_v<Bounds, whole_range> && can_count_v<Job>) {
      if (detail::try_counting(call, job)) {
        return;
      }
    }
    if constexpr (Job::order_type::is_by_bits) {
      if (detail::try_sort_by_ranks(call, job, segments)) {
        return;
      }
    } else if constexpr (std::is_same_v<Bounds, whole_range>) {
      if (segments.size <= merge_tuning<lone_tile_job<Job>>::size) {
        detail::sort_lone_tile(call, lone_tile_job<Job>{job}, segments);
        return;
      }
    }
    if (detail::longest_of(segments) <= merge_tuning<Job>::size) { // no element leaves its tile, so none needs a spare
      detail::sort_tiles_and_merge(call, job, segments);
    } else {
      detail::with_spares(call, job, [&](const Job& ready) { detail::sort_with_spares(call, ready, segments); });
    }
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
