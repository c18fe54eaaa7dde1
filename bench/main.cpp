// The comparison tool behind scripts/compare.
#include "explain.hpp"
#include "plan.hpp"
#include "report.hpp"
#include "scorecard.hpp"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace bench {
namespace {

std::optional<explanation> explain(const options& chosen) {
  if (!chosen.explain) {
    return std::nullopt;
  }
  if (!has_gpu()) {
    throw usage_error("--explain needs a GPU, and none was found");
  }
  std::cerr << "Profiling with Nsight Compute ...\n";
  return explanation(std::filesystem::read_symlink("/proc/self/exe"), chosen.arguments);
}

std::vector<workload> workloads_with_data(const options& chosen) {
  const std::optional<input_file> file = open_chosen_input(chosen);
  std::vector<workload> plan = plan_workloads(chosen, file);
  const auto data = file ? std::make_shared<const user_data>(read_input(*file)) : nullptr;
  for (workload& work : plan) {
    work.data = data;
  }
  return plan;
}

std::vector<table> run_tables(const options& chosen) {
  const std::vector<workload> plan = workloads_with_data(chosen);
  const std::vector<std::string> policies = has_gpu() ? chosen.policies : std::vector<std::string>{"host"};
  const std::optional<explanation> counters = explain(chosen);

  std::cout << machine_description() << '\n' << std::flush;
  std::vector<table> results;
  for (const workload& work : plan) {
    if (work.size == 0) {
      std::cout << '\n' << work.kind->name << ": the data is empty, so there is nothing to time\n";
      continue;
    }
    table& result = results.emplace_back(measure(work, set_up(work), policies));
    if (counters) {
      counters->add_to(result);
    }
    print_table(std::cout, result);
  }
  return results;
}

std::vector<table> run_suite(const options& chosen) {
  if (!has_gpu()) {
    throw usage_error("--suite needs a GPU, and none was found");
  }
  std::vector<std::string> policies = chosen.policies;
  policies.emplace_back("tuned");

  std::cout << machine_description() << '\n';
  scorecard card(std::cout);
  std::vector<table> results;
  for (const algorithm& kind : all_algorithms()) {
    if (chosen.includes(kind)) {
      for (const suite_entry& entry : kind.suite) {
        card.add(entry.aims, results.emplace_back(measure(entry.work, set_up(entry.work), policies)));
      }
    }
  }
  card.print_summary();
  return results;
}

int run(const options& chosen) {
  if (chosen.survey) {
    throw usage_error("the survey is a program of its own, which scripts/compare --survey builds and runs");
  }
  if (is_under_profiler()) {
    for (const workload& work : workloads_with_data(chosen)) {
      if (work.size > 0) {
        run_under_profiler(work, set_up(work), chosen.policies);
      }
    }
    return 0;
  }
  std::optional<csv_file> csv;
  if (chosen.csv) {
    std::error_code ignored;
    if (chosen.input && std::filesystem::equivalent(locate_input(*chosen.input).path, *chosen.csv, ignored)) {
      throw usage_error("--csv would overwrite the input");
    }
    csv.emplace(*chosen.csv);
  }
  const std::vector<table> results = chosen.suite ? run_suite(chosen) : run_tables(chosen);
  if (csv) {
    csv->write(results);
  }
  return std::any_of(results.begin(), results.end(), [](const table& result) { return result.has_wrong_row(); }) ? 1
                                                                                                                 : 0;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
  try {
    return bench::run(bench::parse_options(argc, argv));
  } catch (const std::exception& failure) {
    std::cerr << "compare: " << failure.what() << '\n';
    return 2;
  }
}
