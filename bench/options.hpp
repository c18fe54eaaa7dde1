// The command line, which help.txt describes. scripts/compare prints that itself, so that --help needs no build.
#pragma once

#include "algorithm.hpp"

#include <optional>

namespace bench {

struct options {
  std::vector<std::string> arguments; // as they were given
  bool suite = false;
  bool survey = false;
  bool explain = false;
  bool raw = false;
  std::vector<const algorithm*> algorithms;
  std::vector<std::string> policies; // all if empty
  std::optional<element> type;
  std::optional<int64_t> size;
  std::optional<std::vector<int64_t>> shape;
  std::optional<std::vector<int64_t>> axes;
  std::optional<int64_t> bins;
  std::optional<int64_t> batch;
  std::optional<int64_t> channels;
  std::optional<int64_t> length;
  std::optional<segmentation> cut;
  std::optional<int64_t> keep;
  std::optional<int64_t> top;
  std::optional<distribution> spread;
  std::optional<std::string> input;
  std::optional<std::string> csv;
  std::optional<int64_t> seed;

  // Whether the suite or the survey runs it.
  [[nodiscard]] bool includes(const algorithm& kind) const;
};

options parse_options(int argc, char** argv);

} // namespace bench
