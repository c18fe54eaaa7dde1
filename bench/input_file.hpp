// A user's data: a NumPy file, a picture, or raw elements.
// Of a .npy file, opening reads only the header, so that a bad one fails at once.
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
  std::optional<std::string> converted; // the .npy file that was made from an archive or a picture
};

struct input_location {
  std::string path;
  std::optional<std::string> array; // from file.npz:name
};

input_location locate_input(const std::string& argument);

input_file open_input(const std::string& argument, std::optional<element> type, bool raw = false);
user_data read_input(const input_file& file);

} // namespace bench
