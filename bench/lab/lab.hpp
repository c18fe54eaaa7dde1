// What an experiment gives: panels, each of which becomes a table and a chart.
#pragma once

#include "../runner.hpp"

namespace lab {

using std::int64_t;

struct point {
  std::string series;
  std::string x;
  double y;
};

struct panel {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<point> points = {};

  void add(const std::string& series, const std::string& x, double y) { points.push_back({series, x, y}); }
  void add(const std::string& series, int64_t x, double y) { add(series, std::to_string(x), y); }
};

using panels = std::vector<panel>;

struct wrong_result : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// With --small, sizes shrink.
inline bool is_small = false;
inline int sized(int small, int full) { return is_small ? small : full; }

panels coalescing();
panels layout();
panels banks();
panels atomics();
panels divergence();
panels constant();
panels matmul();
panels collectives();

} // namespace lab
