// The one seed behind all random data and all of the executor's schedules.
#pragma once

#include <cstdlib>

namespace test {

inline unsigned base_seed() {
  const char* const chosen = std::getenv("GPUPRIM_SEED");
  return chosen != nullptr ? static_cast<unsigned>(std::strtoul(chosen, nullptr, 10)) : 1;
}

} // namespace test
