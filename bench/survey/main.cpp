// The program behind scripts/compare --survey.
#include "../options.hpp"
#include "../report.hpp"
#include "family.hpp"
#include "tally.hpp"

#include <algorithm>
#include <iostream>

namespace bench {
namespace {

int run_survey(const options& chosen) {
  constexpr double seconds_per_contender = 0.005;
  if (!has_gpu()) {
    throw usage_error("--survey needs a GPU, and none was found");
  }
  const std::optional<csv_file> csv = chosen.csv ? std::optional<csv_file>(*chosen.csv) : std::nullopt;
  std::vector<std::string> policies = chosen.policies;
  if (policies.empty()) {
    policies = {"naive", "shared_memory", "warp_shuffle"};
  }
  policies.emplace_back("tuned");

  const auto seed = static_cast<std::uint32_t>(chosen.seed.value_or(1));
  std::cout << machine_description() << "; seed " << seed << "\n\n";
  print_survey_heading(std::cout);
  std::vector<table> results;
  for (const auto& [work, make] : draw_survey(seed, chosen.size.value_or(INT64_MAX))) {
    if (chosen.includes(*work.kind)) {
      print_survey_line(std::cout, results.emplace_back(measure(work, make(work), policies, seconds_per_contender)));
    }
  }
  if (results.empty()) {
    throw usage_error("the survey has none of these primitives; see scripts/compare --help");
  }
  print_survey_summary(std::cout, results);
  if (csv) {
    csv->write(results);
  }
  return std::any_of(results.begin(), results.end(), std::mem_fn(&table::has_wrong_row)) ? 1 : 0;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) try {
  return bench::run_survey(bench::parse_options(argc, argv));
} catch (const std::exception& failure) {
  std::cerr << "compare: " << failure.what() << '\n';
  return 2;
}
