// The survey's searches, merges and set operations.
#include "../problems/searches.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

using record = fields<u32, 3>;

std::vector<survey_case> find_cases() {
  return {case_of<direct<u8>>(find_problem<u8>), case_of<direct<float>>(find_problem<float>),
          case_of<direct<record>>(find_problem<record>)};
}

void draw_match(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.keep = random.below(2) == 0 ? 100 : random.below(100);
}

std::vector<survey_case> bound_cases() {
  return {case_of<direct<float>>(lower_bound_problem<float>), case_of<direct<u64>>(lower_bound_problem<u64>),
          case_of<direct<record>>(lower_bound_problem<record>)};
}

void draw_table(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.spread = random.keys();
  work.bins = random.between(2, 1 << 25);
}

std::vector<survey_case> merge_cases() {
  return {case_of<direct<u16>>(merge_problem<u16>), case_of<direct<float>>(merge_problem<float>),
          case_of<direct<u64>>(merge_problem<u64>), case_of<direct<record>>(merge_problem<record>)};
}

void draw_second_range(workload& work, const survey_case& /*chosen*/, dice& random) { work.spread = random.keys(); }

template <class T>
survey_case set_case() {
  return case_of<direct<T>>([](const workload& work) { return set_problem<T>(work, work.details); });
}

std::vector<survey_case> set_cases() { return {set_case<u16>(), set_case<float>(), set_case<u64>()}; }

void draw_operation(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.spread = random.keys();
  work.details = set_operations.at(random.below(2)).name;
}

const family find_family("find_if", find_cases, draw_match);
const family bound_family("lower_bound", bound_cases, draw_table);
const family merge_family("merge", merge_cases, draw_second_range);
const family set_family("set_operation", set_cases, draw_operation);

} // namespace
} // namespace bench
