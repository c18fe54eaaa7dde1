// The order of a sort, a merge or a search. Numbers in a standard order map to unsigned integers that rise in the same
// order, whose digits a radix sort can use. Everything else is compared by the user's function.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/foreign_names.cuh>

namespace gpuprim::detail {

// Floats count away from the middle of the integers, so both zeros meet there. Every NaN comes just after infinity.
//
//   0 ...  -inf   -1   0   1   inf NaN
//                      ^ middle
template <class Key, bool Falls>
struct number_order {
  using key_type = Key;
  using bits = std::conditional_t<sizeof(Key) == 8, std::uint64_t, unsigned>;
  static constexpr bool is_by_bits = true;
  // The 8-bit floats have many formats, all of which a bfloat16 holds exactly.
  static constexpr bool is_widened = narrow_format_v<Key> == narrow_format::eight_bits;
  static constexpr int bit_count = is_widened ? 16 : 8 * size_of<Key>;
  static constexpr bits greatest = ~bits{0} >> (8 * size_of<bits> - bit_count);
  static constexpr bits middle = bits{1} << (bit_count - 1);

  __host__ __device__ static bits bits_of(const Key& key) { return rising_bits(stored_bits(key)) ^ flipped; }

  // Whether keys that can be told apart have these bits.
  __host__ __device__ static bool is_shared(bits ordered) {
    return is_floating_v<Key> && ((ordered ^ flipped) == middle || (ordered ^ flipped) == every_nan);
  }

  // Whether key_of(bits_of(key)) may not give this very key back: true of a negative zero and of every NaN.
  __host__ __device__ static bool differs_from_key_of(const Key& key) {
    return is_floating_v<Key> && (stored_bits(key) == middle || (stored_bits(key) & (middle - 1)) > infinity);
  }

  // Undoes bits_of. Both zeros come back as +0, and every NaN as the same one.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ static Key key_of(bits ordered) {
    const bits rising = ordered ^ flipped;
    const bits stored = !is_floating_v<Key> ? rising ^ sign : rising >= middle ? rising - middle : 2 * middle - rising;
    if constexpr (is_widened) {
      return detail::convert<Key>(detail::from_bytes<__nv_bfloat16>(&stored));
    } else {
      return detail::from_bytes<Key>(&stored);
    }
  }

  __host__ __device__ bool operator()(const Key& a, const Key& b) const {
    return Falls ? is_below(b, a) : is_below(a, b);
  }

  [[nodiscard]] number_order<Key, !Falls> reversed() const { return {}; }

private:
  static constexpr bits flipped = Falls ? greatest : 0;
  static constexpr bits sign = std::is_signed_v<Key> ? middle : 0;
  static constexpr int fraction_bits = sizeof(Key) == 8                              ? 52
                                       : sizeof(Key) == 4                            ? 23
                                       : narrow_format_v<Key> == narrow_format::half ? 10
                                                                                     : 7;

  static constexpr bits infinity = middle - (bits{1} << fraction_bits);
  static constexpr bits every_nan = middle + infinity + 1;

  // By value, as a key in memory would be copied one byte at a time.
  __host__ __device__ static bits stored_bits(Key key) {
    if constexpr (is_widened) {
      const float wide = detail::to_float(key);
      return detail::from_bytes<unsigned>(&wide) >> 16U;
    } else {
      return detail::from_bytes<std::conditional_t<sizeof(Key) == 8, bits, small_word_t<sizeof(Key)>>>(&key);
    }
  }

  __host__ __device__ static bits rising_bits(bits stored) {
    if constexpr (is_floating_v<Key>) {
      const bool is_negative = stored - (middle + 1) < infinity; // and neither zero nor NaN
      return is_negative ? 2 * middle - stored : min_of<bits>(stored | middle, every_nan);
    } else {
      return stored ^ sign;
    }
  }

