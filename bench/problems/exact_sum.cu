// Exact sums of floats and doubles.
#include "exact_sum.cuh"

namespace bench {
namespace {

problem exact_numbers_problem(const workload& work) {
  if (work.data != nullptr) {
    throw usage_error("exact_sum makes numbers whose sum it knows, so it does not go with --input");
  }
  return work.type == element::f64 ? exact_sum_problem<double>(work) : exact_sum_problem<float>(work);
}

const unit exact_sum_unit("exact_sum", {}, exact_numbers_problem);

} // namespace
} // namespace bench
