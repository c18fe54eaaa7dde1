// Sorts of segments.
#pragma once

#include "segment_sums.cuh"
#include "sort.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace bench {

struct segment_of_element {
  segmented_elements segments;

  __host__ __device__ int operator()(int64_t index) const { return segments.segment_at(index); }
};

template <class T>
problem segmented_sort_problem(const workload& work) {
  const auto size = static_cast<int>(work.size);
  const std::vector<int> drawn = draw_offsets(work);
  const memory offsets = from_host(drawn);
  const auto count = static_cast<int>(drawn.size() - 1);
  problem task = keys_in_place<T>(work, segment_of_element{{{}, offsets.data<int>(), count}});
  task.description = offsets;
  task.second = work.cut == segmentation::equal ? memory() : offsets;

  add_policies(task, [=](const auto& policy, const operands& at) {
    T* const keys = at.result<T>();
    if (work.cut == segmentation::equal) {
      gpuprim::segmented_sort(policy, keys, keys + size, gpuprim::equal_segments(work.length));
    } else {
      gpuprim::segmented_sort(policy, keys, keys + size,
                              gpuprim::offset_segments(at.y<int>(), at.y<int>() + count + 1));
    }
  });
  if (suits_cub(work)) {
    const int* const begins = offsets.data<int>();
    add_if_right(task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
                   return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, at.x<T>(), at.result<T>(), size,
                                                                   count, begins, begins + 1);
                 }));
    if (work.length >= 1024) { // it gives each segment a block, and takes seconds over short ones
      add_if_right(task, cub_contender(
                             [=](void* scratch, std::size_t& bytes, const operands& at) {
                               return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, at.x<T>(), at.result<T>(),
                                                                              size, count, begins, begins + 1);
                             },
                             "CUB segmented"));
    }
  }
  return task;
}

} // namespace bench
