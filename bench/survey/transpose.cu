// The survey's transposes.
#include "../problems/transpose.cuh"
#include "inputs.cuh"

namespace bench {
namespace {

template <class T>
survey_case transpose_case() {
  return case_of<direct<T>>([](const workload& work) {
    return transpose_problem_of<T>(work, random_input<direct<T>>(work), std::is_floating_point_v<T>);
  });
}

std::vector<survey_case> transpose_cases() {
  return {transpose_case<u8>(),
          transpose_case<u16>(),
          transpose_case<float>(),
          transpose_case<double>(),
          transpose_case<fields<u8, 3>>(),
          transpose_case<fields<u32, 3>>(),
          transpose_case<fields<u32, 4>>(),
          transpose_case<fields<u64, 3>>(),
          transpose_case<fields<u32, 16>>(),
          transpose_case<fields<u32, 25>>()};
}

void draw_shape(workload& work, const survey_case& /*chosen*/, dice& random) {
  const int64_t size = std::max<int64_t>(work.size, 4);
  const int64_t elements = random.below(2) == 0 ? size : random.between(4, std::min<int64_t>(size, 1 << 20));
  const int64_t side = random.between(2, static_cast<int64_t>(std::sqrt(elements)));
  work.rows = random.below(2) == 0 ? side : elements / side;
  work.batch = size / elements;
  work.size = work.batch * side * (elements / side);
}

const family transpose_family("transpose", transpose_cases, draw_shape);

} // namespace
} // namespace bench
