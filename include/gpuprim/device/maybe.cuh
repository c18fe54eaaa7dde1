// Totals that may be empty. They are how reduce and scan do without an identity element, such as 0 for a sum.
#pragma once

#include <gpuprim/types/boxed.cuh>

#include <cstring>

namespace gpuprim::detail {

// A placeholder for a thread that has no element. It may be copied and shuffled, but never reaches an operator.
template <class T>
__host__ __device__ T blank() {
  raw_array<T, 1> value;
  ::memset(static_cast<void*>(value.items), 0, sizeof(T));
  return value[0];
}

// A running total. append(x, op) makes it op(total, x), or simply x if it was empty.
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

template <class T>
maybe<T> maybe_from(const T* init) {
  return init != nullptr ? maybe<T>{*init, true} : maybe<T>{};
}

} // namespace gpuprim::detail
