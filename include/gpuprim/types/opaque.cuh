// Hiding from the optimiser how a value was computed.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/types/boxed.cuh>

#include <cstring>

namespace gpuprim::detail {

// The same value. A thread applies an operator dozens of times in a row, and nvcc would
// analyse that chain as one expression. For an operator such as a * b % p, that doubles in size with each step, and
// compiling never ends.
template <class T>
__device__ T opaque(const T& value) {
#ifdef __CUDA_ARCH__
  using piece = small_word_t<alignof(T)>;
  constexpr std::size_t most_pieces = 8; // a thread holds only a few larger values
  if constexpr (!std::is_floating_point_v<T> && sizeof(T) <= most_pieces * sizeof(piece)) {
    piece pieces[sizeof(T) / sizeof(piece)];
    ::memcpy(pieces, detail::address_of(value), sizeof(T));
    for (piece& one : pieces) {
      // Not an empty asm with one operand for both: after a branch, nvcc 13.0 may leave out the copy that that needs.
      unsigned copy = 0;
      asm("mov.b32 %0, %1;" : "=r"(copy) : "r"(unsigned{one}));
      one = static_cast<piece>(copy);
    }
    return detail::from_bytes<T>(pieces);
  } else {
    return value;
  }
#else
  return value;
#endif
}

} // namespace gpuprim::detail
