// Exact sums of floats and doubles.
#include "exact_sum.cuh"

namespace bench {
namespace {

problem exact_numbers_problem(const workload& work) {
  return work.type == element::f64 ? exact_sum_problem<double>(work) : exact_sum_problem<float>(work);
}

const unit exact_sum_unit("exact_sum", {}, exact_numbers_problem);

} // namespace
} // namespace bench
