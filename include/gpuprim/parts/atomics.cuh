// Atomic updates of global or shared memory, among the threads of one GPU. Like CUDA's own, they order no other access.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/parts/collectives.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/foreign_names.cuh>

namespace gpuprim {

/// As an operator, gives its second operand.
struct exchange {
  template <class T>
  __host__ __device__ T operator()(const T& /*old*/, const T& value) const {
    return value;
  }
};

/// Counts 0, 1, ..., limit, 0, ...
struct wrapping_increment {
  template <class T>
  __host__ __device__ T operator()(const T& old, const T& limit) const {
    return static_cast<T>(old >= limit ? 0 : old + 1);
  }
};

/// Counts limit, ..., 1, 0, limit, ...
struct wrapping_decrement {
  template <class T>
  __host__ __device__ T operator()(const T& old, const T& limit) const {
    return static_cast<T>(old == 0 || old > limit ? limit : old - 1);
  }
};

namespace detail {

template <class T, class Op>
inline constexpr bool subtracts_v = false;

template <class T, template <class> class Template, class Operand>
inline constexpr bool subtracts_v<T, Template<Operand>> =
    name_of_template<Template>().is_standard("minus") && is_number_v<T> && !std::is_same_v<T, bool> &&
    (std::is_void_v<Operand> || std::is_same_v<Operand, T>);

template <class T>
__device__ T negated(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(0 - static_cast<wrapping_t<T>>(value));
  } else {
    return detail::convert<T>(-detail::convert<promoted_t<T>>(value));
  }
}

} // namespace detail

/// Replaces `*address` with `op(*address, value)`, and gives the old value. It is one instruction where the hardware
/// has one. Otherwise it compares and swaps, and may call `op` several times.
template <class T, class Op = default_plus>
__device__ T atomic_update(T* address, const non_deduced_t<T>& value, Op op = {}) {
  static_assert(detail::fits_atomic_word_v<T> && std::is_trivially_copyable_v<T>,
                "gpuprim: an atomic value is trivially copyable, has 1, 2, 4 or 8 bytes, and is aligned to its size; "
                "for a struct, add alignas");
  [[maybe_unused]] const auto combine = detail::operator_on<T>(op);
  constexpr auto kind = decltype(combine)::kind;
  if constexpr (!detail::fits_atomic_word_v<T>) {
    return value;
  } else if constexpr (detail::subtracts_v<T, Op>) {
    return gpuprim::atomic_update(address, detail::negated(value));
  } else if constexpr (detail::has_atomic_v<T, kind> && sizeof(T) >= 4) {
    return detail::hardware_atomic<kind>(address, value);
  } else if constexpr (std::is_same_v<Op, exchange> && sizeof(T) >= 4) {
    using word = detail::bits_t<T>;
    const word old = atomicExch(reinterpret_cast<word*>(address), detail::from_bytes<word>(detail::address_of(value)));
    return detail::from_bytes<T>(&old);
  } else if constexpr (std::is_same_v<Op, wrapping_increment> && std::is_same_v<T, unsigned>) {
    return atomicInc(address, value);
  } else if constexpr (std::is_same_v<Op, wrapping_decrement> && std::is_same_v<T, unsigned>) {
    return atomicDec(address, value);
  } else {
    return detail::update_by_swapping(address, [&](const T& old) { return combine(old, value); });
  }
}

/// Adds 1 to a 32- or 64-bit counter, and gives the old value. Any threads may call it; the lanes of a warp that come
/// together with one counter share one atomic.
template <class Counter>
__device__ Counter aggregated_increment(Counter* counter) {
  static_assert(std::is_integral_v<Counter> && (sizeof(Counter) == 4 || sizeof(Counter) == 8),
                "gpuprim: an aggregated counter is a 32- or 64-bit integer");
  const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<unsigned long long>(counter));
  return detail::count_together(counter, peers, detail::any_warp::rank());
}

} // namespace gpuprim
