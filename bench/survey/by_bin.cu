// The survey's reduces by bin.
#include "../problems/by_bin.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

template <class Value>
survey_case by_bin_case(const std::string& details, problem (*make)(const workload&)) {
  survey_case chosen = case_of<direct<Value>>(make, details);
  chosen.element_bytes += sizeof(int);
  return chosen;
}

// The named policies retry, or take locks, so they get only small inputs that are spread out.
problem without_queues(problem task, const workload& work) {
  const memory counts = expected_sums<unsigned>(work, always<unsigned>{1});
  if (has_bin_above(counts, longest_queue)) {
    leave_out(task, {"atomics"});
  }
  if (work.size > 1 << 18 || has_bin_above(counts, 1 << 8) || work.bins > 1 << 20) {
    leave_out(task, {"naive", "shared_memory", "warp_shuffle"});
  }
  return task;
}

std::vector<survey_case> by_bin_cases() {
  using pair = fields<float, 2>;
  return {by_bin_case<float>("minimum",
                             [](const workload& work) { return without_queues(minimum_by_bin_problem(work), work); }),
          by_bin_case<pair>("own operator",
                            [](const workload& work) { return without_queues(pairs_by_bin_problem(work), work); }),
          by_bin_case<float>("exact",
                             [](const workload& work) { return without_queues(exact_by_bin_problem(work), work); })};
}

void draw_bins_for_values(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.spread = random.keys();
  work.bins = random.between(2, random.below(4) == 0 ? 1 << 20 : 1 << 15);
}

const family by_bin_family("reduce_by_bin", by_bin_cases, draw_bins_for_values);

} // namespace
} // namespace bench
