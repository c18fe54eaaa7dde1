// The suite's report: a line for each workload, then each algorithm's median and worst row.
#pragma once

#include "algorithm.hpp"
#include "runner.hpp"

#include <map>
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
  std::map<std::string, std::vector<ranked_line>> with_peers_; // by algorithm
  std::vector<std::string> short_of_goal_;
  int with_goals_ = 0;
};

} // namespace bench
