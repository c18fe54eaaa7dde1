#include "elementwise.cuh"

namespace bench {
namespace {

problem elementwise_of_ints(const workload& work) {
  return elementwise_problem<int>(work, (work.twist == variant::plain ? elementwise_calls[0] : work.twist).name);
}

const unit elementwise_unit("elementwise", {}, elementwise_of_ints);

} // namespace
} // namespace bench
