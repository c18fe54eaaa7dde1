// The calls whose size lies in device memory.
#include "../algorithm.hpp"

namespace bench {
namespace {

void describe_up_to(catalogue& all) {
  for (const char* const name : {"transform_up_to", "reduce_up_to", "scan_up_to", "histogram_up_to"}) {
    algorithm& kind = all.add(name, "up_to", {element::f32});
    kind.has_predicate = kind.makes_own_data = true;
    workload work = kind.large(element::f32);
    work.keep = 100;
    kind.add_row(work, of_peer(0.98));
    work.keep = 1;
    kind.add_row(work);
  }
}

const registration up_to_registration(describe_up_to);

} // namespace
} // namespace bench
