#include "options.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include <getopt.h>

namespace bench {

const char* const help_text = R"(Checks and times each gpuprim policy beside Thrust, CUB and cuBLAS.

usage: scripts/compare [primitive...] [options]

primitives         transform (2x + y), reduce (sum), scan (inclusive sum), histogram, transpose; default: all
  --type T         u8 i8 u16 i16 u32 i32 u64 i64 f16 f32 f64; default: f32, and u8 for histogram
  --size N         elements, as 1000000, 1e6, 2^20 or 64M (K, M and G are powers of 1024); default: 1 GiB of them
  --shape RxC      rows and columns, in place of --size; default for transpose: as square as the size allows
  --bins K         even bins over the samples' range; default: 256
  --distribution D uniform, constant (one value) or skewed (the product of four uniforms); default: uniform
  --policy P       naive, shared_memory, warp_shuffle, tuned or host; repeat it or use commas; default: all
  --input FILE     your own data: a NumPy .npy file, or any other file as raw elements of --type
  --csv FILE       also write every row to FILE
  -h, --help       show this text

columns
  median           of up to 21 calls, each with a cold L2 cache; slow rows get fewer
  spread           the interquartile range, as a share of the median
  GB/s             counts each input read once and each output written once
  of limit         the share of a plain copy's speed, or a plain read's, for as many bytes in the same run
  vs peer          speed relative to the fastest of Thrust, CUB and cuBLAS; above 1 is faster

examples
  scripts/compare scan --type i64 --size 2^24
  scripts/compare histogram --type i32 --bins 2048 --distribution skewed
  scripts/compare histogram transpose --input photo.npy --csv photo.csv

Without a GPU, only host and Thrust's serial back end run, on 16 MiB by default.
Exit status: 0 if every result was right, 1 if one was wrong, 2 for bad arguments, bad input or a failure.
)";

namespace {

constexpr std::array policy_names{"naive", "shared_memory", "warp_shuffle", "tuned", "host"};

template <std::size_t Count>
std::size_t index_among(const std::array<const char*, Count>& names, const std::string& name, const std::string& what) {
  std::string known;
  for (std::size_t i = 0; i < Count; ++i) {
    if (name == names[i]) {
      return i;
    }
    known += std::string(i == 0 ? "" : ", ") + names[i];
  }
  throw usage_error("unknown " + what + " \"" + name + "\"; choose from " + known);
}

// NaN unless all of `text` is a decimal number.
long double number_in(const std::string& text) {
  char* end = nullptr;
  const long double value = std::strtold(text.c_str(), &end);
  const bool is_decimal = !text.empty() && text.find_first_not_of("0123456789.eE+") == std::string::npos;
  return is_decimal && *end == '\0' ? value : NAN;
}

int64_t parse_count(const std::string& text, const std::string& what) {
  constexpr long double most = 0x1p56L; // leaves room to multiply by the size of an element
  const std::size_t caret = text.find('^');
  const std::size_t suffix = text.empty() ? std::string::npos : std::string("KMGkmg").find(text.back());

  long double value = number_in(text);
  if (caret != std::string::npos) {
    const long double base = number_in(text.substr(0, caret));
    const long double exponent = number_in(text.substr(caret + 1));
    value = std::isnan(base + exponent) ? NAN : std::pow(base, exponent);
  } else if (suffix != std::string::npos) {
    value = std::ldexp(number_in(text.substr(0, text.size() - 1)), 10 * static_cast<int>(suffix % 3 + 1));
  }
  if (value != std::floor(value)) {
    throw usage_error(what + " \"" + text + "\" is not a whole number like 1000000, 1e6, 2^20 or 64M");
  }
  if (value > most) {
    throw usage_error(what + " \"" + text + "\" is too large");
  }
  return static_cast<int64_t>(value);
}

matrix_size parse_shape(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos) {
    throw usage_error("--shape \"" + text + "\" is not rows and columns like 4096x3");
  }
  const matrix_size shape{parse_count(text.substr(0, cross), "--shape"),
                          parse_count(text.substr(cross + 1), "--shape")};
  if (shape.rows > 0 && shape.cols > (int64_t{1} << 56) / shape.rows) {
    throw usage_error("--shape \"" + text + "\" is too large");
  }
  return shape;
}

void add_policies(std::vector<std::string>& policies, const std::string& list) {
  std::istringstream names(list + ",");
  for (std::string name; std::getline(names, name, ',');) {
    policies.emplace_back(policy_names.at(index_among(policy_names, name, "policy")));
  }
}

void require_consistent(const options& chosen) {
  if (chosen.size && chosen.shape) {
    throw usage_error("give --size or --shape, not both");
  }
  if (chosen.input && (chosen.size || chosen.spread)) {
    throw usage_error("--size and --distribution describe generated data, so they do not go with --input");
  }
  if (chosen.bins && (*chosen.bins < 1 || *chosen.bins >= INT32_MAX)) {
    throw usage_error("--bins must be from 1 to " + std::to_string(INT32_MAX - 1));
  }
}

} // namespace

options parse_options(int argc, char** argv) {
  const option known[] = {{"type", required_argument, nullptr, 't'},
                          {"size", required_argument, nullptr, 'n'},
                          {"shape", required_argument, nullptr, 's'},
                          {"bins", required_argument, nullptr, 'b'},
                          {"distribution", required_argument, nullptr, 'd'},
                          {"policy", required_argument, nullptr, 'p'},
                          {"input", required_argument, nullptr, 'i'},
                          {"csv", required_argument, nullptr, 'c'},
                          {"help", no_argument, nullptr, 'h'},
                          {}};
  options chosen;
  // The leading "-" hands over each primitive in turn, and ":" leaves the messages to us.
  for (int code = 0; (code = getopt_long(argc, argv, "-:h", known, nullptr)) != -1;) {
    const std::string value = optarg != nullptr ? optarg : "";
    switch (code) {
    case 1:
      chosen.primitives.push_back(static_cast<primitive>(index_among(primitive_names, value, "primitive")));
      break;
    case 't':
      chosen.type = static_cast<element>(index_among(element_names, value, "type"));
      break;
    case 'n':
      chosen.size = parse_count(value, "--size");
      break;
    case 's':
      chosen.shape = parse_shape(value);
      break;
    case 'b':
      chosen.bins = parse_count(value, "--bins");
      break;
    case 'd':
      chosen.spread = static_cast<distribution>(index_among(distribution_names, value, "distribution"));
      break;
    case 'p':
      add_policies(chosen.policies, value);
      break;
    case 'i':
      chosen.input = value;
      break;
    case 'c':
      chosen.csv = value;
      break;
    case 'h':
      chosen.help = true;
      return chosen;
    case ':':
      throw usage_error(std::string(argv[optind - 1]) + " needs a value; see --help");
    default:
      throw usage_error("unknown option " +
                        (optopt != 0 ? std::string{'-', static_cast<char>(optopt)} : argv[optind - 1]) +
                        "; see --help");
    }
  }
  for (int i = optind; i < argc; ++i) { // after "--"
    chosen.primitives.push_back(static_cast<primitive>(index_among(primitive_names, argv[i], "primitive")));
  }
  require_consistent(chosen);
  return chosen;
}

} // namespace bench
