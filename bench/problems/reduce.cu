// The plain reduce, for each type that is built.
#include "reduce.cuh"

namespace bench {
namespace {

problem plain_reduce_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) { return sum_problem<decltype(value)>(work); });
}

const unit plain_reduce_unit("reduce", built_element, plain_reduce_problem);

} // namespace
} // namespace bench
