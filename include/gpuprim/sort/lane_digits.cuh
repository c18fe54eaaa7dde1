// The digits that a lane holds in a radix pass, and how it finds the lanes that hold the same.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/sort/digit_plan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The digits of a thread's keys, four to a register.
template <int Items>
struct packed_digits {
  unsigned words[divide_up(Items, 4)];

  // A digit that is not set has the greatest value.
  __device__ packed_digits() {
    for (unsigned& word : words) {
      word = UINT32_MAX;
    }
  }

  __device__ void set(int item, unsigned value) { words[item / 4] += (value - (radix - 1)) << (item % 4 * radix_bits); }
  __device__ unsigned operator[](int item) const { return detail::digit_in(words[item / 4], item % 4); }

  // The compiler would otherwise keep each digit, and each address made from it, in a register of its own.
  __device__ void forget_origin() {
#ifdef __CUDA_ARCH__
#pragma unroll
    for (unsigned& word : words) {
      asm volatile("" : "+r"(word));
    }
#endif
  }
};

// In one instruction, which the compiler does not find by itself.
__device__ inline unsigned and_of(unsigned a, unsigned b, unsigned c) {
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(a) : "r"(b), "r"(c));
  return a;
#else
  return a & b & c;
#endif
}

// The lanes that have the same digit.
__device__ inline unsigned lanes_with_digit(unsigned digit) {
  unsigned agreeing[radix_bits];
#pragma unroll
  for (int bit = 0; bit < radix_bits; ++bit) {
#ifdef __CUDA_ARCH__
    // In C++, this takes one more instruction.
    asm volatile("{.reg .pred p; .reg .b32 t; and.b32 t, %1, %2; setp.ne.u32 p, t, 0; vote.sync.ballot.b32 %0, p, -1; "
                 "@!p not.b32 %0, %0;}"
                 : "=r"(agreeing[bit])
                 : "r"(digit), "r"(1U << bit));
#else
    const bool is_set = (digit >> bit & 1U) != 0;
    agreeing[bit] = __ballot_sync(whole_warp, is_set ? 1 : 0) ^ (is_set ? 0 : whole_warp);
#endif
  }
  return detail::and_of(detail::and_of(agreeing[0], agreeing[1], agreeing[2]),
                        detail::and_of(agreeing[3], agreeing[4], agreeing[5]), agreeing[6]) &
         agreeing[7];
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
