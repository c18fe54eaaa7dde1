// What to measure: an algorithm, its data and its size.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

using std::int64_t;

// A mistake in the arguments or the input, as opposed to a failure of the program.
struct usage_error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct algorithm;

// How segments are given. `mixed` is offsets too, with lengths from a power law: most tiny or empty, a few huge.
enum class segmentation : std::uint8_t { offsets, equal, mixed };
inline constexpr std::array segmentation_names{"offsets", "equal", "mixed"};

enum class element : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64 };
inline constexpr std::array element_names{"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16", "f32", "f64"};

enum class distribution : std::uint8_t { uniform, constant, skewed, zipf, sorted };
inline constexpr std::array distribution_names{"uniform", "constant", "skewed", "zipf", "sorted"};

// One of the suite's departures from an algorithm's plain workload. An algorithm may define more of its own.
struct variation {
  std::string_view name;
  bool is_built_apart = false; // in problems/<file>_variants.cu

  bool operator==(const variation& other) const { return name == other.name; }
  bool operator!=(const variation& other) const { return name != other.name; }
};

namespace variant {
inline constexpr variation plain{""};
inline constexpr variation misaligned{"misaligned"}; // each pointer a different number of elements past a boundary
inline constexpr variation in_place{"in place"};
inline constexpr variation wide_bins{"wide bins"}; // integer bins of a width that is not whole
inline constexpr variation pairs{"pairs"};         // of floats, under a user's operator
inline constexpr variation affine{"affine maps",
                                  true}; // x -> ax + b, which do not commute; the type is that of a and b
inline constexpr variation own_operator{"own operator", true}; // a user's functor in place of plus
inline constexpr variation widening{"into u32", true};
inline constexpr variation whole_call{"whole call", true}; // by the host's clock, with Thrust allocating as by default
inline constexpr variation double_bounds{"double bounds", true};
inline constexpr variation uneven_edges{"uneven edges", true};
// The keys of a sort.
inline constexpr variation below_thousand{"below 1,000"};
inline constexpr variation below_million{"below 10^6"};
inline constexpr variation reversed{"reversed"};
inline constexpr variation nearly_sorted{"nearly sorted"};
inline constexpr variation few_distinct{"16 distinct"};
inline constexpr variation morton_codes{"Morton codes"};
inline constexpr variation own_comparator{"own comparator", true};
inline constexpr variation records{"records of 16 bytes", true};
} // namespace variant

inline std::string name_of(segmentation value) { return segmentation_names.at(static_cast<std::size_t>(value)); }
inline std::string name_of(element value) { return element_names.at(static_cast<std::size_t>(value)); }
inline std::string name_of(distribution value) { return distribution_names.at(static_cast<std::size_t>(value)); }

inline int64_t bytes_of(element type) { return std::stoi(name_of(type).substr(1)) / 8; }

// A user's elements, in row-major order and this machine's byte order.
struct user_data {
  std::string path;
  std::vector<char> bytes;
};

inline constexpr int most_extents = 8; // of an array

struct workload {
  const algorithm* kind = nullptr;
  element type = element::f32;
  int64_t size = 0;
  int64_t rows = 0;             // of a transpose
  int64_t bins = 0;             // of a histogram
  int64_t batch = 1;            // of transposes
  int64_t channels = 0;         // of an image
  int64_t length = 0;           // of segments or runs of keys, unless they are mixed
  int64_t keep = 0;             // percent of uniform data that a predicate accepts
  int64_t top = 0;              // the k of top_k
  std::vector<int64_t> extents; // of an array
  std::vector<int64_t> axes;    // along which it is worked on, counted from the front
  segmentation cut = segmentation::offsets;
  distribution spread = distribution::uniform;
  variation twist = variant::plain;
  std::shared_ptr<const user_data> data = nullptr; // generated if null
  std::string type_name;                           // in place of `type`, for the survey's own types
  std::string details;                             // the survey's iterator and operator
  std::string seed;                                // of the survey that drew it

  [[nodiscard]] int64_t cols() const { return rows > 0 ? size / batch / rows : 0; }
  [[nodiscard]] int64_t bytes() const { return size * bytes_of(type); }
};

} // namespace bench
