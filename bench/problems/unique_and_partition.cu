#include "unique_and_partition.cuh"

namespace bench {
namespace {

const unit unique_and_partition_unit("unique_and_partition", {}, [](const workload& work) {
  return is_for(work, "unique_copy") ? unique_problem<int>(work) : partition_problem<int>(work);
});

} // namespace
} // namespace bench
