// Rounding an exact sum once, to the nearest number of a floating type, and in a tie to the even one.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

// The top of a sum's magnitude, which is enough to round it. The highest digit that is not zero gives the sign, as all
// lower ones together are worth little more than half of its unit.
struct leading_bits {
  unsigned_128 bits = 0; // 63 or more, unless the sum is zero; the lowest says whether any below it is set
  int place = 0;         // of the lowest
  bool is_negative = false;

  template <class Wide>
  __host__ __device__ explicit leading_bits(const exact_sum<Wide>& sum) {
    struct window {
      std::int32_t high;
      std::int32_t middle;
      std::int32_t low;
      std::int32_t rest; // the highest digit below those that is not zero
    };
    window moving{};
    window top{};
#ifdef __CUDA_ARCH__
#pragma unroll 16 // which keeps a sum of floats in registers
#endif
    for (int i = 0; i < exact_sum<Wide>::digit_count; ++i) {
      moving = {sum.digits[i], moving.high, moving.middle, moving.low != 0 ? moving.low : moving.rest};
      if (moving.high != 0) {
        top = moving;
        place = 32 * (i - 2) - 1;
      }
    }
    constexpr signed_128 base = signed_128{1} << 32;
    const int sign_of_rest = max_of(min_of(top.rest, 1), -1);
    const signed_128 value = ((top.high * base + top.middle) * base + top.low) * 2 + sign_of_rest;
    is_negative = value < 0;
    bits = is_negative ? -value : value;
  }

  [[nodiscard]] __host__ __device__ int width() const {
    const auto upper = static_cast<std::uint64_t>(bits >> 62U);
#ifdef __CUDA_ARCH__
    return 126 - __clzll(static_cast<long long>(upper));
#else
    return 126 - __builtin_clzll(upper);
#endif
  }
};

// A sum of zero gives +0.
GPUPRIM_CALLS_HOST_OR_DEVICE
template <class To, class Wide>
__host__ __device__ To rounded(const exact_sum<Wide>& sum) {
  using layout = float_layout<To>;
  std::uint64_t result = 0;
  if (sum.infinities != 0) {
    const bool is_nan = sum.infinities == (met_plus_infinity | met_minus_infinity);
    result = layout::infinity | (is_nan ? std::uint64_t{1} << (layout::fraction_bits - 1) : 0) |
             (sum.infinities == met_minus_infinity ? layout::sign : 0);
  } else if (const leading_bits top(sum); top.bits != 0) {
    constexpr int place_of_smallest = exact_sum<Wide>::template first_place<To> + 1;
    const int last_place = max_of(top.place + top.width() - 1 - layout::fraction_bits, +place_of_smallest);
    const int dropped = min_of(last_place - top.place, 100);
    const unsigned_128 almost_half = (unsigned_128{1} << (dropped - 1)) - 1;
    const auto kept = static_cast<std::uint64_t>((top.bits + almost_half + (top.bits >> dropped & 1U)) >> dropped);
    // The leading bit of a normal number adds one to the exponent, as does a carry out of the fraction.
    const std::uint64_t exponent = min_of(last_place - place_of_smallest, +layout::top_exponent);
    result =
        min_of((exponent << layout::fraction_bits) + kept, +layout::infinity) | (top.is_negative ? layout::sign : 0);
  }
  const auto bits = static_cast<typename layout::bits>(result);
  return detail::from_bytes<To>(&bits);
}

} // namespace gpuprim::detail
