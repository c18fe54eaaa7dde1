// What cannot be seen from outside the comparison tool: the elements that it reads, and how it treats a wrong result.
#include "../../bench/input_file.hpp"
#include "../../bench/report.hpp"

#include <doctest/doctest.h>

#include <cstdio>
#include <fstream>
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
  for (const auto make : {bench::transform_problem, bench::reduce_problem, bench::scan_problem,
                          bench::histogram_problem, bench::transpose_problem}) {
    bench::workload work;
    work.size = 6000;
    work.rows = 60;
    work.bins = 10;
    bench::problem task = make(work);
    bench::contender& host = task.contenders.front();
    host.run = [run = host.run, last = task.out.bytes() - 2](const bench::operands& at) {
      run(at);
      at.result<char>()[last] ^= 1;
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
