// The survey's weighted histograms.
#include "../problems/weighted_histogram.cuh"
#include "inputs.cuh"

namespace bench {
namespace {

template <class Weight>
survey_case weighted_case() {
  survey_case chosen = case_of<direct<Weight>>([](const workload& work) {
    problem task = weighted_problem<Weight>(work);
    const memory counts = expected_sums<unsigned>(work, always<unsigned>{1});
    if (has_bin_above(counts, longest_queue)) {
      leave_out(task, {"naive", "atomics"});
    }
    // The named policies add a struct under one of a few thousand locks, at microseconds for each turn.
    if (std::is_class_v<Weight> && (work.size > 1 << 18 || has_bin_above(counts, 1 << 8))) {
      leave_out(task, {"naive", "shared_memory", "warp_shuffle"});
    }
    if (work.bins > 1 << 20) { // each of dozens of windows would read every sample
      leave_out(task, {"shared_memory"});
    }
    return task;
  });
  chosen.element_bytes += sizeof(int);
  return chosen;
}

std::vector<survey_case> weighted_cases() {
  return {weighted_case<float>(), weighted_case<double>(),           weighted_case<u32>(),
          weighted_case<u64>(),   weighted_case<fields<float, 2>>(), weighted_case<fields<double, 4>>()};
}

void draw_weighted(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.spread = random.keys();
  work.bins = random.between(2, random.below(4) == 0 ? 1 << 22 : 1 << 15);
}

const family weighted_family("weighted_histogram", weighted_cases, draw_weighted);

} // namespace
} // namespace bench
