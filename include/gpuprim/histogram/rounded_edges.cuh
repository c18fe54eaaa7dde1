// The edges of even_bins with floating bounds: those of numpy.linspace for doubles, rounded to the bounds' type.
#pragma once

#include <gpuprim/device/exact.cuh>
#include <gpuprim/types/convert.cuh>

#include <cfloat>

namespace gpuprim::detail {

// How far rounding to a type moves a number: by a share of its size, and by a fixed amount near zero.
struct rounding_error {
  double relative;
  double absolute;
};

// Subnormal floats count in full, since they may be flushed to zero.
template <class T>
constexpr rounding_error rounding_error_of() {
  if constexpr (narrow_format_v<T> == narrow_format::half) {
    return {0x1p-10, 0x1p-24};
  } else if constexpr (narrow_format_v<T> == narrow_format::bfloat16) {
    return {0x1p-7, FLT_MIN};
  } else if constexpr (std::is_same_v<T, float>) {
    return {FLT_EPSILON, FLT_MIN};
  } else {
    return {DBL_EPSILON, DBL_MIN};
  }
}

template <class Bound>
class rounded_edges {
public:
  rounded_edges(Bound lower, Bound upper, double step) : lower_(detail::to_double(lower)), step_(step), upper_(upper) {}

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool contains(Sample sample, bool closed) const {
    return reaches(sample, 0) && !quickly_passes_top(sample, closed);
  }

  // Whether sample >= edge. It does not serve the top edge, which is `upper` itself and is not computed.
  template <class Sample, class Index>
  [[nodiscard]] __host__ __device__ bool reaches(Sample sample, Index edge) const {
    const double position = detail::unfused_multiply_add(static_cast<double>(edge), step_, lower_);
    if constexpr (std::is_same_v<Bound, float> && is_floating_v<Sample> && sizeof(Sample) <= sizeof(float)) {
      return detail::float_at_least(detail::convert<float>(sample), detail::round_to_float(position));
    } else if constexpr (std::is_same_v<Bound, float>) {
      return !detail::exact_less(sample, detail::round_to_float(position)) && !detail::is_nan(sample);
    } else {
      return !detail::exact_less(sample, detail::convert<Bound>(position)) && !detail::is_nan(sample);
    }
  }

  [[nodiscard]] static bool has_quick_tests() { return true; }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool quickly_reaches(Sample sample, int edge) const {
    return reaches(sample, edge);
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool quickly_passes_top(Sample sample, bool closed) const {
    return closed ? detail::exact_less(upper_, sample) : !detail::exact_less(sample, upper_);
  }

private:
  double lower_;
  double step_;
  Bound upper_;
};

} // namespace gpuprim::detail
