// The edges of even_bins with integer bounds: edge(i) = lower + i * width / count, as a rational number.
//
// An integer sample's bin is its distance from `lower` times count / width, in fixed point. That slope is rounded up,
// and has enough bits that the product overshoots by less than 1 / width: too little to reach the next bin.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/exact.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

inline constexpr index_t no_bin = -1;

// The rule for one integer type of up to 32 bits, in a few 32-bit instructions and no branch.
template <int FractionWords>
struct fixed_point_rule {
  static constexpr int words = FractionWords + 1;

  unsigned first;           // the lowest sample that is counted, modulo 2^32
  unsigned span;            // from there to the highest
  unsigned slope[words];    // lowest word first
  unsigned position[words]; // of `first`, in bins
  unsigned last_bin;

  // A sample outside the edges gets UINT32_MAX.
  template <class Sample>
  __host__ __device__ unsigned operator()(Sample sample) const {
    const unsigned offset = detail::convert<unsigned>(sample) - first;
    std::uint64_t column = 0;
    for (int word = 0; word < words; ++word) {
      column = std::uint64_t{offset} * slope[word] + position[word] + (column >> 32U);
    }
    return offset <= span ? min_of(static_cast<unsigned>(column), last_bin) : UINT32_MAX;
  }
};

class rational_edges {
public:
  rational_edges(index_t count, signed_128 lower, std::uint64_t width)
      : lower_(lower), width_(width), count_(count), slope_(divide(static_cast<unsigned_128>(count), width)),
        in_doubles_{static_cast<double>(count), static_cast<double>(lower * count), static_cast<double>(width),
                    static_cast<double>(lower + width)} {}

  [[nodiscard]] __host__ __device__ index_t bin_of_integer(signed_128 sample, bool closed) const {
    const auto distance = static_cast<unsigned_128>(sample - lower_);
    if (distance >= width_) {
      return closed && distance == width_ ? count_ - 1 : no_bin;
    }
    const auto offset = static_cast<std::uint64_t>(distance);
    const unsigned_128 low = unsigned_128{offset} * static_cast<std::uint64_t>(slope_.fraction);
    const unsigned_128 high = unsigned_128{offset} * static_cast<std::uint64_t>(slope_.fraction >> 64U) + (low >> 64U);
    return static_cast<index_t>(offset * slope_.whole + static_cast<std::uint64_t>(high >> 64U));
  }

  // Three 32-bit words of fraction are always enough. One is enough for a narrow range, or if the slope is exact.
  [[nodiscard]] bool needs_one_fraction_word() const {
    return width_ < (1U << 16U) || (static_cast<unsigned_128>(count_) << 32U) % width_ == 0;
  }

  // For fewer than 2^31 bins, and samples from `least` to `most`.
  template <int FractionWords>
  [[nodiscard]] fixed_point_rule<FractionWords> rule_for(signed_128 least, signed_128 most, bool closed) const {
    const signed_128 first = max_of(lower_, least);
    const signed_128 last = min_of(lower_ + width_ - (closed ? 0 : 1), most);
    fixed_point_rule<FractionWords> rule{};
    if (first > last) { // no sample is inside
      rule.position[FractionWords] = rule.last_bin = UINT32_MAX;
      return rule;
    }
    rule.first = static_cast<unsigned>(first);
    rule.span = static_cast<unsigned>(last - first);
    rule.last_bin = static_cast<unsigned>(count_ - 1);
    split(slope_, rule.slope);
    split(divide(static_cast<unsigned_128>((first - lower_) * count_), width_), rule.position);
    return rule;
  }

  // The rest is for floating samples. The quick tests hold while the edges, times the count, are exact as doubles.

  [[nodiscard]] bool has_quick_tests() const { return max_of(-lower_, lower_ + width_) * count_ < signed_128{1} << 52; }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool quickly_reaches(Sample sample, int edge, bool is_top, bool closed) const {
    const double x = detail::to_double(sample);
    // Rounded only once, so the sign is right.
    const bool reaches_edge =
        std::fma(x, in_doubles_.count,
                 -(detail::small_int_to_double(edge) * in_doubles_.width + in_doubles_.scaled_lower)) >= 0;
    return is_top && closed ? x > in_doubles_.upper : reaches_edge;
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool contains(Sample sample, bool closed) const {
    const double x = detail::to_double(sample);
    if (!(std::fabs(x) <= 0x1p64)) {
      return false;
    }
    const signed_128 upper = lower_ + width_;
    const signed_128 floor = detail::floor_of_product(x, 1);
    return floor >= lower_ && (floor < upper || (closed && floor == upper && std::floor(x) == x));
  }

  template <class Sample>
  [[nodiscard]] __host__ __device__ bool reaches(Sample sample, index_t edge) const {
    return detail::floor_of_product(detail::to_double(sample), count_) >= lower_ * count_ + signed_128{edge} * width_;
  }

private:
  struct fixed_point {
    std::uint64_t whole;
    unsigned_128 fraction;
  };

  struct double_terms {
    double count;
    double scaled_lower;
    double width;
    double upper;
  };

  // Rounded up.
  static fixed_point divide(unsigned_128 numerator, std::uint64_t denominator) {
    const unsigned_128 high = numerator % denominator << 64U;
    const unsigned_128 low = high % denominator << 64U;
    return {static_cast<std::uint64_t>(numerator / denominator),
            (high / denominator << 64U) + divide_up(low, denominator)};
  }

  template <int Words>
  static void split(fixed_point number, unsigned (&words)[Words]) {
    constexpr unsigned fraction_bits = 32 * (Words - 1);
    const unsigned_128 all = (unsigned_128{number.whole} << fraction_bits) +
                             divide_up(number.fraction, unsigned_128{1} << (128 - fraction_bits));
    for (unsigned word = 0; word < Words; ++word) {
      words[word] = static_cast<unsigned>(all >> (32 * word));
    }
  }

  signed_128 lower_;
  std::uint64_t width_;
  index_t count_;
  fixed_point slope_;
  double_terms in_doubles_;
};

} // namespace gpuprim::detail
