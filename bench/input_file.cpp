#include "input_file.hpp"

#include "command.hpp"
#include "file_kind.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace bench {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

[[noreturn]] void reject(const input_file& file, const std::string& problem) {
  throw usage_error(file.path + ": " + problem);
}

std::string read_header_bytes(const input_file& file, std::istream& stream, int64_t count) {
  std::string bytes(count, '\0');
  if (!stream.read(bytes.data(), count)) {
    reject(file, "truncated: the file ends inside its .npy header");
  }
  return bytes;
}

// The header is a Python dict. This gives its text from the start of the value for `key`.
std::string value_for(const input_file& file, const std::string& header, const std::string& key) {
  const std::size_t name = std::min(header.find('\'' + key + '\''), header.find('"' + key + '"'));
  const std::size_t colon = header.find(':', name);
  const std::size_t start = colon == std::string::npos ? colon : header.find_first_not_of(' ', colon + 1);
  if (start == std::string::npos) {
    reject(file, "the .npy header has no " + key);
  }
  return header.substr(start);
}

void parse_dtype(input_file& file, const std::string& value) {
  const std::string supported = "; the supported ones are bool, int8 to int64, uint8 to uint64, and float16 to float64";
  if (value.front() == '[') {
    reject(file, "unsupported dtype: it is structured" + supported);
  }
  const std::string dtype = value.substr(1, value.find(value.front(), 1) - 1);
  const std::string code = dtype.substr(std::min(dtype.find_first_not_of("<>|="), dtype.size()));
  file.big_endian = dtype.rfind('>', 0) == 0;
  for (std::size_t i = 0; i < element_names.size(); ++i) {
    file.type = static_cast<element>(i);
    if (code == element_names.at(i)[0] + std::to_string(bytes_of(file.type)) ||
        (code == "b1" && file.type == element::u8)) {
      return;
    }
  }
  reject(file, "unsupported dtype '" + dtype + "'" + supported);
}

// Also works out the size, and holds it against the bytes that the file has left.
void parse_shape(input_file& file, const std::string& value, int64_t available_bytes) {
  const std::size_t close = value.find(')');
  std::string sides = value.substr(1, close - 1);
  if (value.front() != '(' || close == std::string::npos ||
      sides.find_first_not_of("0123456789, L") != std::string::npos) {
    reject(file, "the shape in the .npy header is not a tuple of sizes");
  }
  const std::string shape_text = value.substr(0, close + 1);
  std::replace_if(sides.begin(), sides.end(), [](char c) { return c == ',' || c == 'L'; }, ' '); // Python 2 wrote 3L

  long double size = 1; // cannot overflow before it is compared
  std::istringstream numbers(sides);
  for (long double side = 0; numbers >> side;) {
    size *= side;
    file.shape.push_back(static_cast<int64_t>(std::min<long double>(side, INT64_MAX)));
  }
  if (!(size * bytes_of(file.type) <= available_bytes)) {
    reject(file, "truncated: the header claims shape " + shape_text + " of " + name_of(file.type) + ", but only " +
                     std::to_string(available_bytes) + " bytes of data follow it");
  }
  file.size = static_cast<int64_t>(size);
}

void parse_npy(input_file& file, std::istream& stream, int64_t file_bytes) {
  const int version = static_cast<unsigned char>(read_header_bytes(file, stream, 2)[0]);
  if (version < 1 || version > 3) {
    reject(file, "unsupported .npy format version " + std::to_string(version) + "; the supported ones are 1 to 3");
  }
  const std::string length_bytes = read_header_bytes(file, stream, version == 1 ? 2 : 4);
  int64_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  const std::string header = read_header_bytes(file, stream, std::min(length, file_bytes));

  file.data_offset = stream.tellg();
  parse_dtype(file, value_for(file, header, "descr"));
  file.fortran_order = value_for(file, header, "fortran_order").rfind("True", 0) == 0;
  parse_shape(file, value_for(file, header, "shape"), file_bytes - file.data_offset);
}

// Empty if the file may be raw elements of that type.
std::string problem_as_raw(std::optional<element> type, int64_t file_bytes) {
  if (!type) {
    return "--type must say what its raw elements are";
  }
  if (file_bytes % bytes_of(*type) != 0) {
    return "it is truncated, or of another type: " + std::to_string(file_bytes) + " bytes are not a whole number of " +
           name_of(*type);
  }
  return "";
}

void describe_raw(input_file& file, std::optional<element> type, int64_t file_bytes) {
  if (const std::string problem = problem_as_raw(type, file_bytes); !type || !problem.empty()) {
    reject(file, "read as raw elements, but " + problem);
  }
  file.type = *type;
  file.size = file_bytes / bytes_of(*type);
  file.shape = {file.size};
}

