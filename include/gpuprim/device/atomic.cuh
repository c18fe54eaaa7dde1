// Atomic updates of global or shared memory.
#pragma once

#include <gpuprim/device/storage.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/support/standard_operators.cuh>

namespace gpuprim::detail {

// Whether the hardware has an atomic instruction for the operation on T, or on a wider type that stands in for it.
template <class T, operation Kind>
inline constexpr bool has_atomic_v =
    sizeof(T) <= 8 && (std::is_integral_v<T> ? Kind != operation::unknown && Kind != operation::multiplies
                                             : std::is_floating_point_v<T> && Kind == operation::plus);

// That wider type. A float that took millions of single additions would stop growing at 2^24 times their size.
template <class T>
using atomic_cell_t = std::conditional_t<std::is_floating_point_v<T>, double,
                                         std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>>;

template <class T>
using bits_t = std::conditional_t<sizeof(T) == 8, unsigned long long,
                                  std::conditional_t<sizeof(T) == 4, unsigned, unsigned short>>;

template <operation Kind, class Cell>
__device__ void hardware_atomic(Cell* cell, Cell value) {
  if constexpr (std::is_floating_point_v<Cell>) {
    atomicAdd(cell, value);
  } else if constexpr (Kind == operation::minimum || Kind == operation::lesser) {
    atomicMin(cell, value);
  } else if constexpr (Kind == operation::maximum || Kind == operation::greater) {
    atomicMax(cell, value);
  } else {
    auto* const bits = reinterpret_cast<bits_t<Cell>*>(cell);
    if constexpr (Kind == operation::plus) {
      atomicAdd(bits, static_cast<bits_t<Cell>>(value));
    } else if constexpr (Kind == operation::bit_and) {
      atomicAnd(bits, static_cast<bits_t<Cell>>(value));
    } else if constexpr (Kind == operation::bit_or) {
      atomicOr(bits, static_cast<bits_t<Cell>>(value));
    } else {
      atomicXor(bits, static_cast<bits_t<Cell>>(value));
    }
  }
}

// Adds values of any type atomically: by the hardware's instruction, by compare-and-swap, or else under a lock.
template <class T>
struct atomic_adder {
  static constexpr bool in_hardware = has_atomic_v<T, operation::plus> && sizeof(T) >= 4;
  static constexpr bool by_swapping = sizeof(T) == sizeof(bits_t<T>) && alignof(T) == sizeof(T);
  static constexpr int lock_count = in_hardware || by_swapping ? 0 : 4096;

  unsigned* locks; // lock_count zeros in global memory

  __device__ void operator()(T* sum, const T& value) const {
    if constexpr (in_hardware) {
      hardware_atomic<operation::plus>(sum, value);
    } else if constexpr (by_swapping) {
      add_by_swapping(reinterpret_cast<bits_t<T>*>(sum), value);
    } else {
      add_under_lock(sum, value);
    }
  }

private:
  __device__ static void add_by_swapping(bits_t<T>* sum, const T& value) {
    bits_t<T> seen = 0; // a guess, which the first swap corrects
    bits_t<T> expected = 0;
    do {
      expected = seen;
      const T updated = plus{}(from_bytes<T>(&expected), value);
      seen = atomicCAS(sum, expected, from_bytes<bits_t<T>>(&updated));
    } while (seen != expected);
  }

  __device__ void add_under_lock(T* sum, const T& value) const {
    unsigned* const lock = locks + reinterpret_cast<std::uintptr_t>(sum) / sizeof(T) % lock_count;
    while (atomicCAS(lock, 0U, 1U) != 0) {
      back_off();
    }
    __threadfence(); // see what the last holder wrote
    if constexpr (alignof(T) >= sizeof(unsigned)) {
      // The lock is enough, but compute-sanitizer knows no locks, and would report a race on plain accesses.
      auto* const words = reinterpret_cast<unsigned*>(sum);
      packed<T> old;
      for (int i = 0; i < packed<T>::word_count; ++i) {
        old.words[i] = atomicOr(words + i, 0U);
      }
      const packed<T> updated = pack<T>(plus{}(old.get(), value));
      for (int i = 0; i < packed<T>::word_count; ++i) {
        atomicExch(words + i, updated.words[i]);
      }
    } else {
      *sum = plus{}(*sum, value);
    }
    __threadfence(); // and let the next one see this
    atomicExch(lock, 0U);
  }
};

} // namespace gpuprim::detail
