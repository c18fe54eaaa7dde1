// Division by a number that the host knows, as a multiplication. A GPU has no instruction to divide integers.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

// Exact while the dividend times the divisor is below 2^32. The divisor is 2 or more.
class small_divisor {
public:
  explicit small_divisor(int divisor) : value_(divisor), reciprocal_(UINT32_MAX / divisor + 1) {}

  [[nodiscard]] __device__ int value() const { return value_; }

  [[nodiscard]] __device__ int divide(int dividend) const {
    return static_cast<int>(std::uint64_t{static_cast<unsigned>(dividend)} * reciprocal_ >> 32U);
  }

private:
  int value_;
  unsigned reciprocal_;
};

// Exact for any dividend and divisor that an int holds, at the price of a shift.
class divisor {
public:
  explicit divisor(int value)
      : value_(value), shift_(value > 1 ? 32 + log2_of(value - 1) : 31),
        reciprocal_(static_cast<unsigned>(divide_up(std::uint64_t{1} << shift_, static_cast<unsigned>(value)))) {}

  [[nodiscard]] __host__ __device__ int value() const { return value_; }

  [[nodiscard]] __host__ __device__ int divide(int dividend) const {
    return static_cast<int>(std::uint64_t{static_cast<unsigned>(dividend)} * reciprocal_ >> shift_);
  }

private:
  int value_;
  unsigned shift_;
  unsigned reciprocal_;
};

// The same for 64 bits. The divisor is 2 or more.
class long_divisor {
public:
  explicit long_divisor(index_t value) {
    while (static_cast<std::uint64_t>(value - 1) >> (shift_ + 1) > 0) {
      ++shift_;
    }
    reciprocal_ =
        static_cast<std::uint64_t>(divide_up(unsigned_128{1} << (64 + shift_), static_cast<std::uint64_t>(value)));
  }

  [[nodiscard]] __host__ __device__ std::uint64_t divide(index_t dividend) const {
    return static_cast<std::uint64_t>(unsigned_128{static_cast<std::uint64_t>(dividend)} * reciprocal_ >> 64U) >>
           shift_;
  }

private:
  std::uint64_t reciprocal_ = 0;
  unsigned shift_ = 0;
};

} // namespace gpuprim::detail
