// What cannot be seen from outside the comparison tool: the elements that it reads, and how it treats a wrong result or
// the profiler's answers.
#include "../../bench/explain.hpp"
#include "../../bench/input_file.hpp"
#include "../../bench/report.hpp"
#include "../../bench/survey/family.hpp"
#include "../../bench/survey/tally.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

TEST_CASE("a big-endian array in Fortran order is read row by row" * doctest::test_suite("host")) {
  const std::string header = "{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }\n";
  std::ofstream("fortran.npy", std::ios::binary)
      << std::string("\x93NUMPY\x01\x00", 8) << static_cast<char>(header.size()) << '\0' << header << "AaDdBbEeCcFf";
  const bench::user_data data = bench::read_input(bench::open_input("fortran.npy", {}));
  CHECK(std::string(data.bytes.begin(), data.bytes.end()) == "aAbBcCdDeEfF");
  CHECK(std::remove("fortran.npy") == 0);
}

TEST_CASE("each problem's check catches one wrong element, and the row is shown as wrong" *
          doctest::test_suite("host")) {
  REQUIRE(bench::all_algorithms().size() >= 20);
  for (const bench::algorithm& kind : bench::all_algorithms()) {
    bench::workload work;
    work.kind = &kind;
    INFO(kind.name);
    work.size = 6000;
    work.rows = 60;
    work.bins = 10;
    work.channels = 3;
    work.length = 70;
    work.keep = 50;
    work.top = 5;
    work.extents = {60, 100};
    work.axes = kind.name == "permute" ? std::vector<std::int64_t>{1, 0} : std::vector<std::int64_t>{0};
    bench::problem task = bench::set_up(work);
    task.contenders.push_back(task.contenders.front()); // not every problem has a peer on the host
    bench::contender& host = task.contenders.front();
    host.publish = [publish = host.publish](const bench::operands& at) {
      if (publish) {
        publish(at);
      }
      at.result<char>()[2] ^= 1;
    };

    const bench::table result = bench::measure(work, task, {});
    CHECK(result.has_wrong_row());
    CHECK(result.rows.front().time.runs == 0);
    CHECK(result.rows.back().outcome == bench::verdict::right);
    std::ostringstream text;
    bench::print_table(text, result);
    CHECK(text.str().find("WRONG RESULT") != std::string::npos);
  }
}

TEST_CASE("a seed decides the survey's workloads, large and small" * doctest::test_suite("host")) {
  static const bench::family scans("scan", [] { return std::vector<bench::survey_case>{{"odd", 3, "", nullptr}}; });
  const auto sizes = [](std::uint32_t seed, std::int64_t most = INT64_MAX) {
    std::vector<std::int64_t> drawn;
    for (const auto& one : bench::draw_survey(seed, most)) {
      drawn.push_back(one.work.size);
    }
    return drawn;
  };
  const std::vector<std::int64_t> first = sizes(1);
  CHECK(first == sizes(1));
  CHECK(first != sizes(2));
  CHECK(std::count_if(first.begin(), first.end(), [](auto size) { return 3 * size >= bench::large_bytes; }) >= 20);
  CHECK(sizes(1, 100) == std::vector<std::int64_t>(40, 100));
}

TEST_CASE("the survey counts against the fastest right rival, and a wrong tuned as lost" *
          doctest::test_suite("host")) {
  const auto result = [](double tuned, double naive, bench::verdict outcome = bench::verdict::right) {
    bench::table made{};
    made.work.kind = &bench::algorithm_named("reduce");
    made.bytes_moved = bench::large_bytes;
    made.limit_seconds = 0.6;
    made.rows = {{"naive", false, bench::verdict::right, {naive, 0, 1}},
                 {"tuned", false, outcome, {tuned, 0, 1}},
                 {"CUB", true, bench::verdict::right, {2, 0, 1}},
                 {"Thrust", true, bench::verdict::wrong, {}}};
    return made;
  };
  std::ostringstream text;
  bench::print_survey_summary(text,
                              {result(1, 0.96), result(1, 0.9), result(3, 9), result(1, 9, bench::verdict::wrong)});
  for (const char* line :
       {"named policy: 1 of 4 (25.0%)", "as each: 2 of 4", "or more: 2 of 4", "tuned: WRONG RESULT"}) {
    CHECK_MESSAGE(text.str().find(line) != std::string::npos, text.str());
  }
}

TEST_CASE("a call's counters are those of the kernels after its marker" * doctest::test_suite("host")) {
  std::string output = "==PROF== Connected\nprofiled: two\nprofiled: none\n"
                       R"("ID","Kernel Name","Metric Name","Metric Value")"
                       "\n";
  int id = 0;
  for (const auto& [kernel, value] :
       {std::pair{bench::marker_name, "9"}, {"k<int, 2>(int *)", "10"}, {"k()", "1,090"}, {bench::marker_name, "9"}}) {
    std::istringstream metrics(bench::metric_names());
    for (std::string metric; std::getline(metrics, metric, ',');) {
      output += '"' + std::to_string(id) + "\",\"" + kernel + "\",\"" + metric + "\",\"" + value + "\"\n";
    }
    ++id;
  }
  const auto calls = bench::parse_profile(output);
  CHECK(calls.at("two").kernels == 2);
  CHECK(calls.at("two").dram_bytes == 1100);
  CHECK(calls.at("two").global_atomics == 2200);
  CHECK(calls.at("two").occupancy == doctest::Approx((0.1 * 10 + 10.9 * 1090) / 1100));
  CHECK(calls.at("none").kernels == 0);

  const std::string without_dram = std::regex_replace(output, std::regex(".*dram__bytes.*\n"), "");
  bench::table result{};
  result.work.kind = &bench::algorithm_named("reduce");
  result.bytes_moved = 100;
  result.rows.push_back({"tuned", false, bench::verdict::right, {1, 0, 1}});
  result.rows[0].profile = bench::parse_profile(without_dram).at("two");
  std::ostringstream text;
  bench::print_table(text, result);
  CHECK(text.str().find("1.0                  1.1k") != std::string::npos); // an empty column between two others
  CHECK_THROWS_WITH(bench::parse_profile(output + "profiled: lost\n"), "Nsight Compute profiled 2 of 3 calls");
}

TEST_CASE("a profiler that is missing, forbidden or failing gets advice" * doctest::test_suite("host")) {
  namespace fs = std::filesystem;
  const std::string old_path = std::getenv("PATH");
  const fs::path folder = fs::absolute("mock_profiler");
  fs::remove_all(folder);
  fs::create_directory(folder);
  setenv("PATH", folder.c_str(), 1);
  const auto mock_ncu = [&](const char* script) {
    std::ofstream(folder / "ncu") << "#!/bin/sh\n" << script << "\nexit 1\n";
    fs::permissions(folder / "ncu", fs::perms::owner_all);
  };

  CHECK_THROWS_WITH(bench::explanation("tool", {}), doctest::Contains("ncu is not on the PATH"));
  mock_ncu("echo '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission'");
  CHECK_THROWS_WITH(bench::explanation("tool", {}), doctest::Contains("NVreg_RestrictProfilingToAdminUsers=0"));
  mock_ncu(R"(for last; do :; done; echo "[$last]")");
  CHECK_THROWS_WITH(bench::explanation("tool", {"it's $HOME"}), doctest::Contains("[it's $HOME]"));

  setenv("PATH", old_path.c_str(), 1);
  fs::remove_all(folder);
}
