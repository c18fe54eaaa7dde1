// The survey's sorts.
#include "../problems/sort.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

// The named policies take a second or so over a large input.
template <problem (*Make)(const workload&)>
problem with_quick_contenders(const workload& work) {
  problem task = Make(work);
  if (work.size > 1 << 18) {
    leave_out(task, {"naive", "shared_memory", "warp_shuffle"});
  }
  return task;
}

template <class T, class Less = gpuprim::default_less>
survey_case sort_case() {
  return case_of<direct<T>>(with_quick_contenders<sort_problem<T, Less>>,
                            std::is_same_v<Less, gpuprim::default_less> ? "" : "own comparator");
}

std::vector<survey_case> sort_cases() {
  return {sort_case<std::int16_t>(),
          sort_case<float>(),
          sort_case<double>(),
          sort_case<fields<u32, 3>, reference_order>(),
          case_of<direct<u32>>(with_quick_contenders<sort_by_key_problem<u32>>, "with values"),
          case_of<direct<std::int64_t>>(with_quick_contenders<sort_by_key_problem<std::int64_t>>, "with values")};
}

void draw_sort_keys(workload& work, const survey_case& /*chosen*/, dice& random) {
  constexpr std::array patterns{variant::below_thousand, variant::reversed, variant::nearly_sorted,
                                variant::few_distinct};
  if (random.below(3) == 0) {
    work.twist = patterns.at(random.below(patterns.size()));
  } else {
    work.spread = random.keys();
  }
}

const family sort_family("sort", sort_cases, draw_sort_keys);

} // namespace
} // namespace bench
