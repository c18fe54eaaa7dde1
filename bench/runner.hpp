// Checks and times every contender of a workload.
#pragma once

#include "counters.hpp"
#include "problem.hpp"

#include <optional>

namespace bench {

struct timing {
  double median = 0; // seconds
  double spread = 0; // interquartile range over median
  int runs = 0;
};

enum class verdict : std::uint8_t { right, wrong, out_of_memory };

struct row {
  std::string name;
  bool is_peer = false;
  verdict outcome = verdict::right;
  timing time;                                    // only when right
  std::optional<counters> profile = std::nullopt; // only with --explain
};

struct table {
  workload work;
  int64_t bytes_moved = 0;
  limit bound = limit::copy;
  double limit_seconds = 0;
  std::vector<row> rows;
  std::string note;

  [[nodiscard]] double gigabytes_per_second(double seconds) const {
    return static_cast<double>(bytes_moved) / seconds / 1e9;
  }
  [[nodiscard]] const row* fastest_peer() const;
  [[nodiscard]] bool has_wrong_row() const;
};

inline constexpr double usual_budget_seconds = 0.25;

// Stops after 21 calls, or once they have taken the budget.
timing time_repeatedly(
    const std::function<void()>& run, side where, double budget_seconds = usual_budget_seconds,
    const std::function<void()>& prepare = [] {});

// Calls `run`, and gives false if that runs out of memory.
bool fits_in_memory(const std::function<void()>& run);

// Peers always run. Of gpuprim's policies, only those named do, or all if none is.
bool is_chosen(const contender& entrant, const std::vector<std::string>& policies);

table measure(const workload& work, const problem& task, const std::vector<std::string>& policies,
              double budget_seconds = usual_budget_seconds);

} // namespace bench
