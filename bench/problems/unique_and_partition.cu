#include "unique_and_partition.cuh"

namespace bench {
namespace {

problem unique_and_partition_of_ints(const workload& work) {
  return is_for(work, "unique_copy") ? unique_problem<int>(work) : partition_problem<int>(work);
}

const unit unique_and_partition_unit("unique_and_partition", {}, unique_and_partition_of_ints);

} // namespace
} // namespace bench
