// Takes the comparison tool's arguments, and prints the units that the run needs. It builds in seconds, so a mistake in
// the arguments or the input is also reported before the long build.
#include "plan.hpp"
#include "problem.hpp"

#include <iostream>

int main(int argc, char** argv) try {
  const bench::options chosen = bench::parse_options(argc, argv);
  if (chosen.suite || chosen.survey) {
    std::cout << (chosen.suite ? "all\n" : "survey\n");
    return 0;
  }
  for (const bench::workload& work : bench::plan_workloads(chosen, bench::open_chosen_input(chosen))) {
    std::cout << bench::unit_for(work) << '\n';
  }
} catch (const std::exception& failure) {
  std::cerr << "compare: " << failure.what() << '\n';
  return 2;
}
