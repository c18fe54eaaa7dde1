// The suite's report: a line for each workload, then the geometric mean and the worst rows.
#pragma once

#include "algorithm.hpp"
#include "runner.hpp"

#include <ostream>

namespace bench {

class scorecard {
public:
  explicit scorecard(std::ostream& out);

  void add(const goals& aims, const table& result);
  void print_summary();

private:
  struct ranked_line {
    double vs_peer;
    std::string text;
  };

  std::ostream& out_;
  std::vector<ranked_line> with_peers_;
  std::vector<std::string> short_of_goal_;
  int with_goals_ = 0;
};

} // namespace bench
