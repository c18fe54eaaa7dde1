// Calls on floats whose size lies in device memory: `keep` percent of their range. The peer is the same call under
// tuned, with a size that the host knows.
#pragma once

#include "bin_sums.cuh"

#include <gpuprim/histogram.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/transform.cuh>

namespace bench {

struct with_other_sign {
  __host__ __device__ float operator()(float x) const { return -x; }
};

// Calls run(policy, first, last, out). The host's loop over the shorter range gives the reference.
template <class Result, class Run>
problem up_to_problem_of(const workload& work, int64_t count, int64_t results, limit bound, Run run) {
  problem task;
  const memory range = array_from<float>(work.size, {}, input_offset(work));
  const memory whole_output = array_of<Result>(bound == limit::copy ? work.size : results);
  task.first = range.front(count * static_cast<int64_t>(sizeof(float)));
  task.out = whole_output.front(results * static_cast<int64_t>(sizeof(Result)));
  task.description = from_host(std::vector{count});
  task.bound = bound;

  const std::vector<float> elements = to_host<float>(task.first);
  std::vector<Result> on_host(results);
  run(gpuprim::host, elements.data(), elements.data() + count, on_host.data());
  task.is_right = [=, out = task.out, expected = from_host(on_host)](side) {
    return all_indices(results, are_equal<Result>{out.data<Result>(), expected.template data<Result>()});
  };

  add_policies(task, [=, size = work.size, on_device = task.description](const auto& policy, const operands& at) {
    if constexpr (std::is_same_v<std::decay_t<decltype(policy)>, std::decay_t<decltype(gpuprim::host)>>) {
      run(policy, at.x<float>(), gpuprim::up_to(at.x<float>() + count, &count), at.result<Result>());
    } else {
      run(policy, at.x<float>(), gpuprim::up_to(at.x<float>() + size, on_device.data<int64_t>()), at.result<Result>());
    }
  });
  if (has_gpu()) {
    task.contenders.push_back({"known size", true, side::gpu, [=](const operands& at) {
                                 run(gpuprim::tuned.on(nullptr), at.x<float>(), at.x<float>() + count,
                                     at.result<Result>());
                               }});
  }
  return task;
}

inline problem up_to_problem(const workload& work) {
  const int64_t count = std::max<int64_t>(work.size * work.keep / 100, 1);
  if (is_for(work, "transform_up_to")) {
    return up_to_problem_of<float>(work, count, count, limit::copy,
                                   [](const auto& policy, auto first, auto last, auto out) {
                                     gpuprim::transform(policy, first, last, out, with_other_sign{});
                                   });
  }
  if (is_for(work, "scan_up_to")) {
    return up_to_problem_of<float>(
        work, count, count, limit::copy,
        [](const auto& policy, auto first, auto last, auto out) { gpuprim::inclusive_scan(policy, first, last, out); });
  }
  if (is_for(work, "histogram_up_to")) {
    constexpr int bins = 256;
    return up_to_problem_of<unsigned>(
        work, count, bins, limit::read, [](const auto& policy, auto first, auto last, auto out) {
          gpuprim::histogram(policy, first, last, gpuprim::even_bins(+bins, -4.F, 4.F), out);
        });
  }
  return up_to_problem_of<float>(work, count, 1, limit::read, [](const auto& policy, auto first, auto last, auto out) {
    gpuprim::reduce_into(policy, first, last, out);
  });
}

} // namespace bench
