// The survey's reduces of segments.
#include "../problems/segment_peers.cuh"
#include "segments.cuh"

namespace bench {
namespace {

template <class Input, class Op = users_plus>
survey_case segmented_reduce_case() {
  return case_of<Input, Op>([](const workload& work) {
    using T = typename Input::value;
    problem task = folding_problem<Input>(work, survey_offsets(work), results::totals);
    const auto first = start_of<Input>(task.addresses(), work.size);
    add_policies_on(task, work, [=, size = work.size](const auto& segments, const auto& policy, const operands& at) {
      gpuprim::segmented_reduce(policy, first, first + size, segments, at.result<T>(), T{}, Op{});
    });
    add_cub_segmented_reduces<T>(task, work, first, Op{});
    return task;
  });
}

std::vector<survey_case> segmented_reduce_cases() {
  return {segmented_reduce_case<direct<float>, standard_plus>(),  segmented_reduce_case<direct<u8>, standard_plus>(),
          segmented_reduce_case<zipped<double>, standard_plus>(), segmented_reduce_case<direct<affine<u32>>>(),
          segmented_reduce_case<transformed<float, moments>>(),   segmented_reduce_case<direct<fields<float, 6>>>()};
}

const family segmented_reduce_family("segmented_reduce", segmented_reduce_cases, draw_segments);

} // namespace
} // namespace bench
