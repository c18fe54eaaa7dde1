// Weights of one number.
#include "weighted_histogram.cuh"

namespace bench {
namespace {

problem weighted_numbers_problem(const workload& work) {
  return work.type == element::f64 ? weighted_problem<double>(work) : weighted_problem<float>(work);
}

const unit weighted_histogram_unit("weighted_histogram", {}, weighted_numbers_problem);

} // namespace
} // namespace bench
