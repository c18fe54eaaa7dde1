// The survey's elementwise calls.
#include "../problems/elementwise.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

template <class T>
survey_case elementwise_case() {
  return case_of<direct<T>>([](const workload& work) { return elementwise_problem<T>(work, work.details); });
}

std::vector<survey_case> elementwise_cases() {
  return {elementwise_case<u8>(), elementwise_case<float>(), elementwise_case<u64>(),
          elementwise_case<fields<u32, 3>>()};
}

void draw_call(workload& work, const survey_case& /*chosen*/, dice& random) {
  work.details = elementwise_calls.at(random.below(calls_of_any_type)).name;
}

const family elementwise_family("elementwise", elementwise_cases, draw_call);

} // namespace
} // namespace bench
