// Results as text for people, and as CSV for programs.
#pragma once

#include "runner.hpp"

#include <ostream>

namespace bench {

std::string describe(const workload& work);
void print_table(std::ostream& out, const table& result);

// Fails at once if the path cannot be written, and replaces an existing file only on commit().
class csv_file {
public:
  explicit csv_file(std::string path);
  csv_file(const csv_file&) = delete;
  csv_file& operator=(const csv_file&) = delete;

  void add(const table& result);
  void commit() const;

private:
  std::string path_;
  std::string text_;
};

} // namespace bench
