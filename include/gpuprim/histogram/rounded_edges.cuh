// The edges of even_bins with floating bounds: those of numpy.linspace for doubles, rounded to the bounds' type.
#pragma once

#include <gpuprim/device/exact.cuh>

namespace gpuprim::detail {

template <class Bound>
class rounded_edges {
public:
  rounded_edges(Bound lower, Bound upper, double step) : lower_(lower), step_(step), upper_(upper) {}

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool contains(Sample sample, bool closed) const {
    return reaches(sample, 0) && !quickly_passes_top(sample, closed);
  }

  // Not for the top edge, which is `upper` itself.
  template <class Sample, class Index>
  [[nodiscard]] __host__ __device__ bool reaches(Sample sample, Index edge) const {
    const double position = unfused_multiply_add(static_cast<double>(edge), step_, lower_);
    if constexpr (std::is_same_v<Bound, float> && is_floating_v<Sample> && sizeof(Sample) <= sizeof(float)) {
      return float_at_least(convert<float>(sample), round_to_float(position));
    } else if constexpr (std::is_same_v<Bound, float>) {
      return !exact_less(sample, round_to_float(position)) && !is_nan(sample);
    } else {
      return !exact_less(sample, position) && !is_nan(sample);
    }
  }

  [[nodiscard]] static bool has_quick_tests() { return true; }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool quickly_reaches(Sample sample, int edge) const {
    return reaches(sample, edge);
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool quickly_passes_top(Sample sample, bool closed) const {
    return closed ? exact_less(upper_, sample) : !exact_less(sample, upper_);
  }

private:
  double lower_;
  double step_;
  Bound upper_;
};

} // namespace gpuprim::detail
