// The survey's calls whose size lies in device memory.
#include "../problems/up_to.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

std::vector<survey_case> up_to_cases() {
  return {case_of<direct<float>>([](const workload& work) {
    problem task = up_to_problem(work);
    leave_out(task, {"naive", "known size"}); // the first is far too slow, and no user can know the size for free
    return task;
  })};
}

// The reference is worked out on the host, so the counts stay modest.
void draw_count(workload& work, const survey_case& /*chosen*/, dice& random) { work.keep = random.between(1, 25); }

const family reduce_up_to_family("reduce_up_to", up_to_cases, draw_count);

} // namespace
} // namespace bench
