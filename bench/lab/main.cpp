// The program behind scripts/compare --lab.
//
//   lab <CSV to write> [experiment...] [--small]
#include "../report.hpp"
#include "lab.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace lab {
namespace {

struct experiment {
  const char* name;
  panels (*run)();
};

constexpr std::array<experiment, 8> experiments{{{"coalescing", coalescing},
                                                 {"layout", layout},
                                                 {"banks", banks},
                                                 {"atomics", atomics},
                                                 {"divergence", divergence},
                                                 {"constant", constant},
                                                 {"matmul", matmul},
                                                 {"collectives", collectives}}};

experiment named(const std::string& name) {
  std::string known;
  for (const experiment& candidate : experiments) {
    if (name == candidate.name) {
      return candidate;
    }
    known += (known.empty() ? "" : ", ") + std::string(candidate.name);
  }
  throw bench::usage_error("unknown experiment \"" + name + "\"; choose from " + known);
}

// In the order in which they first appear.
std::vector<std::string> distinct(const panel& table, std::string point::* field) {
  std::vector<std::string> values;
  for (const point& next : table.points) {
    if (std::count(values.begin(), values.end(), next.*field) == 0) {
      values.push_back(next.*field);
    }
  }
  return values;
}

void print(const panel& table) {
  const std::vector<std::string> rows = distinct(table, &point::x);
  const std::vector<std::string> columns = distinct(table, &point::series);
  std::size_t first_width = table.x_label.size();
  for (const std::string& x : rows) {
    first_width = std::max(first_width, x.size());
  }
  const auto print_row = [&](const std::string& first, const auto& cell_of) {
    std::cout << "  " << std::left << std::setw(static_cast<int>(first_width)) << first << std::right;
    for (const std::string& series : columns) {
      std::cout << std::setw(std::max(static_cast<int>(series.size()), 8) + 3) << cell_of(series);
    }
    std::cout << '\n';
  };

  std::cout << '\n' << table.title << " (" << table.y_label << ")\n";
  print_row(table.x_label, [](const std::string& series) { return series; });
  for (const std::string& x : rows) {
    print_row(x, [&](const std::string& series) {
      const auto found = std::find_if(table.points.begin(), table.points.end(),
                                      [&](const point& at) { return at.x == x && at.series == series; });
      return found == table.points.end() ? "-" : bench::fixed(found->y, found->y < 10 ? 2 : found->y < 100 ? 1 : 0);
    });
  }
  std::cout << std::flush;
}

void append_csv(std::ostream& out, const std::string& name, const panel& table) {
  for (const point& at : table.points) {
    for (const std::string& field : {name, table.title, table.x_label, table.y_label, at.series, at.x}) {
      out << std::quoted(field, '"', '"') << ',';
    }
    out << at.y << '\n';
  }
}

void run(const std::string& path, const std::vector<std::string>& arguments) {
  std::vector<experiment> chosen;
  for (const std::string& argument : arguments) {
    if (argument == "--small") {
      is_small = true;
    } else {
      chosen.push_back(named(argument));
    }
  }
  if (chosen.empty()) {
    chosen.assign(experiments.begin(), experiments.end());
  }
  const bench::csv_file csv(path);
  if (!bench::has_gpu()) {
    throw bench::usage_error("--lab needs a GPU, and none was found");
  }

  std::cout << bench::machine_description() << '\n';
  std::ostringstream rows;
  rows << "experiment,panel,x_label,y_label,series,x,y\n";
  for (const experiment& next : chosen) {
    for (const panel& table : next.run()) {
      print(table);
      append_csv(rows, next.name, table);
    }
  }
  csv.write_text(rows.str());
}

} // namespace
} // namespace lab

int main(int argc, char** argv) try {
  lab::run(argc > 1 ? argv[1] : "", {argv + std::min(argc, 2), argv + argc});
} catch (const lab::wrong_result& failure) {
  std::cerr << "compare: WRONG RESULT: " << failure.what() << '\n';
  return 1;
} catch (const std::exception& failure) {
  std::cerr << "compare: " << failure.what() << '\n';
  return 2;
}
