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
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/ordering/merge_path.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/bring_home.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/transform.cuh>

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
      if (!detail::merge_serially(job, runs, position, min_of(end, runs.end), from, to)) {
        *is_disorderly = true;
      }
      position = runs.end;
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
    detail::run_at_each_index(strategy, call, divide_up(job.size.most(), merge::length),
                              merge{job, segments, index_t{1} << pass, from, to, is_disorderly.data()});
    if constexpr (!Job::order_type::is_by_bits) { // any order will then do, but no element may be lost
      detail::run_at_each_index(strategy, call, job.size, move_unchanged<Job>{job, from, to, is_disorderly.data()});
    }
  }
  detail::bring_home(strategy, call, job, route.after(route.passes));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
