// An exact sum in global or shared memory, to which many threads add at once. Integer atomics give the same digits in
// any order.
#pragma once

#include <gpuprim/device/atomic.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

// The digits and then the infinities, `step` words apart.
template <class Sum>
struct atomic_digits {
  unsigned* words;
  int step = 1;

  __device__ static atomic_digits of(Sum* sum) { return {reinterpret_cast<unsigned*>(sum)}; }

  // Adds value * 2^place.
  template <class Integer>
  __device__ void add_at(Integer value, int place) const {
    detail::add_to_digits(value, place, Sum::digit_count, [this](int index, std::int32_t amount) {
      return static_cast<std::int32_t>(atomicAdd(words + index * step, static_cast<unsigned>(amount)));
    });
  }

  __device__ void add_infinities(unsigned infinities) const {
    if (infinities != 0) {
      atomicOr(words + Sum::digit_count * step, infinities);
    }
  }

  // For a float or a double.
  template <class Float>
  __device__ void add_number(const Float& number) const {
    const float_parts<Float> parts(number);
    add_at(parts.sign * parts.magnitude, parts.place + Sum::template first_place<Float>);
    if (!parts.is_finite()) {
      add_infinities(parts.infinities());
    }
  }
};

template <class Wide>
struct atomic_adder<exact_sum<Wide>> {
  static constexpr bool in_hardware = true;
  static constexpr bool needs_locks = false;
  static constexpr int lock_count = 0;

  unsigned* locks;

  __device__ void operator()(exact_sum<Wide>* sum, const exact_sum<Wide>& value) const {
    const auto digits = atomic_digits<exact_sum<Wide>>::of(sum);
#pragma unroll 1
    for (int i = 0; i < exact_sum<Wide>::digit_count; ++i) {
      digits.add_at(value.digits[i], 32 * i);
    }
    digits.add_infinities(value.infinities);
  }
};

} // namespace gpuprim::detail
