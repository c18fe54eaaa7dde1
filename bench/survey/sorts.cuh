// What the survey's sorts and their kin share.
#pragma once

#include "inputs.cuh"

namespace bench {

// The named policies take a second or so over a large input.
template <problem (*Make)(const workload&)>
problem with_quick_contenders(const workload& work) {
  problem task = Make(work);
  if (work.size > 1 << 18) {
    leave_out(task, {"naive", "shared_memory", "warp_shuffle"});
  }
  return task;
}

inline void draw_sort_keys(workload& work, const survey_case& /*chosen*/, dice& random) {
  constexpr std::array patterns{variant::below_thousand, variant::reversed, variant::nearly_sorted,
                                variant::few_distinct};
  if (random.below(3) == 0) {
    work.twist = patterns.at(random.below(patterns.size()));
  } else {
    work.spread = random.keys();
  }
}

} // namespace bench
