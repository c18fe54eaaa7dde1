// Atomic updates of global or shared memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

// Whether the hardware has an atomic instruction for the operation on T, or on atomic_cell_t below.
template <class T, operation Kind>
inline constexpr bool has_atomic_v =
    sizeof(T) <= 8 && (std::is_integral_v<T> ? Kind != operation::unknown && Kind != operation::multiplies
                                             : std::is_floating_point_v<T> && Kind == operation::plus);

// The 64-bit type in which atomics collect a total of T. A float would not do: once it is 2^24 times as large as what
// is added to it, it stops growing. Sums of integers wrap alike with and without a sign, and atomicAdd takes none.
template <class T, operation Kind>
using atomic_cell_t = std::conditional_t<
    std::is_floating_point_v<T>, double,
    std::conditional_t<std::is_signed_v<T> && Kind != operation::plus, long long, unsigned long long>>;

template <class T>
using bits_t = std::conditional_t<sizeof(T) == 8, unsigned long long,
                                  std::conditional_t<sizeof(T) == 2, unsigned short, unsigned>>;

// Whether a T always lies within one word that compare-and-swap can take.
template <class T>
inline constexpr bool fits_atomic_word_v = sizeof(T) <= 8 && alignof(T) == sizeof(T);

// Calls atomicAdd, atomicMin, atomicMax, atomicAnd, atomicOr or atomicXor, and gives the old value.
template <operation Kind, class Cell>
__device__ Cell hardware_atomic(Cell* cell, Cell value) {
  if constexpr (std::is_floating_point_v<Cell>) {
    return atomicAdd(cell, value);
  } else {
    constexpr bool compares = Kind != operation::plus && Kind != operation::bit_and && Kind != operation::bit_or &&
                              Kind != operation::bit_xor;
    using word = std::conditional_t<compares && std::is_signed_v<Cell>, std::make_signed_t<bits_t<Cell>>, bits_t<Cell>>;
    auto* const address = reinterpret_cast<word*>(cell);
    const auto operand = static_cast<word>(value);
    if constexpr (Kind == operation::minimum) {
      return static_cast<Cell>(atomicMin(address, operand));
    } else if constexpr (Kind == operation::maximum) {
      return static_cast<Cell>(atomicMax(address, operand));
    } else if constexpr (Kind == operation::plus) {
      return static_cast<Cell>(atomicAdd(address, operand));
    } else if constexpr (Kind == operation::bit_and) {
      return static_cast<Cell>(atomicAnd(address, operand));
    } else if constexpr (Kind == operation::bit_or) {
      return static_cast<Cell>(atomicOr(address, operand));
    } else {
      return static_cast<Cell>(atomicXor(address, operand));
    }
  }
}

// Replaces the value with update(value) by compare-and-swap, and gives the old value. It compares bits, so it also ends
// on NaN. There is no such instruction for a byte, so the whole word that holds it is swapped.
template <class T, class Update>
__device__ T update_by_swapping(T* cell, Update update) {
  using word = bits_t<T>;
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(cell) % sizeof(word) * (sizeof(T) == 1 ? 1 : 0);
  auto* const address = reinterpret_cast<word*>(reinterpret_cast<char*>(cell) - offset);
  const auto mine = static_cast<word>(sizeof(T) == 1 ? 0xffULL << 8 * offset : ~0ULL);

  for (word seen = atomicCAS(address, word{0}, word{0});;) { // an atomic read
    const word expected = seen;
    const auto old_bits = static_cast<word>(expected >> 8 * offset);
    const T old = detail::from_bytes<T>(&old_bits);
    const T updated = update(old);
    word new_bits = 0;
    ::memcpy(&new_bits, detail::address_of(updated), sizeof(T));
    const auto wanted = static_cast<word>((expected & ~mine) | new_bits << 8 * offset);
    seen = wanted == expected ? expected : atomicCAS(address, expected, wanted);
    if (seen == expected) {
      return old;
    }
  }
}

