// The survey's sorts of segments.
#include "../problems/segmented_sort.cuh"

#include "sorts.cuh"

namespace bench {
namespace {

template <class T>
survey_case segmented_sort_case() {
  return case_of<direct<T>>(with_quick_contenders<segmented_sort_problem<T>>);
}

std::vector<survey_case> segmented_sort_cases() { return {segmented_sort_case<float>(), segmented_sort_case<u64>()}; }

void draw_sorted_segments(workload& work, const survey_case& chosen, dice& random) {
  constexpr int64_t longest = 1 << 20; // CUB gives each segment one block, and takes seconds over longer ones
  draw_sort_keys(work, chosen, random);
  const int64_t kind = random.below(10);
  work.cut = kind == 0 ? segmentation::mixed : kind <= 4 ? segmentation::equal : segmentation::offsets;
  if (work.cut != segmentation::mixed) {
    work.length = random.between(2, std::clamp<int64_t>(work.size, 2, random.below(2) == 0 ? 256 : longest));
  }
}

const family segmented_sort_family("segmented_sort", segmented_sort_cases, draw_sorted_segments);

} // namespace
} // namespace bench
