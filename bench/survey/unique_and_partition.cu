// The survey's unique_copy and partition_copy.
#include "../problems/unique_and_partition.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

std::vector<survey_case> unique_cases() {
  return {case_of<direct<u16>>(unique_problem<u16>), case_of<direct<u64>>(unique_problem<u64>),
          case_of<direct<fields<u32, 3>>>(unique_problem<fields<u32, 3>>)};
}

void draw_runs(workload& work, const survey_case& /*chosen*/, dice& random) { work.length = random.between(1, 4096); }

std::vector<survey_case> partition_cases() {
  return {case_of<direct<u8>>(partition_problem<u8>), case_of<direct<float>>(partition_problem<float>),
          case_of<direct<fields<u64, 3>>>(partition_problem<fields<u64, 3>>)};
}

void draw_sides(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.spread = random.keys();
  work.keep = random.below(101);
}

const family unique_family("unique_copy", unique_cases, draw_runs);
const family partition_family("partition_copy", partition_cases, draw_sides);

} // namespace
} // namespace bench
