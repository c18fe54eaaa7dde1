// What the tool knows about an algorithm before it runs it. Each file of algorithms/ describes a few, with their rows
// of the suite, and a file of problems/ runs them. No other file lists them.
#pragma once

#include "workload.hpp"

#include <list>
#include <string_view>

namespace bench {

// A ratio of speeds within one run, which tuned aims for on an H100.
struct goal {
  std::string against; // "limit", "peer" for the fastest one, or a peer's name
  double ratio;
};

using goals = std::vector<goal>;

inline goals of_limit(double share) { return {{"limit", share}}; }
inline goals of_peer(double ratio) { return {{"peer", ratio}}; }

struct suite_entry {
  workload work;
  goals aims; // none for a point of a sweep
};

inline constexpr int64_t gibibyte = int64_t{1} << 30;
inline constexpr std::array all_distributions{distribution::uniform, distribution::constant, distribution::skewed};
inline constexpr std::array small_powers{10, 12, 14, 16, 18, 20, 22, 24}; // the suite's sweep of sizes

struct algorithm {
  std::string name;
  std::string file;           // of problems/
  std::vector<element> types; // that it is timed on; all if empty, and then its file is built for one type at a time
  element default_type = element::f32;
  int default_rank = 0; // from 1 up if it runs when none is named
  int copies = 6;       // of the input that fit in memory: the operands, and as much again for measuring the limit

  bool makes_own_data = false; // of one distribution, whatever the options say
  bool has_values = false;     // beside its keys

  // The options that describe its workload.
  bool has_matrix = false;
  bool has_axes = false;
  bool has_batch = false;
  bool has_bins = false;
  bool has_channels = false;
  bool has_segments = false;
  bool has_keys = false;
  bool has_predicate = false;
  bool has_top = false;

  std::vector<suite_entry> suite;

  [[nodiscard]] workload sized(element type, int64_t size, variation twist = variant::plain) const;
  [[nodiscard]] workload large(element type, variation twist = variant::plain) const; // 1 GiB

  void add_row(const workload& work, const goals& aims = {}) { suite.push_back({work, aims}); }
  void add_large_rows(std::initializer_list<element> row_types, const goals& aims = {});
};

class catalogue {
public:
  algorithm& add(const std::string& name, const std::string& file, const std::vector<element>& types = {});

  std::list<algorithm> algorithms;
};

// A file of algorithms/ defines one of these, which makes it known.
class registration {
public:
  explicit registration(void (*describe)(catalogue&)) noexcept;

  friend const std::list<algorithm>& all_algorithms();

private:
  void (*describe_)(catalogue&);
  const registration* next_;
};

// The default ones first, and then the others by name.
const std::list<algorithm>& all_algorithms();

// Throws a usage_error, which lists the names, if there is none.
const algorithm& algorithm_named(std::string_view name);

inline bool is_for(const workload& work, const std::string& name) { return work.kind == &algorithm_named(name); }

} // namespace bench
