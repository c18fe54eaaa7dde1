// The calls whose size lies in device memory.
#include "up_to.cuh"

namespace bench {
namespace {

const unit up_to_unit("up_to", {}, up_to_problem);

} // namespace
} // namespace bench
