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
  for (std::size_t kind = 0; kind < bench::primitive_names.size(); ++kind) {
    bench::workload work;
    work.kind = static_cast<bench::primitive>(kind);
    INFO(bench::name_of(work.kind));
    work.size = 6000;
    work.rows = 60;
    work.bins = 10;
    work.channels = 3;
    work.length = 70;
    work.keep = 50;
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
