// Results as text for people, and as CSV for programs.
#pragma once

#include "runner.hpp"

#include <ostream>

namespace bench {

std::string fixed(double value, int decimals);
std::string describe(const workload& work);
void print_table(std::ostream& out, const table& result);

// Fails at once if the path cannot be written. An existing file is replaced whole or not at all.
class csv_file {
public:
  explicit csv_file(std::string path);

  void write(const std::vector<table>& results) const;
  void write_text(const std::string& text) const;

private:
  std::string path_;
};

} // namespace bench
