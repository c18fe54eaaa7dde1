// The plain sort, for each type that is built.
#include "sort.cuh"

namespace bench {
namespace {

problem plain_sort_problem(const workload& work) {
  return with_element_type<true>(work.type, [&](auto key) { return sort_problem<decltype(key)>(work); });
}

const unit plain_sort_unit("sort", built_element, plain_sort_problem);

} // namespace
} // namespace bench
