// The suite: samples of the whole surface of types, sizes, shapes and bin counts, with what tuned aims for on an H100.
#pragma once

#include "workload.hpp"

namespace bench {

// A ratio of speeds within one run.
struct goal {
  std::string against; // "limit", "peer" for the fastest one, or a peer's name
  double ratio;
};

struct suite_entry {
  workload work;
  std::vector<goal> goals; // none for a point of a sweep
};

std::vector<suite_entry> suite_entries();

} // namespace bench
