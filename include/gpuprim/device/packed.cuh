// Values of any trivially copyable type, held as 32-bit words. That is the form in which they are loaded, shuffled and
// stored.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

// Length elements. Small ones share a word, so that four bytes take one register.
template <class T, int Length = 1>
struct packed {
  static constexpr int word_count = divide_up(Length * size_of<T>, 4);
  static constexpr int unrolled_words = word_count <= 64 ? word_count : 1; // larger ones are not in registers anyway
  static constexpr bool shares_words = sizeof(T) <= 2;

  unsigned words[word_count] = {};

  [[nodiscard]] __device__ T get(int index = 0) const {
    const int offset = index * size_of<T>;
    if constexpr (shares_words) {
      const unsigned bits = words[offset / 4] >> (offset % 4 * 8);
      return detail::from_bytes<T>(&bits);
    } else {
      return detail::from_bytes<T>(reinterpret_cast<const char*>(words) + offset);
    }
  }

  // Each element may be set once.
  __device__ void set(int index, const T& value) {
    const int offset = index * size_of<T>;
    if constexpr (shares_words) {
      unsigned bits = 0;
      ::memcpy(&bits, detail::address_of(value), sizeof(T));
      words[offset / 4] |= bits << (offset % 4 * 8);
    } else {
      ::memcpy(reinterpret_cast<char*>(words) + offset, detail::address_of(value), sizeof(T));
    }
  }
};

template <class T>
__device__ packed<T> pack(const T& value) {
  packed<T> result;
  result.set(0, value);
  return result;
}

// condition ? a : b. For a struct, that operator would choose between addresses, and so take it out of registers.
template <class T>
__device__ T either(bool condition, const T& a, const T& b) {
  packed<T> chosen = detail::pack(a);
  const packed<T> other = detail::pack(b);
  using as_words = packed<T>;
#pragma unroll as_words::unrolled_words
  for (int i = 0; i < as_words::word_count; ++i) {
    chosen.words[i] = condition ? +chosen.words[i] : +other.words[i];
  }
  return chosen.get();
}

// The value whose every word is transfer(the same word of `value`). This lets a shuffle, which moves 32 bits, move any
// type.
template <class T, class Transfer>
__device__ T word_by_word(const T& value, Transfer transfer) {
  packed<T> bits = detail::pack(value);
  using as_words = packed<T>;
#pragma unroll as_words::unrolled_words
  for (int i = 0; i < as_words::word_count; ++i) {
    bits.words[i] = transfer(bits.words[i]);
  }
  return bits.get();
}

} // namespace gpuprim::detail
