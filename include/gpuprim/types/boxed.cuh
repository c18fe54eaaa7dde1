// Kernels move values as bytes, and keep zeroed placeholders where a thread has no element. That would break a type
// with its own copy constructor, assignment or destructor. So such a type is carried in a box, a plain array of its
// bytes. Its own members run only where a value is taken out again: for the user's function, or for the output.
#pragma once

#include <gpuprim/base/common.cuh>

#include <cstring>

namespace gpuprim::detail {

// An array that runs no constructors, so it may live in shared memory and hold any T.
template <class T, int Length>
struct raw_array {
  union {
    T items[Length];
  };

  // NOLINTBEGIN(modernize-use-equals-default): the defaults are deleted when T has its own
  __host__ __device__ raw_array() {}
  __host__ __device__ ~raw_array() {}
  // NOLINTEND(modernize-use-equals-default)

  __host__ __device__ T& operator[](int index) { return items[index]; }
  __host__ __device__ const T& operator[](int index) const { return items[index]; }
};

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class T>
__host__ __device__ T from_bytes(const void* bytes) {
  raw_array<T, 1> value;
  ::memcpy(static_cast<void*>(value.items), bytes, sizeof(T));
  return value[0];
}

template <class T>
struct __attribute__((may_alias)) boxed {
  using word = std::conditional_t<alignof(T) % 4 == 0, unsigned, unsigned char>;

  alignas(T) word words[sizeof(T) / sizeof(word)];
};

template <class T>
struct box_traits {
  using content = T;
};
template <class T>
struct box_traits<boxed<T>> {
  using content = T;
};

template <class T>
using unboxed_t = typename box_traits<T>::content;

template <class T>
inline constexpr bool is_boxed_v = !std::is_same_v<T, unboxed_t<T>>;

// The type in which a strategy carries values of T. The host keeps them as they are, since they may own memory.
template <bool OnHost, class T>
using carried_t = std::conditional_t<OnHost || std::is_trivially_copyable_v<T>, T, boxed<T>>;

// A copy of the content, or the value itself if it is in no box.
template <class T>
__host__ __device__ const T& unboxed(const T& value) {
  return value; // NOLINT(bugprone-return-const-ref-from-parameter): used at once
}

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class T>
__host__ __device__ T unboxed(const boxed<T>& value) {
  return detail::from_bytes<T>(&value);
}

} // namespace gpuprim::detail
