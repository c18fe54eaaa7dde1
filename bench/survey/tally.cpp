#include "tally.hpp"

#include "../report.hpp"
#include "family.hpp"

#include <algorithm>
#include <iomanip>

namespace bench {
namespace {

// How tuned did on one workload. One that it failed counts as lost.
struct standing {
  const table* result;
  const row* tuned = nullptr;
  const row* rival = nullptr; // the fastest peer or named policy

  explicit standing(const table& measured) : result(&measured) {
    for (const row& line : measured.rows) {
      const row*& best = line.name == "tuned" ? tuned : rival;
      if (line.outcome == verdict::right && (best == nullptr || line.time.median < best->time.median)) {
        best = &line;
      }
    }
  }

  [[nodiscard]] double speed_over(double seconds) const { return tuned != nullptr ? seconds / tuned->time.median : 0; }
  [[nodiscard]] double vs_rival() const { return speed_over(rival->time.median); }
  [[nodiscard]] double of_limit() const { return speed_over(result->limit_seconds); }
};

using standings = std::vector<standing>;
using measure_of = double (standing::*)() const;

void print_cells(std::ostream& out, const std::vector<std::string>& cells, const std::string& text) {
  constexpr std::array widths{10, 9, 15, 9};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    out << std::setw(widths.at(i)) << cells[i];
  }
  out << "  " << text << '\n' << std::flush;
}

void print_count(std::ostream& out, const std::string& what, const standings& all, measure_of figure, double least) {
  const auto count =
      std::count_if(all.begin(), all.end(), [&](const standing& one) { return (one.*figure)() >= least; });
  out << what << ": " << count << " of " << all.size();
  if (!all.empty()) {
    out << " (" << fixed(100 * static_cast<double>(count) / static_cast<double>(all.size()), 1) << "%)";
  }
  out << '\n';
}

void print_worst(std::ostream& out, const std::string& heading, standings all, measure_of figure) {
  constexpr std::size_t worst_count = 10;
  std::sort(all.begin(), all.end(),
            [&](const standing& a, const standing& b) { return (a.*figure)() < (b.*figure)(); });
  out << '\n' << heading << '\n';
  for (std::size_t i = 0; i < std::min(worst_count, all.size()); ++i) {
    print_survey_line(out, *all[i].result);
  }
}

} // namespace

void print_survey_heading(std::ostream& out) {
  print_cells(out, {"tuned, us", "of limit", "fastest rival", "vs rival"}, "workload");
}

void print_survey_line(std::ostream& out, const table& result) {
  const standing one(result);
  std::string text = describe(result.work);
  for (const row& line : result.rows) {
    if (line.outcome != verdict::right) {
      text += "; " + line.name + (line.outcome == verdict::wrong ? ": WRONG RESULT" : ": out of memory");
    }
  }
  print_cells(out,
              {one.tuned != nullptr ? fixed(one.tuned->time.median * 1e6, 1) : "-",
               fixed(100 * one.of_limit(), 1) + "%", one.rival != nullptr ? one.rival->name : "-",
               one.rival != nullptr ? fixed(one.vs_rival(), 2) + "x" : "-"},
              text);
}

void print_survey_summary(std::ostream& out, const std::vector<table>& results) {
  standings contested;
  standings large;
  for (const table& result : results) {
    const standing one(result);
    if (one.rival != nullptr) {
      contested.push_back(one);
    }
    if (result.bytes_moved >= large_bytes) {
      large.push_back(one);
    }
  }
  print_worst(out, "The worst against the fastest peer or named policy:", contested, &standing::vs_rival);
  print_worst(out, "The large workloads that are furthest from the limit:", large, &standing::of_limit);
  out << '\n';
  print_count(out, "Within 5% of every peer and named policy", contested, &standing::vs_rival, 0.95);
  print_count(out, "At least 0.8 times as fast as each", contested, &standing::vs_rival, 0.8);
  print_count(out, "Large workloads at half of the limit or more", large, &standing::of_limit, 0.5);
}

} // namespace bench
