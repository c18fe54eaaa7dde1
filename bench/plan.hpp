// From the command line to a list of workloads.
#pragma once

#include "input_file.hpp"
#include "options.hpp"

namespace bench {

std::optional<input_file> open_chosen_input(const options& chosen);

// Throws usage_error if the options do not suit the file, or the data does not fit in memory.
std::vector<workload> plan_workloads(const options& chosen, const std::optional<input_file>& file);

} // namespace bench
