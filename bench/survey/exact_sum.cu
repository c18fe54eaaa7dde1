// The survey's exact sums.
#include "../problems/exact_sum.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

// The named policies carry each total as hundreds of bits, and take seconds over a large input.
template <class T>
survey_case exact_sum_case() {
  return case_of<direct<T>>([](const workload& work) {
    problem task = exact_sum_problem<T>(work);
    if (work.size > 1 << 20) {
      leave_out(task, {"naive", "shared_memory", "warp_shuffle"});
    }
    return task;
  });
}

std::vector<survey_case> exact_sum_cases() { return {exact_sum_case<float>(), exact_sum_case<double>()}; }

const family exact_sum_family("exact_sum", exact_sum_cases);

} // namespace
} // namespace bench
