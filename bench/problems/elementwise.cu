#include "elementwise.cuh"

namespace bench {
namespace {

const unit elementwise_unit("elementwise", {}, [](const workload& work) {
  return elementwise_problem<int>(work, (work.twist == variant::plain ? elementwise_calls[0] : work.twist).name);
});

} // namespace
} // namespace bench
