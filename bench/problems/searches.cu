#include "searches.cuh"

namespace bench {
namespace {

problem search_problem(const workload& work) {
  return is_for(work, "find_if")       ? find_problem<int>(work)
         : is_for(work, "lower_bound") ? lower_bound_problem<int>(work)
         : is_for(work, "merge")
             ? merge_problem<int>(work)
             : set_problem<int>(work, (work.twist == variant::plain ? set_operations[0] : work.twist).name);
}

const unit searches_unit("searches", {}, search_problem);

} // namespace
} // namespace bench
