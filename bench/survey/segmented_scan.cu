// The survey's scans of segments. CUB's scan by key gets keys that were written beforehand.
#include "../problems/segment_peers.cuh"
#include "segments.cuh"

#include <cub/device/device_scan.cuh>

namespace bench {
namespace {

template <class Input, class Op = users_plus>
survey_case segmented_scan_case() {
  return case_of<Input, Op>([](const workload& work) {
    using T = typename Input::value;
    const auto size = static_cast<int>(work.size);
    problem task = folding_problem<Input>(work, survey_offsets(work), results::prefixes);
    const auto first = start_of<Input>(task.addresses(), size);
    add_policies_on(task, work, [=](const auto& segments, const auto& policy, const operands& at) {
      gpuprim::segmented_inclusive_scan(policy, first, first + size, segments, at.result<T>(), Op{});
    });
    add_cub_segmented_scan<T>(task, first, Op{});
    const memory keys = keys_of<int>(task, work);
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceScan::InclusiveScanByKey(scratch, bytes, keys.data<const int>(), first, at.result<T>(), Op{},
                                                 size);
    }));
    return task;
  });
}

std::vector<survey_case> segmented_scan_cases() {
  return {segmented_scan_case<direct<u8>, standard_plus>(), segmented_scan_case<direct<double>, standard_plus>(),
          segmented_scan_case<transformed<float>, standard_plus>(), segmented_scan_case<direct<residue>>(),
          segmented_scan_case<direct<fields<float, 3>>>()};
}

const family segmented_scan_family("segmented_scan", segmented_scan_cases, draw_segments);

} // namespace
} // namespace bench
