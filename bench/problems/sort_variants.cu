// Sorts by a user's comparator.
#include "sort.cuh"

namespace bench {
namespace {

problem sort_variant_problem(const workload& work) {
  return work.twist == variant::records ? sort_problem<fields<float, 4>, reference_order>(work)
                                        : sort_problem<float, users_less>(work);
}

const unit sort_variants_unit("sort_variants", {}, sort_variant_problem);

} // namespace
} // namespace bench
