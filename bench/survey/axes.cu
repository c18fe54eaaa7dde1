// The survey's calls along axes.
#include "../problems/axes.cuh"

#include "inputs.cuh"

namespace bench {
namespace {

template <class T, class Result = T, class Op = standard_plus>
survey_case reduce_along_case() {
  return case_of<direct<T>, Op>(
      [](const workload& work) { return reduce_along_problem<T, Result, Op>(work, random_input<direct<T>>(work)); });
}

template <class T>
survey_case max_element_along_case() {
  return case_of<direct<T>>(
      [](const workload& work) { return max_element_along_problem<T>(work, random_input<direct<T>>(work)); });
}

template <class T>
survey_case scan_along_case() {
  return case_of<direct<T>, standard_plus>(
      [](const workload& work) { return scan_along_problem<T>(work, random_input<direct<T>>(work)); });
}

template <class T>
survey_case permute_case() {
  return case_of<direct<T>>(
      [](const workload& work) { return permute_problem<T>(work, random_input<direct<T>>(work)); });
}

std::vector<survey_case> reduce_along_cases() {
  return {reduce_along_case<float>(), reduce_along_case<u8, u32>(), reduce_along_case<double>(),
          reduce_along_case<float, float, users_plus>()};
}

std::vector<survey_case> max_element_along_cases() {
  return {max_element_along_case<float>(), max_element_along_case<u16>()};
}

std::vector<survey_case> scan_along_cases() {
  return {scan_along_case<float>(), scan_along_case<u64>(), scan_along_case<u16>()};
}

std::vector<survey_case> permute_cases() {
  return {permute_case<u8>(), permute_case<u16>(), permute_case<u32>(), permute_case<fields<u32, 3>>()};
}

std::vector<int64_t> shuffled_axes(int64_t rank, dice& random) {
  std::vector<int64_t> order(rank);
  std::iota(order.begin(), order.end(), 0);
  for (int64_t i = 1; i < rank; ++i) {
    std::swap(order[i], order[random.below(i + 1)]);
  }
  return order;
}

// The first extents are drawn from up to twice their fair number of digits, and the last takes what is left.
void draw_array(workload& work, const survey_case& /*chosen*/, dice& random) {
  const int64_t rank = 2 + random.below(is_for(work, "permute") ? 5 : 3);
  work.extents.assign(rank, 1);
  int64_t left = work.size;
  int64_t axes_left = rank;
  work.size = 1;
  for (const int64_t axis : shuffled_axes(rank, random)) {
    const auto most = static_cast<int64_t>(std::pow(left, 2.0 / static_cast<double>(axes_left + 1)));
    work.extents[axis] = axes_left-- == 1 || most < 2 ? left : random.between(2, most);
    left /= work.extents[axis];
    work.size *= work.extents[axis];
  }
  work.axes = shuffled_axes(rank, random);
  if (!is_for(work, "permute")) {
    work.axes.resize(is_for(work, "reduce_along") ? 1 + random.below(rank - 1) : 1);
    std::sort(work.axes.begin(), work.axes.end());
  }
}

const family reduce_along_family("reduce_along", reduce_along_cases, draw_array);
const family max_element_along_family("max_element_along", max_element_along_cases, draw_array);
const family scan_along_family("scan_along", scan_along_cases, draw_array);
const family permute_family("permute", permute_cases, draw_array);

} // namespace
} // namespace bench
