// Telling raw elements from a file that has a format, by its signature or its name.
#pragma once

#include <optional>
#include <string>

namespace bench {

struct file_kind {
  std::string name;       // such as "a gzip file"
  std::string conversion; // the NumPy that gives its array from `path`; empty if to_npy.py reads it
};

// Nothing for raw elements. `start` is the file's first bytes.
std::optional<file_kind> kind_of_file(const std::string& path, const std::string& start);

} // namespace bench
