// The edges of even_bins, for integer and for floating bounds, and the exact search among them.
#pragma once

#include <gpuprim/device/exact.cuh>

#include <cfloat>

namespace gpuprim::detail {

inline constexpr index_t no_bin = -1;

// edge(i) = lower + i * width / count, as a rational number.
class rational_edges {
public:
  // The same rule for one integer type of up to 32 bits, in a few 32-bit instructions and no branch.
  struct narrow_rule {
    unsigned first;       // the lowest sample that is counted, modulo 2^32
    unsigned span;        // from there to the highest
    unsigned slope[4];    // bins per unit, and the position of `first` in bins: both in fixed point,
    unsigned position[4]; // with three words of fraction and the lowest word first
    unsigned last_bin;

    // Beyond any bin for a sample outside.
    template <class Sample>
    __device__ unsigned operator()(Sample sample) const {
      const unsigned offset = convert<unsigned>(sample) - first;
      std::uint64_t column = 0;
      for (int word = 0; word < 4; ++word) {
        column = std::uint64_t{offset} * slope[word] + position[word] + (column >> 32U);
      }
      return offset <= span ? min_of(static_cast<unsigned>(column), last_bin) : UINT32_MAX;
    }
  };

  rational_edges(index_t count, int128_t lower, std::uint64_t width)
      : lower_(lower), width_(width), count_(count), slope_(divide(static_cast<uint128_t>(count), width)) {}

  // Multiplying by the rounded-up slope overshoots by less than 1 / width, too little to reach the next bin.
  [[nodiscard]] __host__ __device__ index_t bin_of_integer(int128_t sample, bool closed) const {
    const auto distance = static_cast<uint128_t>(sample - lower_);
    if (distance >= width_) {
      return closed && distance == width_ ? count_ - 1 : no_bin;
    }
    const auto offset = static_cast<std::uint64_t>(distance);
    const uint128_t low = uint128_t{offset} * static_cast<std::uint64_t>(slope_.fraction);
    const uint128_t high = uint128_t{offset} * static_cast<std::uint64_t>(slope_.fraction >> 64U) + (low >> 64U);
    return static_cast<index_t>(offset * slope_.whole + static_cast<std::uint64_t>(high >> 64U));
  }

  // For fewer than 2^31 bins, and samples from `least` to `most`.
  [[nodiscard]] narrow_rule narrowed(int128_t least, int128_t most, bool closed) const {
    const int128_t first = max_of(lower_, least);
    const int128_t last = min_of(lower_ + width_ - (closed ? 0 : 1), most);
    if (first > last) { // no sample is inside
      return {0, 0, {}, {0, 0, 0, UINT32_MAX}, UINT32_MAX};
    }
    narrow_rule rule{
        static_cast<unsigned>(first), static_cast<unsigned>(last - first), {}, {}, static_cast<unsigned>(count_ - 1)};
    split(slope_, rule.slope);
    split(divide(static_cast<uint128_t>((first - lower_) * count_), width_), rule.position);
    return rule;
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool contains(Sample sample, bool closed) const {
    const double x = to_double(sample);
    if (!(std::fabs(x) <= 0x1p64)) {
      return false;
    }
    const int128_t upper = lower_ + width_;
    const int128_t floor = floor_of_product(x, 1);
    return floor >= lower_ && (floor < upper || (closed && floor == upper && std::floor(x) == x));
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool reaches(Sample sample, index_t edge) const {
    return floor_of_product(to_double(sample), count_) >= lower_ * count_ + int128_t{edge} * width_;
  }

private:
  struct fixed_point {
    std::uint64_t whole;
    uint128_t fraction;
  };

  // Rounded up.
  static fixed_point divide(uint128_t numerator, std::uint64_t denominator) {
    const uint128_t high = numerator % denominator << 64U;
    const uint128_t low = high % denominator << 64U;
    return {static_cast<std::uint64_t>(numerator / denominator),
            (high / denominator << 64U) + divide_up(low, denominator)};
  }

  static void split(fixed_point number, unsigned (&words)[4]) {
    const uint128_t all = (uint128_t{number.whole} << 96U) + divide_up(number.fraction, uint128_t{1} << 32U);
    for (unsigned word = 0; word < 4; ++word) {
      words[word] = static_cast<unsigned>(all >> (32 * word));
    }
  }

  int128_t lower_;
  std::uint64_t width_;
  index_t count_;
  fixed_point slope_;
};

// The edges of numpy.linspace for doubles, rounded to Bound.
template <class Bound>
class rounded_edges {
public:
  rounded_edges(Bound lower, Bound upper, double step) : lower_(lower), upper_(upper), step_(step) {}

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool contains(Sample sample, bool closed) const {
    return !is_nan(sample) && !exact_less(sample, lower_) &&
           (closed ? !exact_less(upper_, sample) : exact_less(sample, upper_));
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool reaches(Sample sample, index_t edge) const {
    const double position = unfused_multiply_add(static_cast<double>(edge), step_, to_double(lower_));
    if constexpr (std::is_same_v<Bound, float>) {
      return !exact_less(sample, round_to_float(position));
    } else {
      return !exact_less(sample, position);
    }
  }

private:
  Bound lower_;
  Bound upper_;
  double step_;
};

// The last edge that the sample reaches. Starts round `guess`, so it takes two comparisons when that is within one.
// Kept out of line: few samples come here, and it would crowd the kernels' loops.
template <class Edges, class Sample>
__attribute__((noinline)) __host__ __device__ index_t search_edges(const Edges edges, index_t count, bool closed,
                                                                   Sample sample, index_t guess) {
  if (!edges.contains(sample, closed)) {
    return no_bin;
  }
  index_t reached = 0;
  index_t beyond = count;
  for (int step = 0; beyond - reached > 1; ++step) {
    const index_t edge = step < 2 ? min_of(max_of(guess, reached + 1), beyond - 1) : reached + (beyond - reached) / 2;
    (edges.reaches(sample, edge) ? reached : beyond) = edge;
  }
  return reached;
}

// A sample's position in bins, estimated in Real. It settles the bin unless it lies within `margin` of an edge.
template <class Real>
struct position_estimate {
  Real lower = 0;
  Real scale = 0;
  Real margin = 1; // settles nothing

  // `edge_precision` is the relative error with which the edges themselves are rounded.
  position_estimate(index_t count, double exact_lower, double width, double edge_precision) {
    constexpr bool is_float = std::is_same_v<Real, float>;
    constexpr double precision = is_float ? FLT_EPSILON : DBL_EPSILON;
    constexpr double largest = is_float ? FLT_MAX : DBL_MAX;
    const double step = width / static_cast<double>(count);
    const double magnitude = max_of(std::fabs(exact_lower), std::fabs(exact_lower + width));
    if (magnitude < largest / 16 && step > 16 / largest) {
      // Twice the worst case of: rounding the difference and the product, moving the sample or an edge by its own
      // rounding, and flushing a subnormal.
      const double subnormal = is_float || edge_precision > DBL_EPSILON ? FLT_MIN : DBL_MIN;
      const double error = 3 * precision * static_cast<double>(count + 1) +
                           (magnitude * (2 * precision + edge_precision + 4 * DBL_EPSILON) + 8 * subnormal) / step;
      lower = static_cast<Real>(exact_lower);
      scale = static_cast<Real>(1 / step);
      margin = static_cast<Real>(min_of(error, 1.0));
    }
  }
};

} // namespace gpuprim::detail
