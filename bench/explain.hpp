// --explain: the tool runs itself under Nsight Compute, where it makes each call once and times nothing.
#pragma once

#include "runner.hpp"

namespace bench {

class explanation {
public:
  // Runs `program` with `arguments` under the profiler. A usage_error says what to do if that is missing or forbidden.
  explanation(const std::string& program, const std::vector<std::string>& arguments);

  void add_to(table& result) const;

private:
  std::map<std::string, counters> by_label_;
};

// The other side.
bool is_under_profiler();
void run_under_profiler(const workload& work, const problem& task, const std::vector<std::string>& policies);

} // namespace bench
