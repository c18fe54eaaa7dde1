// The calls whose size lies in device memory.
#include "up_to.cuh"

namespace bench {
namespace {

problem own_data_up_to_problem(const workload& work) {
  if (work.data != nullptr) {
    throw usage_error(work.kind->name + " makes its own data, so it does not go with --input");
  }
  return up_to_problem(work);
}

const unit up_to_unit("up_to", {}, own_data_up_to_problem);

} // namespace
} // namespace bench
