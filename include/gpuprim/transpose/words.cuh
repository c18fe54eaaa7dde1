// What the tuned transposes share: moving small elements several at a time, as aligned words.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

// The pieces in which an element can move, wherever it lies.
template <int Bytes>
struct __attribute__((aligned(Bytes), may_alias)) element_part {
  small_word_t<Bytes> bits[divide_up(Bytes, 4)];
};

template <class T>
using part_of_t = element_part<min_of(static_cast<int>(alignof(T)), widest_access)>;

// A word is one element, unless the elements are small, lie in plain memory, and need no conversion.
template <class In, class Out, int WordBytes>
struct matrix_words {
  using element = value_t<In>;
  static constexpr bool is_plain = std::is_same_v<In, const element*> && std::is_same_v<Out, element*> &&
                                   std::is_trivially_copyable_v<element> && alignof(element) == sizeof(element);
  static constexpr int per_word = is_plain ? elements_in(WordBytes, size_of<element>) : 1;
  static constexpr int per_sector = is_plain ? elements_in(sector_bytes, size_of<element>) : 1;

  using word = std::conditional_t<(per_word > 1), memory_word<WordBytes>, element>;

  // How far element `index` lies past the last boundary of Unit elements.
  template <int Unit, class Iterator>
  __host__ __device__ static int offset_of([[maybe_unused]] Iterator matrix, [[maybe_unused]] index_t index) {
    if constexpr (Unit > 1) {
      return static_cast<int>((reinterpret_cast<std::uintptr_t>(matrix) / sizeof(element) + index) % Unit);
    } else {
      return 0;
    }
  }

  // Whether some row of the batch starts off a boundary of Unit elements.
  template <int Unit, class Iterator>
  static bool is_ragged(Iterator matrix, index_t pitch, index_t batch_stride) {
    return offset_of<Unit>(matrix, 0) != 0 || pitch % Unit != 0 || batch_stride % Unit != 0;
  }

  __device__ static word load_whole(In in, index_t first) {
    if constexpr (per_word > 1) {
      return *reinterpret_cast<const word*>(in + first);
    } else {
      return detail::load(in, first);
    }
  }

  // The word may reach beyond either end of the matrix.
  __device__ static word load_guarded(In in, index_t first, index_t size) {
    if (first >= 0 && first + per_word <= size) {
      return load_whole(in, first);
    }
    packed<element, per_word> part;
    for (int k = 0; per_word > 1 && k < per_word; ++k) {
      if (first + k >= 0 && first + k < size) {
        part.set(k, detail::load(in, first + k));
      }
    }
    return detail::from_bytes<word>(part.words);
  }

  // Stores make(k) at first + k, for the k of a word that are in [begin, end).
  template <class Make>
  __device__ static void store_part(Out out, index_t first, int begin, int end, Make make) {
    if (begin <= 0 && end >= per_word) {
      store_whole(out, first, make);
    } else if constexpr (per_word > 1) {
      for (int k = max_of(begin, 0); k < min_of(end, int{per_word}); ++k) {
        out[first + k] = make(k);
      }
    }
  }

  template <class Make>
  __device__ static void store_whole(Out out, index_t first, Make make) {
    if constexpr (per_word > 1) {
      packed<element, per_word> parts;
#pragma unroll
      for (int k = 0; k < per_word; ++k) {
        parts.set(k, make(k));
      }
      *reinterpret_cast<word*>(out + first) = detail::from_bytes<word>(parts.words);
    } else {
      detail::store(out, first, make(0));
    }
  }
};

} // namespace gpuprim::detail
