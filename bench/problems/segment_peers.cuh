// CUB's calls on segments. The toolkit's CCCL may lack the newer ones; docs/performance.md says how to use another.
// The offsets are the problem's `description`.
#pragma once

#include "contenders.cuh"

#include <cub/device/device_segmented_reduce.cuh>
#if __has_include(<cub/device/device_segmented_scan.cuh>) && CUB_VERSION >= 300200
#include <cub/device/device_segmented_scan.cuh>
#define BENCH_HAS_SEGMENTED_SCAN
#endif

namespace bench {

inline int segment_count(const problem& task) { return static_cast<int>(task.description.bytes() / sizeof(int)) - 1; }

// CUB may reorder the operands, and then gets no row.
template <class T, class In, class Op>
void add_cub_segmented_reduces(problem& task, [[maybe_unused]] const workload& work, In first, Op op) {
  const int* const offsets = task.description.data<int>();
  const int count = segment_count(task);
  add_if_right(task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
                 return cub::DeviceSegmentedReduce::Reduce(scratch, bytes, first, at.result<T>(), count, offsets,
                                                           offsets + 1, op, T{});
               }));
#if CUB_VERSION >= 300100
  if (work.cut == segmentation::equal) {
    const auto length = static_cast<int>(work.length);
    const auto whole = static_cast<int>(work.size / length);
    const auto reduce = [=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceSegmentedReduce::Reduce(scratch, bytes, first, at.result<T>(), whole, length, op, T{});
    };
    if (whole == count) {
      add_if_right(task, cub_contender(reduce, "CUB fixed size"));
    }
  }
#endif
}

template <class T, class In, class Op>
void add_cub_segmented_scan([[maybe_unused]] problem& task, [[maybe_unused]] In first, [[maybe_unused]] Op op) {
#ifdef BENCH_HAS_SEGMENTED_SCAN
  const int* const offsets = task.description.data<int>();
  const auto scan = [=, count = segment_count(task)](void* scratch, std::size_t& bytes, const operands& at) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedScan(scratch, bytes, first, at.result<T>(), offsets, offsets + 1,
                                                            count, op);
  };
  task.contenders.push_back(cub_contender(scan, "CUB segmented"));
#endif
}

} // namespace bench
