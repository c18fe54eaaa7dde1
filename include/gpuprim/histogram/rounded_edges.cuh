// The edges of even_bins with floating bounds: those of numpy.linspace for doubles, rounded to the bounds' type.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/exact.cuh>
#include <gpuprim/types/convert.cuh>

#include <cfloat>
#include <cmath>

namespace gpuprim::detail {

// How far rounding to a type moves a number: by a share of its size, and by a fixed amount near zero.
struct rounding_error {
  double relative; // the gap between 1 and the next number
  double absolute;

  // Half of the widest gap below `magnitude`, and a little more in case a double is rounded twice.
  [[nodiscard]] double up_to(double magnitude) const {
    int exponent = 0;
    std::frexp(std::nextafter(magnitude, 0.), &exponent);
    return std::ldexp(1.001 * relative, exponent - 2);
  }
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
  rounded_edges(Bound lower, Bound upper, double step)
      : lower_(detail::to_double(lower)), step_(step), upper_(upper),
        above_upper_(std::nextafter(detail::convert<float>(upper), INFINITY)) {}

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool contains(Sample sample, bool closed) const {
    return reaches(sample, 0) && !passes_top(sample, closed);
  }

  // Whether sample >= edge. It does not serve the top edge, which is `upper` itself and is not computed.
  template <class Sample, class Index>
  [[nodiscard]] __host__ __device__ bool reaches(Sample sample, Index edge) const {
    return !detail::exact_less(sample, edge_at(static_cast<double>(edge))) && !detail::is_nan(sample);
  }

  [[nodiscard]] static bool has_quick_tests() { return true; }

  // The same for any edge. The top one of closed bins is reached only by what lies above it.
  template <class Sample>
  [[nodiscard]] __host__ __device__ bool quickly_reaches(Sample sample, int edge, bool is_top, bool closed) const {
    if constexpr (sizeof(Bound) <= sizeof(float) && is_floating_v<Sample> && sizeof(Sample) <= sizeof(float)) {
      const float top = closed ? above_upper_ : detail::convert<float>(upper_);
      const auto inner = detail::convert<float>(rounded(detail::small_int_multiply_add(edge, step_, lower_)));
      return detail::float_at_least(detail::convert<float>(sample), is_top ? top : inner);
    } else {
      const bool reaches_inner = reaches(sample, detail::small_int_to_double(edge));
      return is_top ? passes_top(sample, closed) : reaches_inner;
    }
  }

  // Any of the `count` + 1 edges.
  [[nodiscard]] __host__ __device__ Bound at(index_t edge, index_t count) const {
    return edge == count ? upper_ : edge_at(static_cast<double>(edge));
  }

private:
  double lower_;
  double step_;
  Bound upper_;
  float above_upper_; // the next float

  [[nodiscard]] __host__ __device__ Bound edge_at(double edge) const {
    return rounded(detail::unfused_multiply_add(edge, step_, lower_));
  }

  [[nodiscard]] __host__ __device__ static Bound rounded(double position) {
    if constexpr (std::is_same_v<Bound, float>) {
      return detail::round_to_float(position);
    } else {
      return detail::convert<Bound>(position);
    }
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool passes_top(Sample sample, bool closed) const {
    return closed ? detail::exact_less(upper_, sample) : !detail::exact_less(sample, upper_);
  }
};

} // namespace gpuprim::detail
