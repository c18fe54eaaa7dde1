// Places to keep values of any trivially copyable type, with or without a default constructor: registers and shared
// memory.
#pragma once

#include <gpuprim/support/boxed.cuh>

namespace gpuprim::detail {

// A placeholder for a thread that has no element. It may be copied and shuffled, but never reaches an operator.
template <class T>
__host__ __device__ T blank() {
  raw_array<T, 1> value;
  ::memset(static_cast<void*>(value.items), 0, sizeof(T));
  return value[0];
}

// A running total that may still be empty, which is how reduce and scan do without an identity.
template <class T>
struct maybe {
  T value = blank<T>();
  bool present = false;

  template <class Op>
  __device__ void append(const T& next, const Op& op) {
    if (present) {
      value = op(value, next);
    } else {
      value = next;
    }
    present = true;
  }

  template <class Op>
  __device__ void append(const maybe& next, const Op& op) {
    if (next.present) {
      append(next.value, op);
    }
  }
};

// Elements held as 32-bit words: the form in which they are loaded, shuffled and stored. Four bytes share a register.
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

// The block's shared memory, whose size the launch gives. No kernel has any other.
template <class T>
__device__ T* block_array() {
  extern __shared__ __align__(128) unsigned char dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}

template <class Storage>
__device__ Storage& block_storage() {
  return *block_array<Storage>();
}

// A tile's elements follow the rest of a kernel's Storage, so that the launch can give room for fewer of them.
template <class Storage>
inline constexpr int tile_offset = round_up(size_of<Storage>, line_bytes);

template <class Storage, class T>
__device__ T* tile_after(int skipped_bytes = 0) {
  return reinterpret_cast<T*>(block_array<unsigned char>() + tile_offset<Storage> + skipped_bytes);
}

// The largest block, up to `preferred`, that can keep an element for each thread in shared memory.
constexpr int threads_that_fit(int preferred, int element_bytes) {
  int threads = preferred;
  while (threads * element_bytes > (threads > warp_size ? 32 : 48) * 1024) { // less than a warp only if it must be
    threads /= 2;
  }
  return threads;
}

} // namespace gpuprim::detail
