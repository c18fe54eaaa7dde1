// The survey's sorts.
#include "../problems/sort.cuh"

#include "sorts.cuh"

namespace bench {
namespace {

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

const family sort_family("sort", sort_cases, draw_sort_keys);

} // namespace
} // namespace bench
