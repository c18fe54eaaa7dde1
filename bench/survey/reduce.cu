// The survey's reduces.
#include "prefixes.cuh"

#include <gpuprim/reduce.cuh>

#include <cub/device/device_reduce.cuh>

namespace bench {
namespace {

template <class Input, class Op = users_plus>
survey_case reduce_case() {
  return case_of<Input, Op>([](const workload& work) {
    using T = typename Input::value;
    const auto size = static_cast<int>(work.size);
    problem task = folding_problem<Input>(work, one_segment(size), results::totals);
    add_policies(task, [=](const auto& policy, const operands& at) {
      const auto first = start_of<Input>(at, size);
      gpuprim::reduce_into(policy, first, first + size, at.result<T>(), T{}, Op{});
    });
    if (work.size > longest_queue) {
      leave_out(task, {"naive"});
    }
    // CUB may reorder the operands, and then gets no row.
    add_if_right(task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
                   return cub::DeviceReduce::Reduce(scratch, bytes, start_of<Input>(at, size), at.result<T>(), size,
                                                    Op{}, T{});
                 }));
    return task;
  });
}

std::vector<survey_case> reduce_cases() {
  return {reduce_case<direct<float>, standard_plus>(),
          reduce_case<direct<u16>, standard_plus>(),
          reduce_case<transformed<u8, u32>, standard_plus>(),
          reduce_case<zipped<double>, standard_plus>(),
          reduce_case<direct<u8>>(),
          reduce_case<direct<float>>(),
          reduce_case<transformed<float>>(),
          reduce_case<zipped<u32>>(),
          reduce_case<direct<residue>>(),
          reduce_case<direct<affine<u64>>>(),
          reduce_case<transformed<float, moments>>(),
          reduce_case<direct<fields<u8, 3>>>(),
          reduce_case<direct<fields<float, 3>>>(),
          reduce_case<direct<fields<double, 5>>>(),
          reduce_case<direct<fields<u32, 25>>>()};
}

const family reduce_family("reduce", reduce_cases);

} // namespace
} // namespace bench
