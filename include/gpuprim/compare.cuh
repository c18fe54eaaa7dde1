// Times your own work under each policy, on your own data.
//
//   auto report = gpuprim::compare([&](gpuprim::any_policy policy) { gpuprim::reduce(policy, v.begin(), v.end()); });
//   std::cout << report;
//   gpuprim::any_policy best = report.fastest();
//
// The work is called many times, so it must bear repeating. Each call is timed by the host's clock until the whole
// device is idle, with caches as warm as the work leaves them.
#pragma once

#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/scratch_store.cuh>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace gpuprim {

/// The times of one policy, in seconds.
struct policy_timing {
  std::string name;
  double median = 0;
  double shortest = 0;
  double longest = 0;
  int runs = 0;
  std::optional<any_policy> policy; // empty for one that any_policy cannot hold, such as host or your own
};

class comparison {
public:
  explicit comparison(std::vector<policy_timing> timings) : timings_(std::move(timings)) {}

  /// In the order in which the policies were given.
  [[nodiscard]] const std::vector<policy_timing>& timings() const { return timings_; }

  /// Of the four GPU policies, the one with the shortest median. Throws std::invalid_argument if none was compared.
  [[nodiscard]] any_policy fastest() const {
    std::optional<any_policy> best;
    double best_median = 0;
    for (const policy_timing& timing : timings_) {
      if (timing.policy && (!best || timing.median < best_median)) {
        best = timing.policy;
        best_median = timing.median;
      }
    }
    if (!best) {
      detail::refuse("fastest() gives a GPU policy, but none was compared; see timings()");
    }
    return *best;
  }

  friend std::ostream& operator<<(std::ostream& out, const comparison& report) {
    constexpr double microseconds = 1e6;
    double best = report.timings_.empty() ? 0 : report.timings_.front().median;
    std::size_t name_width = 14;
    for (const policy_timing& timing : report.timings_) {
      best = detail::min_of(best, timing.median);
      name_width = detail::max_of(name_width, timing.name.size());
    }
    const auto padded = [&](const std::string& name) { return name + std::string(name_width - name.size(), ' '); };
    out << padded("policy") << "    median us   shortest us    longest us  runs  vs fastest\n";
    for (const policy_timing& timing : report.timings_) {
      char line[160]; // formatted apart, to leave the stream's own settings alone
      static_cast<void>(std::snprintf(line, sizeof line, " %12.1f  %12.1f  %12.1f  %4d  %9.2fx\n",
                                      timing.median * microseconds, timing.shortest * microseconds,
                                      timing.longest * microseconds, timing.runs,
                                      best > 0 ? timing.median / best : 1.0));
      out << padded(timing.name) << line;
    }
    return out;
  }

private:
  std::vector<policy_timing> timings_;
};

namespace detail {

template <class Work, class Policy>
policy_timing time_policy(Work& work, const Policy& policy) {
  constexpr std::size_t least_runs = 3;
  constexpr std::size_t most_runs = 21;
  constexpr double budget_seconds = 0.5;

  const auto run_once = [&] {
    const auto start = std::chrono::steady_clock::now();
    work(policy);
    if constexpr (!is_host_policy_v<Policy>) {
      detail::throw_if_failed(cudaDeviceSynchronize(), "waiting for the compared work");
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  run_once(); // loads the kernels and grows the scratch

  std::vector<double> times;
  double spent = 0;
  while (times.size() < least_runs || (times.size() < most_runs && spent < budget_seconds)) {
    spent += times.emplace_back(run_once());
  }
  std::sort(times.begin(), times.end());

  policy_timing timing{policy.name(), times[times.size() / 2],        times.front(),
                       times.back(),  static_cast<int>(times.size()), {}};
  if constexpr (is_plain_gpu_policy_v<Policy> || std::is_same_v<Policy, any_policy>) {
    timing.policy = any_policy(policy);
  }
  return timing;
}

} // namespace detail

/// Calls work(policy) with each of the given policies, as its own type.
template <class Work, class Policy, class... Others, detail::if_policy<Policy> = 0>
comparison compare(Work&& work, const Policy& policy, const Others&... others) {
  static_assert((is_policy_v<Others> && ...), "gpuprim: compare takes the work, and then only policies");
  return comparison({detail::time_policy(work, policy), detail::time_policy(work, others)...});
}

/// Calls work(any_policy) with each of gpu_policies().
template <class Work>
comparison compare(Work&& work) {
  std::vector<policy_timing> timings;
  for (const any_policy& policy : gpu_policies()) {
    timings.push_back(detail::time_policy(work, policy));
  }
  return comparison(std::move(timings));
}

} // namespace gpuprim
