// Timing a piece of work under one policy, and judging the policies' results against each other.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/compare/report.cuh>
#include <gpuprim/compare/results.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/policy/basic_policy.cuh>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <tuple>
#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_VERSIONED {

struct trial {
  policy_timing timing;
  bool has_result = false;
  kept_result first; // from the warm-up
  kept_result second;
};

// How often the functions of a user's strategy have run. Other policies have no such count.
template <class Strategy>
auto own_calls_of(const policy<Strategy>* /*policy*/) -> decltype(std::optional(Strategy::own_calls())) {
  return Strategy::own_calls();
}
inline std::optional<std::uint64_t> own_calls_of(const void* /*policy*/) { return std::nullopt; }

// Gives the seconds of one call. Its result is copied after the clock has stopped, if `keep` is not null.
template <class Work, class Policy>
double time_once(Work& work, const Policy& policy, [[maybe_unused]] kept_result* keep) {
  const auto start = std::chrono::steady_clock::now();
  const auto stop = [&] {
    if constexpr (!is_host_policy_v<Policy>) {
      detail::throw_if_failed(cudaDeviceSynchronize(), "waiting for the compared work");
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  if constexpr (std::is_void_v<decltype(work(policy))>) {
    work(policy);
    return stop();
  } else {
    const auto& result = work(policy);
    const double seconds = stop();
    if (keep != nullptr) {
      *keep = kept_result(result);
    }
    return seconds;
  }
}

template <class Work, class Policy>
trial try_policy(Work& work, const Policy& policy) {
  constexpr std::size_t least_runs = 3;
  constexpr std::size_t most_runs = 21;
  constexpr double budget_seconds = 0.5;

  trial tried;
  tried.has_result = !std::is_void_v<decltype(work(policy))>;
  const std::optional<std::uint64_t> earlier_calls = detail::own_calls_of(&policy);
  detail::time_once(work, policy, &tried.first); // loads the kernels and grows the scratch

  std::vector<double> times;
  double spent = 0;
  while (times.size() < least_runs || (times.size() < most_runs && spent < budget_seconds)) {
    spent += times.emplace_back(detail::time_once(work, policy, times.empty() ? &tried.second : nullptr));
  }
  std::sort(times.begin(), times.end());

  tried.timing = {policy.name(), times[times.size() / 2],        times.front(),
                  times.back(),  static_cast<int>(times.size()), {}};
  tried.timing.ran_only_base = earlier_calls && earlier_calls == detail::own_calls_of(&policy);
  if constexpr (is_plain_gpu_policy_v<Policy> || std::is_same_v<Policy, any_policy>) {
    tried.timing.policy = any_policy(policy);
  }
  return tried;
}

// The result that the others are held against is the one with which most of the built-in GPU policies agree. If that
// does not decide, `tuned` does, then the most policies of any kind, and then the order in which they were given.
inline const trial& reference_among(const std::vector<trial>& trials, const agreement& rule) {
  const auto support_for = [&](const trial& candidate) {
    int built_in = 0;
    int all = 0;
    for (const trial& other : trials) {
      const bool agrees = &other == &candidate || candidate.first.agrees_with(other.first, rule);
      built_in += agrees && other.timing.policy ? 1 : 0;
      all += agrees ? 1 : 0;
    }
    return std::tuple(built_in, candidate.timing.policy == any_policy(tuned), candidate.timing.policy.has_value(), all);
  };
  std::vector<decltype(support_for(trials.front()))> supports;
  std::transform(trials.begin(), trials.end(), std::back_inserter(supports), support_for);
  return trials[std::max_element(supports.begin(), supports.end()) - supports.begin()];
}

inline comparison judge(const std::vector<trial>& trials, const agreement& rule) {
  const trial& reference = detail::reference_among(trials, rule);
  const auto agrees = [&](const kept_result& result) { return reference.first.agrees_with(result, rule); };
  const bool repeats = agrees(reference.second);
  const auto verdict_on = [&](const trial& tried) {
    if (!tried.has_result) {
      return result_check::no_result;
    }
    if (!reference.first.can_compare_with(tried.first)) {
      return result_check::incomparable;
    }
    if (!repeats) {
      return result_check::unrepeatable;
    }
    return agrees(tried.first) && agrees(tried.second) ? result_check::agrees : result_check::differs;
  };
  std::vector<policy_timing> timings;
  for (const trial& tried : trials) {
    timings.emplace_back(tried.timing).result = verdict_on(tried);
  }
  return comparison(std::move(timings));
}

} // namespace GPUPRIM_VERSIONED
} // namespace gpuprim::detail
