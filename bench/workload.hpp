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

enum class primitive : std::uint8_t {
  transform,
  reduce,
  scan,
  histogram,
  transpose,
  transform_if,
  inner_product,
  count_if,
  max_element,
  minmax_element,
  transform_scan,
  segmented_reduce,
  segmented_scan,
  offsets_from_counts,
  reduce_by_key,
  scan_by_key,
  copy_if,
  unordered_copy_if,
  image_histogram,
  transpose_in_place
};
inline constexpr std::array primitive_names{"transform",
                                            "reduce",
                                            "scan",
                                            "histogram",
                                            "transpose",
                                            "transform_if",
                                            "inner_product",
                                            "count_if",
                                            "max_element",
                                            "minmax_element",
                                            "transform_scan",
                                            "segmented_reduce",
                                            "segmented_scan",
                                            "offsets_from_counts",
                                            "reduce_by_key",
                                            "scan_by_key",
                                            "copy_if",
                                            "unordered_copy_if",
                                            "image_histogram",
                                            "transpose_in_place"};

inline bool is_transpose(primitive kind) {
  return kind == primitive::transpose || kind == primitive::transpose_in_place;
}
inline bool has_bins(primitive kind) { return kind == primitive::histogram || kind == primitive::image_histogram; }
inline bool has_keys(primitive kind) { return kind == primitive::reduce_by_key || kind == primitive::scan_by_key; }
inline bool has_segments(primitive kind) {
  return kind == primitive::segmented_reduce || kind == primitive::segmented_scan;
}
inline bool has_predicate(primitive kind) {
  return kind == primitive::transform_if || kind == primitive::count_if || kind == primitive::copy_if ||
         kind == primitive::unordered_copy_if;
}

// How segments are given. `mixed` is offsets too, with lengths from a power law: most tiny or empty, a few huge.
enum class segmentation : std::uint8_t { offsets, equal, mixed };
inline constexpr std::array segmentation_names{"offsets", "equal", "mixed"};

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
inline std::string name_of(segmentation value) { return segmentation_names.at(static_cast<std::size_t>(value)); }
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
  int64_t rows = 0;     // of a transpose
  int64_t bins = 0;     // of a histogram
  int64_t batch = 1;    // of transposes
  int64_t channels = 0; // of an image
  int64_t length = 0;   // of segments or runs of keys, unless they are mixed
  int64_t keep = 0;     // percent of uniform data that a predicate accepts
  segmentation cut = segmentation::offsets;
  distribution spread = distribution::uniform;
  variant twist = variant::plain;
  std::shared_ptr<const user_data> data = nullptr; // generated if null

  [[nodiscard]] int64_t cols() const { return rows > 0 ? size / batch / rows : 0; }
  [[nodiscard]] int64_t bytes() const { return size * bytes_of(type); }
};

} // namespace bench
