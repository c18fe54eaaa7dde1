// Merge sort under any policy, from its transform. Each pass merges neighbouring sorted runs in pairs, so their width
// doubles. A thread writes a few outputs, and finds their inputs by a binary search (merge_path.cuh).
//
//   width 1    5 | 2   7 | 1   3 | 4   0
//   width 2    2 5 | 1 7       3 4 | 0
//   width 4    1 2 5 7 | 0 3 4
//
// Runs count from the start of each segment, and end with it.
//
// Cost: log2(size) passes over global memory, each with two searches for every few elements.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/each_index.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/job.cuh>
#include <gpuprim/sort/merge_path.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The two runs that the element at `position` of a segment belongs to.
__host__ __device__ inline run_pair<index_t> pair_around(index_t position, const interval& segment, index_t width) {
  const index_t begin = position - (position - segment.begin) % (2 * width);
  return {begin, min_of(begin + width, segment.end), min_of(begin + 2 * width, segment.end)};
}

template <class Job, class Bounds>
struct merge_stretch {
  static constexpr index_t length = 16;

  Job job;
  Bounds segments;
  index_t width;
  side from;
  side to;
  bool* is_disorderly; // set if the comparator turns out to be no order

  __host__ __device__ void operator()(index_t stretch) const {
    const auto now = segments.now();
    const index_t end = min_of((stretch + 1) * length, now.size);
    for (index_t position = stretch * length; position < end;) {
      const run_pair<index_t> runs = detail::pair_around(position, detail::interval_around(now, position), width);
      merge(runs, {position, min_of(end, runs.end)});
      position = runs.end;
    }
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void merge(const run_pair<index_t>& runs, const interval& output) const {
    const column_side<typename Job::keys_type> keys{job.keys, from};
    index_t left = runs.left_at(output.begin, keys, job.order);
    const index_t left_end = runs.left_at(output.end, keys, job.order);
    if (!detail::is_possible_stretch(left_end - left, output.length())) {
      *is_disorderly = true;
      return;
    }
    index_t right = runs.right_at(output.begin, left);
    const index_t right_end = runs.right_at(output.end, left_end);
    for (index_t position = output.begin; position < output.end; ++position) {
      const bool takes_right = right < right_end && (left == left_end || job.order(keys[right], keys[left]));
      job.move(from, takes_right ? right++ : left++, to, position);
    }
  }
};

template <class Strategy, class Call, class Job, class Bounds>
void sort_by_merging(Strategy strategy, Call& call, const Job& job, const Bounds& segments) {
  using merge = merge_stretch<Job, Bounds>;
  const sort_route route = job.route_of(detail::log2_rounded_up(detail::longest_of(segments)));
  const scratch<bool, Call> is_disorderly(call, 1);
  is_disorderly.clear();

  for (int pass = 0; pass < route.passes; ++pass) {
    const side from = route.after(pass);
    const side to = route.after(pass + 1);
    detail::at_each_index(strategy, call, divide_up(job.size.most(), merge::length),
                          merge{job, segments, index_t{1} << pass, from, to, is_disorderly.data()});
    if constexpr (!Job::order_type::is_by_bits) { // any order will then do, but no element may be lost
      detail::at_each_index(strategy, call, job.size, move_unchanged<Job>{job, from, to, is_disorderly.data()});
    }
  }
  detail::bring_home(strategy, call, job, route.after(route.passes));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
