// The plain histogram, for each type that is built.
#include "histogram.cuh"

namespace bench {
namespace {

problem plain_histogram_problem(const workload& work) {
  return with_element_type<true>(work.type, [&](auto value) { return even_problem<decltype(value)>(work); });
}

const unit plain_histogram_unit("histogram", built_element, plain_histogram_problem);

} // namespace
} // namespace bench
