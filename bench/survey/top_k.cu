// The survey's top_k.
#include "../problems/top_k.cuh"

#include "sorts.cuh"

namespace bench {
namespace {

std::vector<survey_case> top_k_cases() { return {case_of<direct<float>>(with_quick_contenders<top_k_problem>)}; }

void draw_top(workload& work, const survey_case& chosen, dice& random) {
  draw_sort_keys(work, chosen, random);
  work.top = random.between(1, std::min<int64_t>(work.size, random.below(2) == 0 ? 256 : 100'000));
}

const family top_k_family("top_k", top_k_cases, draw_top);

} // namespace
} // namespace bench
