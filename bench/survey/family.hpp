// What the survey draws from. Each .cu file here describes one algorithm: the cases that it was compiled for, and how
// to draw the rest of a workload. No other file lists them.
#pragma once

#include "../problem.hpp"

#include <random>

namespace bench {

// The same draws from the same seed under every standard library, which the distributions of <random> do not promise.
class dice {
public:
  explicit dice(std::seed_seq& seed) : engine_(seed) {}

  double fraction();                            // from 0 up to 1
  int64_t below(int64_t count);                 // uniform
  int64_t between(int64_t least, int64_t most); // uniform in the logarithm, and one time in three a power of two
  distribution keys();

private:
  std::mt19937_64 engine_;
};

// An element type, an iterator and an operator.
struct survey_case {
  std::string type_name;
  int64_t element_bytes;
  std::string details;
  problem (*make)(const workload&);
  int64_t most_bins = 0;
};

class family {
public:
  using case_list = std::vector<survey_case> (*)();
  using completion = void (*)(workload&, const survey_case&, dice&); // draws all but the size

  family(const char* algorithm_name, case_list list, completion complete = nullptr) noexcept;

  struct drawn {
    workload work;
    problem (*make)(const workload&);
  };

  // Each algorithm has its own dice, so a new one does not change the workloads of the others.
  friend std::vector<drawn> draw_survey(std::uint32_t seed, int64_t most_elements);

private:
  void draw(std::uint32_t seed, int64_t most_elements, std::vector<drawn>& workloads) const;

  const char* algorithm_name_;
  case_list list_;
  completion complete_;
  const family* next_;
};

std::vector<family::drawn> draw_survey(std::uint32_t seed, int64_t most_elements);

inline constexpr int64_t large_bytes = int64_t{1} << 27; // from which the time of a launch no longer matters

} // namespace bench
