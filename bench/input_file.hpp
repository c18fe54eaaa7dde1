// A user's data: a NumPy .npy file, or raw elements. Opening reads only the header, so that a bad file fails at once.
#pragma once

#include "workload.hpp"

#include <optional>

namespace bench {

struct input_file {
  std::string path;
  element type = element::u8;
  std::vector<int64_t> shape;
  int64_t size = 0;
  int64_t data_offset = 0;
  bool big_endian = false;
  bool fortran_order = false;
};

input_file open_input(const std::string& path, std::optional<element> type);
user_data read_input(const input_file& file);

} // namespace bench
