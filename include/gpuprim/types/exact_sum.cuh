// A sum of floating numbers with no rounding: a fixed-point number that is wide enough for 2^64 of any magnitude.
//
// Its digits have 32 bits and a sign each. So adding a number changes two or three of them, and seldom carries further,
// even where the sum crosses zero. Only integer instructions are used, which no compiler flag changes.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

template <class T>
inline constexpr bool is_ieee_v =
    std::is_same_v<T, float> || std::is_same_v<T, double> || narrow_format_v<T> == narrow_format::half ||
    narrow_format_v<T> == narrow_format::bfloat16;

template <class Float>
struct float_layout {
  using bits = std::conditional_t<sizeof(Float) == 8, std::uint64_t, small_word_t<sizeof(Float)>>;
  static constexpr int exponent_bits = sizeof(Float) == 8 ? 11 : narrow_format_v<Float> == narrow_format::half ? 5 : 8;
  static constexpr int fraction_bits = 8 * size_of<Float> - 1 - exponent_bits;
  static constexpr int top_exponent = (1 << exponent_bits) - 1;          // of infinities and NaN
  static constexpr int unit_power = -(top_exponent / 2 + fraction_bits); // half of the smallest number is 2 to this
  static constexpr std::uint64_t infinity = std::uint64_t{top_exponent} << fraction_bits;
  static constexpr std::uint64_t sign = std::uint64_t{1} << (exponent_bits + fraction_bits);
};

// What a sum has met beside finite numbers. NaN counts as both.
inline constexpr unsigned met_plus_infinity = 1;
inline constexpr unsigned met_minus_infinity = 2;

// A finite float or double is sign * magnitude * 2^place of its layout's units.
template <class Float>
struct float_parts {
  using layout = float_layout<Float>;
  using integer = std::make_signed_t<typename layout::bits>;

  integer sign;
  integer magnitude;
  int place;

  __host__ __device__ explicit float_parts(const Float& number) {
    const auto bits = detail::from_bytes<integer>(&number);
    const auto without_sign = static_cast<integer>(bits & (layout::sign - 1));
    sign = bits >> (8 * size_of<Float> - 1) | 1;
    place = max_of(static_cast<int>(without_sign >> layout::fraction_bits), 1);
    magnitude = without_sign - (place - 1) * (integer{1} << layout::fraction_bits);
  }

  [[nodiscard]] __host__ __device__ bool is_finite() const { return place < layout::top_exponent; }

  [[nodiscard]] __host__ __device__ unsigned infinities() const {
    const bool is_nan = magnitude != integer{1} << layout::fraction_bits;
    return is_finite() ? 0
                       : (is_nan || sign > 0 ? met_plus_infinity : 0) | (is_nan || sign < 0 ? met_minus_infinity : 0);
  }
};

// A digit is the low 32 bits of `sum`, with a sign. This is what it leaves for the next one.
__host__ __device__ inline std::int64_t carry_of(std::int64_t sum) { return (sum + (std::int64_t{1} << 31)) >> 32; }

// Adds value * 2^place to a number of `count` digits. add(index, amount) adds to one of those, wraps around, and gives
// what it held before. It may be atomic.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class Integer, class Add>
__host__ __device__ void add_to_digits(Integer value, int place, int count, Add add) {
  const unsigned shift = static_cast<unsigned>(place) % 32;
  const auto shifted = [&](std::int64_t part) {
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(part) << shift);
  };
  std::int64_t rest = shifted(static_cast<std::int32_t>(value));
  std::int64_t high = sizeof value > 4 ? shifted(detail::carry_of(value)) : 0;
  const auto step = [&](int index) {
    const auto amount = static_cast<std::int32_t>(rest);
    rest = detail::carry_of((amount != 0 ? add(index, amount) : 0) + rest) + high;
    high = 0;
  };
  const auto first = static_cast<int>(static_cast<unsigned>(place) / 32);
  step(first);
  for (int index = first + 1; rest != 0 && index < count; ++index) {
    step(index);
  }
}

// Wide is float or double, and holds every number that is added.
template <class Wide>
struct exact_sum {
  using layout = float_layout<Wide>;
  static constexpr int digit_count = divide_up(layout::top_exponent + layout::fraction_bits + 66, 32);
  static constexpr int unrolled = digit_count <= 16 ? digit_count : 1; // the others are not in registers anyway

  // How a Number is taken apart, and where its units lie in this sum.
  template <class Number>
  using summand = std::conditional_t<is_floating_v<Number> && sizeof(Number) < sizeof(Wide), float, Wide>;
  template <class Float>
  static constexpr int first_place = float_layout<Float>::unit_power - layout::unit_power;

  std::int32_t digits[digit_count];
  unsigned infinities;

  exact_sum() = default;

  template <class Number, class = std::enable_if_t<is_number_v<Number>>>
  __host__ __device__ explicit exact_sum(const Number& number) : digits{}, infinities(0) {
    if constexpr (sizeof(Wide) == sizeof(float)) { // with constant indices, to stay in registers
      const float_parts<float> parts(detail::convert<float>(number));
      const std::int64_t shifted = parts.sign * parts.magnitude * (std::int64_t{1} << (parts.place % 32));
      for (int i = 0; i < digit_count; ++i) {
        digits[i] = static_cast<std::int32_t>(i == parts.place / 32       ? shifted
                                              : i == parts.place / 32 + 1 ? detail::carry_of(shifted)
                                                                          : 0);
      }
      infinities = parts.infinities();
    } else {
      add(number);
    }
  }

  template <class Number>
  __host__ __device__ void add(const Number& number) {
    const float_parts<summand<Number>> parts(detail::convert<summand<Number>>(number));
    infinities |= parts.infinities();
    detail::add_to_digits(parts.sign * parts.magnitude, parts.place + first_place<summand<Number>>, digit_count,
                          [this](int index, std::int32_t amount) {
                            const std::int32_t old = digits[index];
                            digits[index] = static_cast<std::int32_t>(std::int64_t{old} + amount);
                            return old;
                          });
  }

  __host__ __device__ friend exact_sum operator+(exact_sum a, const exact_sum& b) {
    std::int64_t carry = 0;
#ifdef __CUDA_ARCH__
#pragma unroll unrolled
#endif
    for (int i = 0; i < digit_count; ++i) {
      const std::int64_t sum = carry + a.digits[i] + b.digits[i];
      a.digits[i] = static_cast<std::int32_t>(sum);
      carry = detail::carry_of(sum);
    }
    a.infinities |= b.infinities;
    return a;
  }
};

template <class Wide>
inline constexpr bool starts_empty_v<exact_sum<Wide>> = true;

template <class T>
inline constexpr bool is_exact_sum_v = false;
template <class Wide>
inline constexpr bool is_exact_sum_v<exact_sum<Wide>> = true;

// The type in which a function's results reach an accumulator of type T.
template <class T>
struct summand_of {
  using type = T;
};
template <class Wide>
struct summand_of<exact_sum<Wide>> {
  using type = Wide;
};

template <class T>
using summand_t = typename summand_of<T>::type;

} // namespace gpuprim::detail