// Floats of one sign are in the order of their bits, or in the opposite one. A NaN is given the sign with which it
// wins.
template <operation Kind, class T>
__device__ void hardware_extreme(T* cell, T value) {
  using word = bits_t<T>;
  using signed_word = std::make_signed_t<word>;
  constexpr bool is_minimum = Kind == operation::minimum;
  constexpr word winning_nan = ~word{0} >> (is_minimum ? 0 : 1);
  const word bits =
      value == value ? detail::from_bytes<word>(&value) : winning_nan; // NOLINT(misc-redundant-expression)
  if (static_cast<signed_word>(bits) >= 0) {
    detail::hardware_atomic<Kind>(reinterpret_cast<signed_word*>(cell), static_cast<signed_word>(bits));
  } else {
    detail::hardware_atomic<is_minimum ? operation::maximum : operation::minimum>(reinterpret_cast<word*>(cell), bits);
  }
}

// What the + of a sum does, and to what. A sum that wraps a number specialises this.
template <class Sum>
struct addition_of {
  using number = Sum;
  static constexpr operation kind = operation::plus;
};

// Adds values of any type atomically: by the hardware's instruction, by compare-and-swap, or else under a lock.
template <class T>
struct atomic_adder {
  using number = typename addition_of<T>::number;
  static constexpr operation kind = addition_of<T>::kind;
  static constexpr bool compares_floats =
      std::is_floating_point_v<number> && sizeof(T) <= 8 && (kind == operation::minimum || kind == operation::maximum);
  static constexpr bool in_hardware = (has_atomic_v<number, kind> || compares_floats) && sizeof(T) >= 4;
  // Not a byte, whose word may pass the sums' end.
  static constexpr bool may_swap = sizeof(T) == 2 || sizeof(T) == 4 || sizeof(T) == 8;
  static constexpr bool needs_locks = !in_hardware && !may_swap;
  // Sums that share a lock wait for each other, so there are as many as the promised scratch has room for.
  static constexpr int lock_count = in_hardware ? 0 : needs_locks ? 24 * 1024 : 4096;

  unsigned* locks; // lock_count zeros in global memory

  __device__ void operator()(T* sum, const T& value) const {
    if constexpr (compares_floats) {
      detail::hardware_extreme<kind>(reinterpret_cast<number*>(sum), detail::from_bytes<number>(&value));
    } else if constexpr (in_hardware) {
      detail::hardware_atomic<kind>(reinterpret_cast<number*>(sum), detail::from_bytes<number>(&value));
    } else if constexpr (may_swap) {
      if (fits_atomic_word_v<T> || detail::is_aligned(sum, size_of<T>)) { // alike for all sums of an array
        detail::update_by_swapping(sum, [&](const T& old) { return plus{}(old, value); });
      } else {
        add_under_lock(sum, value);
      }
    } else {
      add_under_lock(sum, value);
    }
  }

  // The same, for a sum that many threads may want at once. Compare-and-swap would let one through in each round. Here
  // a thread puts its value in, and takes over any that it finds there, so about half of them are done after a round.
  __device__ void add_in_a_crowd(T* sum, const T& value, [[maybe_unused]] const T& zero) const {
    if constexpr (may_swap && !in_hardware && sizeof(T) >= 4) {
      if (fits_atomic_word_v<T> || detail::is_aligned(sum, size_of<T>)) {
        using word = bits_t<T>;
        const auto bits_of = [](const T& whole) { return detail::from_bytes<word>(detail::address_of(whole)); };
        auto* const place = reinterpret_cast<word*>(sum);
        const word none = bits_of(zero);
        for (word held = atomicExch(place, bits_of(plus{}(zero, value))); held != none;) {
          const word taken = atomicExch(place, none);
          held = atomicExch(place, bits_of(plus{}(detail::from_bytes<T>(&taken), detail::from_bytes<T>(&held))));
        }
        return;
      }
    }
    (*this)(sum, value);
  }

private:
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
      const packed<T> updated = detail::pack<T>(plus{}(old.get(), value));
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
