#include "explain.hpp"

#include "command.hpp"
#include "report.hpp"

#include <cstdlib>
#include <iostream>

namespace bench {
namespace {

constexpr const char* profiled_variable = "GPUPRIM_COMPARE_IS_PROFILED";

std::string label_of(const workload& work, const std::string& contender) { return contender + " on " + describe(work); }

} // namespace

explanation::explanation(const std::string& program, const std::vector<std::string>& arguments) {
  constexpr int command_not_found = 127;
  // Left to itself, the profiler would lock the GPU's clocks.
  std::string command = std::string(profiled_variable) +
                        "=1 LC_ALL=C ncu --csv --print-units base --clock-control none" +
                        " --profile-from-start off --metrics " + metric_names() + ' ' + shell_quoted(program);
  for (const std::string& argument : arguments) {
    command += ' ' + shell_quoted(argument);
  }
  const command_result profiler = run_command(command + " 2>&1");

  if (profiler.status == command_not_found) {
    throw usage_error(
        "--explain needs Nsight Compute, but ncu is not on the PATH. It comes with the CUDA Toolkit, and as "
        "nsight-compute from conda-forge");
  }
  if (profiler.output.find("ERR_NVGPUCTRPERM") != std::string::npos) {
    throw usage_error(
        "--explain may not read the GPU's counters. Run it as root (in a container, with --cap-add=SYS_ADMIN), "
        "or have an administrator load the nvidia module with NVreg_RestrictProfilingToAdminUsers=0");
  }
  if (profiler.status != 0) {
    constexpr std::size_t most_shown = 2000;
    throw std::runtime_error(
        "Nsight Compute failed. If another profiler or monitor holds the counters, stop that. It said:\n" +
        profiler.output.substr(0, most_shown));
  }
  by_label_ = parse_profile(profiler.output);
}

void explanation::add_to(table& result) const {
  for (row& line : result.rows) {
    if (const auto found = by_label_.find(label_of(result.work, line.name)); found != by_label_.end()) {
      line.profile = found->second;
    }
  }
}

bool is_under_profiler() { return std::getenv(profiled_variable) != nullptr; }

void run_under_profiler(const workload& work, const problem& task, const std::vector<std::string>& policies) {
  const auto put_input_back = [&] {
    if (task.in_place) {
      task.out.copy_from(task.first.data());
    }
    if (task.restore) {
      task.restore(task.out);
    }
  };
  for (const contender& entrant : task.contenders) {
    const auto run = [&] { entrant.run(task.addresses()); };
    const auto warm_up = [&] {
      put_input_back();
      run();
    };
    if (entrant.where == side::gpu && is_chosen(entrant, policies) && fits_in_memory(warm_up)) {
      put_input_back();
      profile_call(run);
      std::cout << label_prefix << label_of(work, entrant.name) << '\n' << std::flush;
    }
  }
}

} // namespace bench