// NumPy and Pillow do the decoding.
std::string converted_to_npy(const input_file& file, const input_location& location) {
  const char* const python = std::getenv("GPUPRIM_PYTHON");
  command_result converter =
      run_command(shell_quoted(python != nullptr ? python : "python3") + ' ' + shell_quoted(BENCH_CONVERTER) + ' ' +
                  shell_quoted(location.path) + (location.array ? ' ' + shell_quoted(*location.array) : ""));
  if (converter.status != 0) {
    const bool has_reason = !converter.output.empty() && converter.output.rfind(npy_magic, 0) != 0;
    reject(file, "cannot be read: " + (has_reason ? converter.output : "that needs Python with NumPy and Pillow"));
  }
  return std::move(converter.output);
}

std::vector<char> to_row_major(const std::vector<char>& column_major, const input_file& file) {
  const int64_t width = bytes_of(file.type);
  std::vector<char> row_major(column_major.size());
  for (int64_t from = 0; from < file.size; ++from) {
    int64_t to = 0;
    int64_t rest = from;
    for (const int64_t side : file.shape) {
      to = to * side + rest % side;
      rest /= side;
    }
    std::copy_n(column_major.begin() + from * width, width, row_major.begin() + to * width);
  }
  return row_major;
}

} // namespace

input_location locate_input(const std::string& argument) {
  std::error_code ignored;
  if (!std::filesystem::exists(argument, ignored)) {
    for (std::size_t colon = 0; (colon = argument.find(':', colon + 1)) != std::string::npos;) {
      if (std::filesystem::is_regular_file(argument.substr(0, colon), ignored)) {
        return {argument.substr(0, colon), argument.substr(colon + 1)};
      }
    }
  }
  return {argument, {}};
}

input_file open_input(const std::string& argument, std::optional<element> type, bool raw) {
  const input_location location = raw ? input_location{argument, {}} : locate_input(argument);
  const std::string& path = location.path;
  input_file file;
  file.path = argument;
  std::error_code failure;
  const auto file_bytes = static_cast<int64_t>(std::filesystem::file_size(path, failure));
  if (failure) {
    reject(file, failure == std::errc::not_supported ? "not a regular file" : failure.message());
  }
  std::ifstream stream(path, std::ios::binary);
  if (!stream) {
    reject(file, "cannot be opened for reading");
  }

  constexpr int64_t inspected_bytes = 65'536;
  const std::string start = read_header_bytes(file, stream, std::min(file_bytes, inspected_bytes));
  const bool is_npy = start.rfind(npy_magic, 0) == 0;
  const std::optional<file_kind> kind = is_npy ? std::nullopt : kind_of_file(path, start);
  if (!raw && !is_npy && std::filesystem::path(path).extension() == ".npy") {
    reject(file, "truncated, or not a .npy file: it does not start with NumPy's signature");
  }
  if (raw || (!is_npy && !kind && !location.array)) {
    describe_raw(file, type, file_bytes);
    return file;
  }
  if (kind && !kind->conversion.empty()) {
    const std::string problem = problem_as_raw(type, file_bytes);
    reject(file, "this is " + kind->name + ". Convert it with np.save('data.npy', " + kind->conversion +
                     "), or give --raw to take its bytes as they are" + (problem.empty() ? "" : ". Then " + problem));
  }
  if (kind || location.array) {
    const std::string& npy = file.converted.emplace(converted_to_npy(file, location));
    std::istringstream header(npy.substr(0, inspected_bytes));
    parse_npy(file, header.seekg(npy_magic.size()), static_cast<int64_t>(npy.size()));
  } else {
    parse_npy(file, stream.seekg(npy_magic.size()), file_bytes);
  }
  if (type && *type != file.type) {
    reject(file, "holds " + name_of(file.type) + ", but --type says " + name_of(*type));
  }
  return file;
}

user_data read_input(const input_file& file) {
  const int64_t width = bytes_of(file.type);
  std::vector<char> bytes(file.size * width);
  if (file.converted) {
    file.converted->copy(bytes.data(), bytes.size(), file.data_offset);
  } else if (!std::ifstream(file.path, std::ios::binary)
                  .seekg(file.data_offset)
                  .read(bytes.data(), file.size * width)) {
    reject(file, "could not be read to its end");
  }
  for (auto next = bytes.begin(); file.big_endian && next != bytes.end(); next += width) {
    std::reverse(next, next + width);
  }
  return {file.path, file.fortran_order ? to_row_major(bytes, file) : std::move(bytes)};
}

} // namespace bench
