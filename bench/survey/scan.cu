// The survey's scans.
#include "prefixes.cuh"

#include <gpuprim/scan.cuh>

#include <cub/device/device_scan.cuh>

namespace bench {
namespace {

template <class Input, class Op = users_plus>
survey_case scan_case() {
  return case_of<Input, Op>([](const workload& work) {
    using T = typename Input::value;
    const auto size = static_cast<int>(work.size);
    problem task = folding_problem<Input>(work, one_segment(size), results::prefixes);
    add_policies(task, [=](const auto& policy, const operands& at) {
      const auto first = start_of<Input>(at, size);
      gpuprim::inclusive_scan(policy, first, first + size, at.result<T>(), Op{});
    });
    task.contenders.push_back(cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
      return cub::DeviceScan::InclusiveScan(scratch, bytes, start_of<Input>(at, size), at.result<T>(), Op{}, size);
    }));
    return task;
  });
}

std::vector<survey_case> scan_cases() {
  return {scan_case<direct<u16>, standard_plus>(),
          scan_case<direct<double>, standard_plus>(),
          scan_case<transformed<u16, u32>, standard_plus>(),
          scan_case<zipped<float>, standard_plus>(),
          scan_case<direct<u8>>(),
          scan_case<direct<residue>>(),
          scan_case<direct<affine<u32>>>(),
          scan_case<direct<fields<u8, 3>>>(),
          scan_case<direct<fields<float, 3>>>(),
          scan_case<direct<fields<double, 3>>>(),
          scan_case<direct<fields<float, 16>>>()};
}

const family scan_family("scan", scan_cases);

} // namespace
} // namespace bench
