// The comparison tool behind scripts/compare.
#include "plan.hpp"
#include "report.hpp"

#include <filesystem>
#include <iostream>

namespace bench {
namespace {

problem set_up(const workload& work) {
  constexpr std::array makers{transform_problem, reduce_problem, scan_problem, histogram_problem, transpose_problem};
  return makers.at(static_cast<std::size_t>(work.kind))(work);
}

int run(const options& chosen) {
  std::optional<csv_file> csv;
  if (chosen.csv) {
    std::error_code ignored;
    if (chosen.input && std::filesystem::equivalent(*chosen.input, *chosen.csv, ignored)) {
      throw usage_error("--csv would overwrite the input");
    }
    csv.emplace(*chosen.csv);
  }
  const std::optional<input_file> file =
      chosen.input ? std::optional(open_input(*chosen.input, chosen.type)) : std::nullopt;
  const std::vector<workload> plan = plan_workloads(chosen, file);
  const user_data data = file ? read_input(*file) : user_data{};
  const std::vector<std::string> policies = has_gpu() ? chosen.policies : std::vector<std::string>{"host"};

  std::cout << machine_description() << '\n' << std::flush;
  bool all_right = true;
  for (workload work : plan) {
    work.data = file ? &data : nullptr;
    if (work.size == 0) {
      std::cout << '\n' << name_of(work.kind) << ": the data is empty, so there is nothing to time\n";
      continue;
    }
    const table result = measure(work, set_up(work), policies);
    print_table(std::cout, result);
    all_right &= !result.has_wrong_row();
    if (csv) {
      csv->add(result);
    }
  }
  if (csv) {
    csv->commit();
  }
  return all_right ? 0 : 1;
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
  try {
    const bench::options chosen = bench::parse_options(argc, argv);
    if (chosen.help) {
      std::cout << bench::help_text;
      return 0;
    }
    return bench::run(chosen);
  } catch (const std::exception& failure) {
    std::cerr << "compare: " << failure.what() << '\n';
    return 2;
  }
}
