// The digits of a key, what the survey (digit_survey.cuh) learns about them, and which of them get a pass. Each later
// kernel works out that plan for itself.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/ordering/job.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

inline constexpr int radix_bits = 8;
inline constexpr int radix = 1 << radix_bits;
inline constexpr int most_digits = 8;

// Digit number `digit` of the bits, in one instruction.
template <class Bits>
__device__ unsigned digit_in(Bits bits, int digit) {
#ifdef __CUDA_ARCH__
  unsigned value = 0;
  if constexpr (sizeof(Bits) == 8) {
    asm("prmt.b32 %0, %1, %2, %3;"
        : "=r"(value)
        : "r"(static_cast<unsigned>(bits)), "r"(static_cast<unsigned>(bits >> 32U)), "r"(digit));
    return value % radix;
  } else {
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(value) : "r"(bits), "r"(0x4440 + digit));
    return value;
  }
#else
  return static_cast<unsigned>(bits >> (digit * radix_bits)) % radix;
#endif
}

// How many of one part's keys (radix_parts.cuh) have each value of each digit. It starts as zeros.
template <class Order>
using digit_counts = index_t[Order::bit_count / radix_bits][radix];

// What holds for all parts together. It starts as zeros.
struct digit_survey {
  // A bit decides no order if it is the same in all keys, or follows from the next higher one, as a sign's copies do.
  std::uint64_t varying_bits;
  std::uint64_t varying_steps;
  unsigned long long part_totals; // for listed_parts
  unsigned is_out_of_order;
  unsigned repeats[most_digits]; // sampled keys whose digits from this one up were seen before
  unsigned tickets[most_digits]; // of each pass
};

// The digits that get a pass. If lower ones matter too, one more kernel finishes the runs that those leave.
struct digit_plan {
  unsigned digits; // a bit for each
  bool finishes_runs;
  sort_route route;

  [[nodiscard]] __device__ int passes() const { return __popc(digits); }

  [[nodiscard]] __device__ int digit_of(int pass) const {
    unsigned rest = digits;
    for (int i = 0; i < pass; ++i) {
      rest &= rest - 1;
    }
    return __ffs(static_cast<int>(rest)) - 1;
  }
};

template <class Job>
__device__ digit_plan plan_digits(const Job& job, const digit_survey& survey, int sample_count) {
  constexpr int digit_count = Job::order_type::bit_count / radix_bits;
  const std::uint64_t deciding = survey.is_out_of_order != 0 ? survey.varying_bits & survey.varying_steps : 0;
  unsigned digits = 0;
  for (int digit = 0; digit < digit_count; ++digit) {
    digits |= (deciding >> (digit * radix_bits)) % radix != 0 ? 1U << digit : 0;
  }
  if constexpr (digit_count == most_digits) {
    constexpr int longest_mean_run = 12; // that is cheaper to finish than to give another pass
    // If a key shares its top digits with r keys in all, about r * sample_count^2 / (2 * size) samples are repeats.
    const index_t most_repeats =
        index_t{sample_count} * sample_count / 2 * longest_mean_run / max_of<index_t>(job.size.now(), 1);
    for (int lowest = digit_count - 1; sample_count > 0 && lowest > 0; --lowest) {
      const unsigned top = digits >> lowest << lowest;
      if (top != 0 && survey.repeats[lowest] <= min_of<index_t>(most_repeats, sample_count / 16)) {
        const sort_route route = job.route_of(__popc(top) + 1);
        // Another digit costs little more than a copy home, and makes the runs shorter.
        if (job.is_home(route.after(route.passes)) && route.passes < __popc(digits)) {
          return {top, true, route};
        }
      }
    }
  }
  return {digits, false, job.route_of(__popc(digits))};
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
