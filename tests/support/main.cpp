// Runs the doctest cases of one suite. Without a GPU, those that need one are counted and reported as skipped.
//
//   unit_tests <host|gpu|large> [--small] [doctest's options]
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "gpu.hpp"
#include "random.hpp"

#include <cstdio>
#include <string>
#include <vector>

namespace {

unsigned selected_cases = 0;

struct case_counter : doctest::IReporter {
  explicit case_counter(const doctest::ContextOptions& /*options*/) {}

  void report_query(const doctest::QueryData& query) override {
    selected_cases = query.run_stats->numTestCasesPassingFilters;
  }
  void test_run_end(const doctest::TestRunStats& run) override { selected_cases = run.numTestCasesPassingFilters; }

  void test_run_start() override {}
  void test_case_start(const doctest::TestCaseData& /*test*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*test*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
};

} // namespace

REGISTER_LISTENER("case_counter", 1, case_counter);

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty()) {
    std::puts("usage: unit_tests <host|gpu|large> [--small] [doctest's options]");
    return 2;
  }
  test::small_sizes = arguments.size() > 1 && arguments[1] == "--small";
  const bool skips = arguments[0] != "host" && !test::has_gpu();

  doctest::Context context(argc, argv);
  context.addFilter("test-suite", arguments[0].c_str());
  context.setOption("count", skips);
  const int status = context.run();

  if (selected_cases == 0) {
    std::puts("No test case matches.");
    return 2;
  }
  if (skips) {
    std::printf("Skipped %u test cases: there is no GPU.\n", selected_cases);
    return test::skipped_status;
  }
  if (status != 0) {
    std::printf("Repeat with GPUPRIM_SEED=%u\n", test::base_seed());
  }
  return status;
}
