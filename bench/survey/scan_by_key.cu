// The survey's scans of runs of keys.
#include "segments.cuh"

#include <gpuprim/by_key.cuh>

#include <cub/device/device_scan.cuh>

namespace bench {
namespace {

template <class Key, class Input, class Op = standard_plus>
survey_case scan_by_key_case() {
  return keyed_case<Key, Input, Op>([](const workload& work) {
    using T = typename Input::value;
    const auto size = static_cast<int>(work.size);
    problem task = folding_problem<Input>(work, survey_offsets(work), results::prefixes);
    task.second = keys_of<Key>(task, work);
    add_policies(task, [=](const auto& policy, const operands& at) {
      gpuprim::inclusive_scan_by_key(policy, at.y<Key>(), at.y<Key>() + size, start_of<Input>(at, size), at.result<T>(),
                                     cuda::std::equal_to<>{}, Op{});
    });
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceScan::InclusiveScanByKey(scratch, bytes, at.y<Key>(), start_of<Input>(at, size), at.result<T>(),
                                                 Op{}, size);
    }));
    return task;
  });
}

std::vector<survey_case> scan_by_key_cases() {
  return {scan_by_key_case<u8, direct<u8>>(), scan_by_key_case<u64, direct<float>>(),
          scan_by_key_case<int, transformed<u16, u32>>(), scan_by_key_case<u16, direct<affine<u32>>, users_plus>(),
          scan_by_key_case<int, direct<fields<float, 3>>, users_plus>()};
}

const family scan_by_key_family("scan_by_key", scan_by_key_cases, draw_segments);

} // namespace
} // namespace bench
