// The hardware counters that explain a call's time, from Nsight Compute's output.
#pragma once

#include <map>
#include <string>

namespace bench {

// Over all kernels of one call. NaN for what the chip does not count.
struct counters {
  int kernels = 0;
  double load_requests = 0; // to global memory; a request is one warp's instruction
  double load_sectors = 0;
  double store_requests = 0;
  double store_sectors = 0;
  double dram_bytes = 0;
  double bank_conflicts = 0;
  double global_atomics = 0; // sectors that L2 updated
  double shared_atomics = 0; // warps' instructions
  double occupancy = 0;      // from 0 to 1, weighted by the kernels' times
};

// What to ask for, with commas between.
std::string metric_names();

// The profiled program prints this and a label for each call, and starts each call with a kernel of this name.
inline constexpr const char* label_prefix = "profiled: ";
inline constexpr const char* marker_name = "profile_marker_kernel";

// By label. Throws if the output does not have each labelled call.
std::map<std::string, counters> parse_profile(const std::string& output);

} // namespace bench
