// What to measure: a primitive, its data and its size.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace bench {

using std::int64_t;

// A mistake in the arguments or the input, as opposed to a failure of the program.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class primitive : std::uint8_t { transform, reduce, scan, histogram, transpose };
inline constexpr std::array primitive_names{"transform", "reduce", "scan", "histogram", "transpose"};

enum class element : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64 };
inline constexpr std::array element_names{"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "f32", "f64"};

enum class distribution : std::uint8_t { uniform, constant, skewed };
inline constexpr std::array distribution_names{"uniform", "constant", "skewed"};

// The suite's departures from the plain workload of a primitive.
enum class variant : std::uint8_t {
  plain,
  misaligned,    // each pointer a different number of elements past a boundary
  affine,        // reduce or scan of maps x -> ax + b, which do not commute; the type is that of a and b
  own_operator,  // a user's functor in place of plus
  widening,      // a scan of u8 into u32
  in_place,      // scan
  whole_call,    // by the host's clock, until the result is there, and with Thrust allocating as it does by default
  wide_bins,     // integer bins of a width that is not whole
  double_bounds, // round float samples
  uneven_edges
};
inline constexpr std::array variant_names{"",         "misaligned", "affine maps", "own operator",  "into u32",
                                          "in place", "whole call", "wide bins",   "double bounds", "uneven edges"};

inline std::string name_of(variant value) { return variant_names.at(static_cast<std::size_t>(value)); }
inline std::string name_of(primitive value) { return primitive_names.at(static_cast<std::size_t>(value)); }
inline std::string name_of(element value) { return element_names.at(static_cast<std::size_t>(value)); }
inline std::string name_of(distribution value) { return distribution_names.at(static_cast<std::size_t>(value)); }

inline int64_t bytes_of(element type) { return std::stoi(name_of(type).substr(1)) / 8; }

// A user's elements, in row-major order and this machine's byte order.
struct user_data {
  std::string path;
  std::vector<char> bytes;
};

struct workload {
  primitive kind = primitive::reduce;
  element type = element::f32;
  int64_t size = 0;
  int64_t rows = 0; // of a transpose
  int64_t bins = 0; // of a histogram
  distribution spread = distribution::uniform;
  variant twist = variant::plain;
  std::shared_ptr<const user_data> data = nullptr; // generated if null

  [[nodiscard]] int64_t cols() const { return rows > 0 ? size / rows : 0; }
  [[nodiscard]] int64_t bytes() const { return size * bytes_of(type); }
};

} // namespace bench
