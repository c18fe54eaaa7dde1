// Bins that depend on what an earlier kernel found. The tuned histogram reads that once for each thread. Left to
// itself, the compiler may read it for each sample.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

// A Plan has count(), and now(), which reads device memory and gives a function from a sample to its bin.
template <class Plan>
struct planned_bins {
  Plan plan;

  [[nodiscard]] __host__ __device__ index_t count() const { return plan.count(); }

  template <class Sample>
  __host__ __device__ auto operator()(const Sample& sample) const {
    return plan.now()(sample);
  }
};

} // namespace gpuprim::detail
