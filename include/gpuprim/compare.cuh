// Times your own work under each policy, on your own data, and checks that they all give the same result.
//
//   auto report = gpuprim::compare([&](gpuprim::any_policy p) { return gpuprim::reduce(p, v.begin(), v.end()); });
//   std::cout << report;
//   gpuprim::any_policy best = report.fastest();
//
// - The work is called many times, so it must be safe to repeat. Each call is timed by the host's clock until the whole
//   device is idle, with caches as warm as the work leaves them.
// - Whatever the work returns is compared across the policies: numbers, vectors, pairs and tuples part by part, and
//   other types by their ==. A policy whose result differs is marked, and is not named the fastest.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/compare/report.cuh>
#include <gpuprim/compare/trial.cuh>
#include <gpuprim/policy.cuh>

#include <optional>
#include <vector>

namespace gpuprim {
inline namespace GPUPRIM_VERSIONED {

/// Two floating-point results agree if they differ by at most absolute + relative * their magnitude. Within a vector,
/// the magnitude is that of its largest element.
struct result_tolerance {
  std::optional<double> relative; // by default half of the type's digits: 2^-12 for float, 2^-26 for double
  double absolute = 0;
};

/// Calls work(policy) with each of the given policies, as its own type.
template <class Work, class Policy, class... Others, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
comparison compare(Work&& work, const result_tolerance& tolerance, const Policy& policy, const Others&... others) {
  static_assert((is_policy_v<Others> && ...),
                "gpuprim: compare takes the work, perhaps a tolerance, and then only policies");
  return detail::judge({detail::try_policy(work, policy), detail::try_policy(work, others)...},
                       {tolerance.relative, tolerance.absolute});
}

/// The same with the default tolerance.
template <class Work, class Policy, class... Others, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
comparison compare(Work&& work, const Policy& policy, const Others&... others) {
  return gpuprim::compare(work, result_tolerance{}, policy, others...);
}

/// Calls work(any_policy) with each of gpu_policies().
template <class Work>
comparison compare(Work&& work, const result_tolerance& tolerance = {}) {
  const auto with_all = [&](const auto&... policies) { return gpuprim::compare(work, tolerance, policies...); };
  return std::apply(with_all, gpu_policies());
}

} // namespace GPUPRIM_VERSIONED
} // namespace gpuprim
