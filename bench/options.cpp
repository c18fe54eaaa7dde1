#include "options.hpp"

#include <gpuprim/policy.cuh>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include <getopt.h>

namespace bench {
namespace {

constexpr auto policy_names = [] {
  constexpr auto on_gpu = gpuprim::gpu_policies();
  std::array<const char*, on_gpu.size() + 1> names{};
  for (std::size_t i = 0; i < on_gpu.size(); ++i) {
    names.at(i) = on_gpu.at(i).name();
  }
  names.back() = gpuprim::host.name();
  return names;
}();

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

std::vector<int64_t> parse_shape(const std::string& text) {
  std::vector<int64_t> shape;
  long double size = 1;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t cross = std::min(text.find_first_of("xX", start), text.size());
    shape.push_back(parse_count(text.substr(start, cross - start), "--shape"));
    size *= static_cast<long double>(shape.back());
    start = cross + 1;
  }
  if (size > 0x1p56L) {
    throw usage_error("--shape \"" + text + "\" is too large");
  }
  return shape;
}

std::vector<int64_t> parse_axes(const std::string& list) {
  std::vector<int64_t> axes;
  std::istringstream numbers(list + ",");
  for (std::string number; std::getline(numbers, number, ',');) {
    const bool is_negative = number.size() > 1 && number[0] == '-';
    axes.push_back(is_negative ? -parse_count(number.substr(1), "--axes") : parse_count(number, "--axes"));
  }
  return axes;
}

void add_policies(std::vector<std::string>& policies, const std::string& list) {
  std::istringstream names(list + ",");
  for (std::string name; std::getline(names, name, ',');) {
    policies.emplace_back(policy_names.at(index_among(policy_names, name, "policy")));
  }
}

void add_primitive(options& chosen, const std::string& name) {
  if (name == "all") {
    for (const algorithm& kind : all_algorithms()) {
      chosen.algorithms.push_back(&kind);
    }
  } else {
    chosen.algorithms.push_back(&algorithm_named(name));
  }
}

void require_within(const std::optional<int64_t>& value, const std::string& name, int64_t least, int64_t most) {
  if (value && (*value < least || *value > most)) {
    throw usage_error(name + " must be from " + std::to_string(least) + " to " + std::to_string(most));
  }
}

void require_consistent(const options& chosen) {
  const bool describes_derived =
      chosen.batch || chosen.channels || chosen.length || chosen.cut || chosen.keep || chosen.top || chosen.axes;
  const bool describes_workload = describes_derived || chosen.type || chosen.shape || chosen.bins || chosen.spread ||
                                  chosen.input || chosen.explain;
  const bool names_host = std::count(chosen.policies.begin(), chosen.policies.end(), gpuprim::host.name()) > 0;
  if (chosen.survey && (describes_workload || chosen.suite || names_host)) {
    throw usage_error(
        "--survey draws its own workloads; only primitives, --seed, --size, --csv and the GPU's policies go with it");
  }
  if (chosen.seed && !chosen.survey) {
    throw usage_error("--seed draws the workloads of --survey, which was not given");
  }
  if (chosen.suite && (describes_workload || chosen.size)) {
    throw usage_error("--suite has its own workloads; only primitives, --policy and --csv go with it");
  }
  if (chosen.size && chosen.shape) {
    throw usage_error("give --size or --shape, not both");
  }
  if (chosen.input && (chosen.size || chosen.spread)) {
    throw usage_error("--size and --distribution describe generated data, so they do not go with --input");
  }
  if (chosen.raw && !chosen.input) {
    throw usage_error("--raw says how to read --input, but there is none");
  }
  require_within(chosen.seed, "--seed", 0, UINT32_MAX);
  require_within(chosen.survey ? chosen.size : std::nullopt, "--size", 1, INT32_MAX);
  require_within(chosen.bins, "--bins", 1, INT32_MAX - 1);
  require_within(chosen.batch, "--batch", 1, INT32_MAX);
  require_within(chosen.channels, "--channels", 1, 1024);
  require_within(chosen.length, "--length", 1, INT32_MAX);
  require_within(chosen.top, "--top", 1, INT32_MAX);
  require_within(chosen.keep, "--keep", 0, 100);
}

} // namespace

bool options::includes(const algorithm& kind) const {
  return algorithms.empty() || std::count(algorithms.begin(), algorithms.end(), &kind) > 0;
}

options parse_options(int argc, char** argv) {
  const option known[] = {{"type", required_argument, nullptr, 't'},
                          {"size", required_argument, nullptr, 'n'},
                          {"shape", required_argument, nullptr, 's'},
                          {"axes", required_argument, nullptr, 'A'},
                          {"bins", required_argument, nullptr, 'b'},
                          {"batch", required_argument, nullptr, 'B'},
                          {"channels", required_argument, nullptr, 'C'},
                          {"length", required_argument, nullptr, 'l'},
                          {"segments", required_argument, nullptr, 'S'},
                          {"keep", required_argument, nullptr, 'k'},
                          {"top", required_argument, nullptr, 'T'},
                          {"distribution", required_argument, nullptr, 'd'},
                          {"policy", required_argument, nullptr, 'p'},
                          {"input", required_argument, nullptr, 'i'},
                          {"csv", required_argument, nullptr, 'c'},
                          {"suite", no_argument, nullptr, 'a'},
                          {"survey", no_argument, nullptr, 'u'},
                          {"seed", required_argument, nullptr, 'R'},
                          {"explain", no_argument, nullptr, 'e'},
                          {"raw", no_argument, nullptr, 'r'},
                          {}};
  options chosen;
  chosen.arguments.assign(argv + 1, argv + argc);
  // The leading "-" hands over each primitive in turn, and ":" leaves the messages to us.
  for (int code = 0; (code = getopt_long(argc, argv, "-:", known, nullptr)) != -1;) {
    const std::string value = optarg != nullptr ? optarg : "";
    switch (code) {
    case 1:
      add_primitive(chosen, value);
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
    case 'A':
      chosen.axes = parse_axes(value);
      break;
    case 'b':
      chosen.bins = parse_count(value, "--bins");
      break;
    case 'B':
      chosen.batch = parse_count(value, "--batch");
      break;
    case 'C':
      chosen.channels = parse_count(value, "--channels");
      break;
    case 'l':
      chosen.length = parse_count(value, "--length");
      break;
    case 'S':
      chosen.cut = static_cast<segmentation>(index_among(segmentation_names, value, "kind of segments"));
      break;
    case 'k':
      chosen.keep = parse_count(value, "--keep");
      break;
    case 'T':
      chosen.top = parse_count(value, "--top");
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
    case 'a':
      chosen.suite = true;
      break;
    case 'u':
      chosen.survey = true;
      break;
    case 'R':
      chosen.seed = parse_count(value, "--seed");
      break;
    case 'e':
      chosen.explain = true;
      break;
    case 'r':
      chosen.raw = true;
      break;
    case ':':
      throw usage_error(std::string(argv[optind - 1]) + " needs a value; see scripts/compare --help");
    default:
      throw usage_error("unknown option " +
                        (optopt != 0 ? std::string{'-', static_cast<char>(optopt)} : argv[optind - 1]) +
                        "; see scripts/compare --help");
    }
  }
  for (int i = optind; i < argc; ++i) { // after "--"
    add_primitive(chosen, argv[i]);
  }
  require_consistent(chosen);
  return chosen;
}

} // namespace bench
