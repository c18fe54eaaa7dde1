// What gpuprim::compare gives back.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/policy.cuh>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace gpuprim {
inline namespace GPUPRIM_VERSIONED {

/// How a policy's result compares with those of the others.
enum class result_check : std::uint8_t {
  no_result,    // the work returns nothing
  incomparable, // its type cannot be compared, or is not the type that the other policies gave
  unrepeatable, // the work's result changes from call to call, so there is nothing to compare with
  agrees,
  differs
};

/// The times of one policy, in seconds, and what was noticed about its work.
struct policy_timing {
  std::string name;
  double median = 0;
  double shortest = 0;
  double longest = 0;
  int runs = 0;
  std::optional<any_policy> policy; // empty for one that any_policy cannot hold, such as host or your own
  result_check result = result_check::no_result;
  bool ran_only_base = false; // for a policy of your own: the work called none of its strategy's functions
};

/// Prints as a table, which marks the results that differ and names the fastest policy.
class comparison {
public:
  explicit comparison(std::vector<policy_timing> timings) : timings_(std::move(timings)) {}

  /// In the order in which the policies were given.
  [[nodiscard]] const std::vector<policy_timing>& timings() const { return timings_; }

  /// Whether the result of some policy differs from the others'.
  [[nodiscard]] bool results_differ() const { return has(result_check::differs); }

  /// The policy with the shortest median, your own and `host` included. One whose result differs does not count.
  [[nodiscard]] policy_timing fastest_of_all() const {
    const policy_timing* const best = find_fastest(false);
    if (best == nullptr) {
      detail::refuse("no policy was compared");
    }
    return *best;
  }

  /// The same among the four built-in GPU policies, as a policy to use. Throws std::invalid_argument if none was
  /// compared.
  [[nodiscard]] any_policy fastest() const {
    const policy_timing* const best = find_fastest(true);
    if (best == nullptr || !best->policy) {
      detail::refuse("fastest() gives a GPU policy, but none was compared; see fastest_of_all()");
    }
    return *best->policy;
  }

  friend std::ostream& operator<<(std::ostream& out, const comparison& report) {
    constexpr double microseconds = 1e6;
    const policy_timing* const best = report.find_fastest(false);
    std::size_t name_width = 14;
    for (const policy_timing& timing : report.timings_) {
      name_width = detail::max_of(name_width, timing.name.size());
    }
    const auto padded = [&](const std::string& name) { return name + std::string(name_width - name.size(), ' '); };
    out << padded("policy") << "    median us   shortest us    longest us  runs  vs fastest\n";
    if (best == nullptr) {
      return out;
    }
    for (const policy_timing& timing : report.timings_) {
      char line[160]; // formatted apart, to leave the stream's own settings alone
      static_cast<void>(std::snprintf(line, sizeof line, " %12.1f  %12.1f  %12.1f  %4d  %9.2fx",
                                      timing.median * microseconds, timing.shortest * microseconds,
                                      timing.longest * microseconds, timing.runs,
                                      best->median > 0 ? timing.median / best->median : 1.0));
      out << padded(timing.name) << line << (timing.result == result_check::differs ? "  RESULT DIFFERS" : "")
          << (timing.ran_only_base ? "  ran only its base: is a function's name misspelt?" : "") << '\n';
    }
    return out << "The fastest is " << best->name << ". " << report.verdict() << '\n';
  }

private:
  [[nodiscard]] bool has(result_check result) const {
    return std::any_of(timings_.begin(), timings_.end(),
                       [&](const policy_timing& timing) { return timing.result == result; });
  }

  [[nodiscard]] const policy_timing* find_fastest(bool only_built_in) const {
    const auto rank = [](const policy_timing& timing) {
      return std::pair(timing.result == result_check::differs, timing.median);
    };
    const policy_timing* best = nullptr;
    for (const policy_timing& timing : timings_) {
      if ((timing.policy || !only_built_in) && (best == nullptr || rank(timing) < rank(*best))) {
        best = &timing;
      }
    }
    return best;
  }

  [[nodiscard]] const char* verdict() const {
    return has(result_check::differs)        ? "Those whose results differ do not count."
           : has(result_check::unrepeatable) ? "The result changes from call to call, so it was not compared."
           : has(result_check::incomparable) ? "Not all results could be compared, because of their types."
           : has(result_check::no_result)    ? "The work returns no result to compare."
                                             : "All results agree.";
  }

  std::vector<policy_timing> timings_;
};

} // namespace GPUPRIM_VERSIONED
} // namespace gpuprim