  __host__ __device__ static bool is_below(const Key& a, const Key& b) {
    if constexpr (std::is_integral_v<Key>) {
      return a < b;
    } else {
#ifdef __CUDA_ARCH__
      // a is a number, and b is greater or NaN. In C++, --use_fast_math would take subnormal floats for zero.
      unsigned holds = 0;
      if constexpr (sizeof(Key) == 8) {
        asm("{.reg .pred p; setp.num.f64 p, %1, %1; setp.ltu.and.f64 p, %1, %2, p; selp.u32 %0, 1, 0, p;}"
            : "=r"(holds)
            : "d"(a), "d"(b));
      } else {
        asm("{.reg .pred p; setp.num.f32 p, %1, %1; setp.ltu.and.f32 p, %1, %2, p; selp.u32 %0, 1, 0, p;}"
            : "=r"(holds)
            : "f"(detail::convert<float>(a)), "f"(detail::convert<float>(b)));
      }
      return holds != 0;
#else
      return rising_bits(stored_bits(a)) < rising_bits(stored_bits(b));
#endif
    }
  }
};

// Nothing may rely on this being a strict weak order: a user's a < b on floats is none once there is a NaN.
template <bool OnHost, class Less, bool IsReversed = false>
struct compared_order {
  static constexpr bool is_by_bits = false;

  callable<OnHost, bool, Less> is_less;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    if constexpr (IsReversed) {
      return is_less(b, a);
    } else {
      return is_less(a, b);
    }
  }

  [[nodiscard]] compared_order<OnHost, Less, !IsReversed> reversed() const { return {is_less}; }
};

struct greater {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    return a > b;
  }
};

// One for another type than the keys' converts them, and so is a user's function like any other.
template <class Less, class Key>
struct standard_order {
  static constexpr bool rises = std::is_same_v<Less, less>;
  static constexpr bool falls = false;
};

template <template <class> class Template, class Operand, class Key>
struct standard_order<Template<Operand>, Key> {
  static constexpr bool takes_keys = std::is_void_v<Operand> || std::is_same_v<Operand, Key>;
  static constexpr bool rises = takes_keys && name_of_template<Template>().is_standard("less");
  static constexpr bool falls = takes_keys && name_of_template<Template>().is_standard("greater");
};

template <bool OnHost, class Key, class Less>
auto order_of([[maybe_unused]] Less given) {
  using standard = standard_order<Less, Key>;
  if constexpr (!standard::rises && !standard::falls) {
    return compared_order<OnHost, Less>{{given}};
  } else if constexpr (is_number_v<Key> && sizeof(Key) <= 8) {
    return number_order<Key, standard::falls>{};
  } else { // a kernel cannot call those of the C++ library
    using stand_in = std::conditional_t<standard::falls, greater, less>;
    return compared_order<OnHost, stand_in>{{stand_in{}}};
  }
}

// The type in which an A and a B meet: for numbers, the one in which C++ compares them.
template <class A, class B, class = void>
struct common_key {
  using type = A;
};
template <class A, class B>
struct common_key<A, B, std::void_t<std::common_type_t<promoted_t<A>, promoted_t<B>>>>
    : std::common_type<promoted_t<A>, promoted_t<B>> {};

template <class A, class B>
using common_key_t = std::conditional_t<std::is_same_v<A, B>, A, typename common_key<A, B>::type>;

template <class Order>
struct converting_order {
  static constexpr bool is_by_bits = false;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    return Order{}(detail::convert<typename Order::key_type>(a), detail::convert<typename Order::key_type>(b));
  }
};

// For comparing an A with a B. A standard order converts two numbers to its own type, or else to their common one.
template <bool OnHost, class A, class B, class Less>
auto order_between(Less given) {
  using named = typename operator_traits<Less>::operand;
  using key = std::conditional_t<is_number_v<A> && is_number_v<B>,
                                 std::conditional_t<is_number_v<named>, named, common_key_t<A, B>>, A>;
  using order = decltype(detail::order_of<OnHost, key>(given));
  if constexpr (!order::is_by_bits || (std::is_same_v<key, A> && std::is_same_v<key, B>)) {
    return detail::order_of<OnHost, key>(given);
  } else if constexpr (is_number_v<B>) {
    return converting_order<order>{};
  } else { // a number, and a class with its own <
    using stand_in = std::conditional_t<standard_order<Less, key>::falls, greater, less>;
    return compared_order<OnHost, stand_in>{{stand_in{}}};
  }
}

} // namespace gpuprim::detail
