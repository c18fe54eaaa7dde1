#include "segmented_sort.cuh"

namespace bench {
namespace {

const unit segmented_sort_unit("segmented_sort", {}, segmented_sort_problem<float>);

} // namespace
} // namespace bench
