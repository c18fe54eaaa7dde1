// Rounding an exact sum once, to the nearest number of a floating type, and in a tie to the even one.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

// The top 96 bits of a sum's magnitude, which are enough to round it.
struct leading_bits {
  unsigned_128 bits = 0; // the lowest also says whether any below it is set
  int place = 0;         // of the lowest
  bool is_negative = false;

  template <class Wide>
  __host__ __device__ explicit leading_bits(const exact_sum<Wide>& sum) {
    constexpr int count = exact_sum<Wide>::digit_count;
    for (const std::int32_t digit : sum.digits) {
      is_negative = digit != 0 ? digit < 0 : is_negative;
    }
    unsigned_128 window = 0;
    bool has_lower_bits = false;
    std::int64_t carry = 0;
    for (int i = 0; i < count; ++i) {
      carry += is_negative ? -std::int64_t{sum.digits[i]} : sum.digits[i];
      const auto word = static_cast<std::uint32_t>(carry);
      carry >>= 32;
      has_lower_bits |= static_cast<std::uint32_t>(window) != 0;
      window = window >> 32U | unsigned_128{word} << 64U;
      if (word != 0) {
        bits = window | (has_lower_bits ? 1U : 0U);
        place = 32 * (i - 2);
      }
    }
  }

  [[nodiscard]] __host__ __device__ int width() const {
    int count = 64;
    while (bits >> count != 0) {
      ++count;
    }
    return count;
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
