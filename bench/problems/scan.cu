// The plain scan, for each type that is built.
#include "scan.cuh"

namespace bench {
namespace {

problem plain_scan_problem(const workload& work) {
  return with_element_type(work.type, [&](auto value) {
    return typed_scan_problem<decltype(value)>(work, input_for<decltype(value)>(work));
  });
}

const unit plain_scan_unit("scan", built_element, plain_scan_problem);

} // namespace
} // namespace bench
