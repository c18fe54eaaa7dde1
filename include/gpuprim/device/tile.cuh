// Tiles: a group of threads moving a stretch of elements between memory and registers.
// Which thread gets which element depends on the index alone. Alignment changes only the width of the accesses.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

// Each thread holds Runs runs of Run neighbouring elements. With 3 threads, and 2 runs of 2, the owners are
//
//   0 0 1 1 2 2 0 0 1 1 2 2
template <int Threads, int Run, int Runs>
struct tile_layout {
  static constexpr int threads = Threads;
  static constexpr int run = Run;
  static constexpr int runs = Runs;
  static constexpr int items = Run * Runs; // for each thread
  static constexpr int size = Threads * items;

  __device__ static int position(int rank, int item) { return (item / Run * Threads + rank) * Run + item % Run; }
};

// Functions below take a tile's count of elements either as an int, or as this, which removes every bounds check.
struct whole_tile {};
// The same for memory that is known to suit the widest access.
struct aligned_tile : whole_tile {};

__device__ inline bool is_aligned(const void* tile, int bytes, whole_tile /*count*/) {
  return detail::is_aligned(tile, bytes);
}
__device__ inline bool is_aligned(const void* /*tile*/, int /*bytes*/, aligned_tile /*count*/) { return true; }

__device__ constexpr bool within(int /*position*/, whole_tile /*count*/) { return true; }
__device__ constexpr bool within(int position, int count) { return position < count; }

template <class Layout, class Count>
__device__ int elements_of([[maybe_unused]] Count count) {
  if constexpr (std::is_same_v<Count, whole_tile>) {
    return Layout::size;
  } else {
    return count;
  }
}

// Calls body(whole_tile{}) if `remaining` elements fill a tile, and otherwise body(their count).
template <class Layout, class Body>
__device__ void with_tile_count(index_t remaining, Body body) {
  if (remaining >= Layout::size) {
    body(whole_tile{});
  } else {
    body(static_cast<int>(remaining));
  }
}

template <bool Value>
struct constant_flag {
  __device__ constexpr operator bool() const { return Value; }
};

// Calls body(condition) with a constant, so that the common case is compiled without the other's bounds checks.
template <class Body>
__device__ void with_constant(bool condition, Body body) {
  if (condition) {
    body(constant_flag<true>{});
  } else {
    body(constant_flag<false>{});
  }
}

// The type that moves Bytes bytes in one instruction, whatever their own type.
template <int Bytes>
struct __attribute__((aligned(Bytes), may_alias)) memory_word {
  unsigned parts[Bytes / 4];
};

// `once` is for global memory that the kernel never writes. Such a load bypasses the multiprocessor's own cache.
enum class reading : std::uint8_t { cached, once };

template <reading How, class Word>
__device__ Word load_word(const Word& in_memory) {
#ifdef __CUDA_ARCH__
  if constexpr (How == reading::once && sizeof(Word) == widest_access) {
    Word word;
    asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(word.parts[0]), "=r"(word.parts[1]), "=r"(word.parts[2]), "=r"(word.parts[3])
                 : "l"(__cvta_generic_to_global(&in_memory)));
    return word;
  } else {
    return in_memory;
  }
#else
  return in_memory;
#endif
}

// The widest access that divides a run of Iterator's elements, or 0 if they must move one by one.
template <class Iterator, int Run>
__host__ __device__ constexpr int access_bytes() {
  if constexpr (std::is_pointer_v<Iterator>) {
    constexpr int bytes = power_of_two_factor(Run * size_of<value_t<Iterator>>, widest_access);
    return bytes >= 4 ? bytes : 0;
  } else {
    return 0;
  }
}

// Calls visit(word in memory, its place among the packed words) for each access that one thread makes to a whole tile.
template <class Layout, class Word, class T, class Visit>
__device__ void for_each_access(T* tile, int rank, Visit visit) {
  constexpr int words_per_run = Layout::run * size_of<T> / size_of<Word>;
  using as_words [[maybe_unused]] = packed<T, Layout::items>;
#pragma unroll as_words::unrolled_words
  for (int i = 0; i < Layout::runs * words_per_run; ++i) {
    // A store counts its offset in words. From one in elements, nvcc would infer their alignment, and split it.
    Word* const run =
        std::is_const_v<Word>
            ? reinterpret_cast<Word*>(tile + Layout::position(rank, i / words_per_run * Layout::run))
            : reinterpret_cast<Word*>(tile) + (i / words_per_run * Layout::threads + rank) * words_per_run;
    visit(run[i % words_per_run], i * size_of<Word> / 4);
  }
}

// Loads a whole tile that starts at any byte, as aligned 4-byte words that are then shifted into place. Nothing outside
// the tile is read.
template <class Layout, class T>
__device__ packed<T, Layout::items> load_shifted_tile(const T* tile, int rank) {
  constexpr int words_per_run = Layout::run * size_of<T> / 4;
  const auto* const bytes = reinterpret_cast<const unsigned char*>(tile);
  const auto skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(tile) % 4);
  const auto word_at = [&](int offset, bool may_be_outside) {
    const auto is_inside = [](int byte) { return static_cast<unsigned>(byte) < Layout::size * sizeof(T); };
    if (!may_be_outside || (is_inside(offset) && is_inside(offset + 3))) {
      return reinterpret_cast<const memory_word<4>*>(bytes + offset)->parts[0];
    }
    unsigned word = 0;
    for (int i = 0; i < 4; ++i) {
      word |= is_inside(offset + i) ? unsigned{bytes[offset + i]} << 8 * i : 0;
    }
    return word;
  };
  packed<T, Layout::items> items;
#pragma unroll
  for (int run = 0; run < Layout::runs; ++run) {
    const int start = Layout::position(rank, run * Layout::run) * size_of<T> - skew;
    unsigned low = word_at(start, run == 0);
#pragma unroll
    for (int i = 1; i <= words_per_run; ++i) {
      const unsigned high = word_at(start + 4 * i, run == Layout::runs - 1 && i == words_per_run);
      items.words[run * words_per_run + i - 1] = __funnelshift_r(low, high, 8 * skew);
      low = high;
    }
  }
  return items;
}

// All loads are issued before any is used, which is what keeps memory busy.
template <class Layout, reading How = reading::cached, class In, class Count>
__device__ packed<value_t<In>, Layout::items> load_tile(In tile, int rank, Count count) {
  static_assert(std::is_trivially_copyable_v<value_t<In>>, "dispatch.cuh boxes any other type");
  packed<value_t<In>, Layout::items> items;
  constexpr int bytes = access_bytes<In, Layout::run>();
  // A run of several words needs the cache, since each of its loads uses only part of a sector.
  [[maybe_unused]] constexpr reading how = bytes == Layout::run * size_of<value_t<In>> ? How : reading::cached;
  if constexpr (bytes > 0 && std::is_base_of_v<whole_tile, Count>) {
    if (detail::is_aligned(tile, bytes, count)) {
      detail::for_each_access<Layout, const memory_word<bytes>>(
          tile, rank, [&](const memory_word<bytes>& in_memory, int place) {
            const memory_word<bytes> word = detail::load_word<how>(in_memory);
            for (int part = 0; part < bytes / 4; ++part) {
              items.words[place + part] = word.parts[part];
            }
          });
      return items;
    }
  }
  if constexpr (bytes > 0 && std::is_base_of_v<whole_tile, Count> && alignof(value_t<In>) < 4 && Layout::threads > 1 &&
                sizeof(items) <= 256) {
    return detail::load_shifted_tile<Layout>(static_cast<const value_t<In>*>(tile), rank);
  } else {
#pragma unroll
    for (int item = 0; item < Layout::items; ++item) {
      if (detail::within(Layout::position(rank, item), count)) {
        items.set(item, detail::load(tile, Layout::position(rank, item)));
      }
    }
    return items;
  }
}

// Whether storing a Value is the same as writing the bytes of a new element. A class's own assignment may read or keep
// some of the old one.
template <class Out, class Value, class T = value_t<Out>>
inline constexpr bool overwrites_whole_v =
    std::is_pointer_v<Out> && std::is_trivially_copyable_v<T> &&
    (!std::is_class_v<T> || is_number_v<T> || std::is_same_v<unboxed_t<T>, unboxed_t<std::decay_t<Value>>>);

// `value` as an element of an output of type T.
template <class T, class Value>
__device__ T as_element(const Value& value) {
  T element = blank<T>();
  detail::store(detail::address_of(element), 0, value);
  return element;
}

// Stores make(0), make(1), ..., which are called in that order and only for elements that exist.
template <class Layout, class Out, class Count, class Make>
__device__ void store_tile(Out tile, int rank, Count count, Make make) {
  constexpr int bytes = overwrites_whole_v<Out, decltype(make(0))> ? access_bytes<Out, Layout::run>() : 0;
  if constexpr (bytes > 0 && std::is_base_of_v<whole_tile, Count>) {
    // Computed before the paths part: two copies of the arithmetic might fuse multiply-adds differently.
    packed<value_t<Out>, Layout::items> items;
#pragma unroll
    for (int item = 0; item < Layout::items; ++item) {
      items.set(item, detail::as_element<value_t<Out>>(make(item)));
    }
    if (detail::is_aligned(tile, bytes, count)) {
      detail::for_each_access<Layout, memory_word<bytes>>(tile, rank, [&](memory_word<bytes>& in_memory, int place) {
        memory_word<bytes> word;
        for (int part = 0; part < bytes / 4; ++part) {
          word.parts[part] = items.words[place + part];
        }
        in_memory = word;
      });
    } else {
#pragma unroll
      for (int item = 0; item < Layout::items; ++item) {
        tile[Layout::position(rank, item)] = items.get(item);
      }
    }
  } else {
#pragma unroll
    for (int item = 0; item < Layout::items; ++item) {
      if (detail::within(Layout::position(rank, item), count)) {
        detail::store(tile, Layout::position(rank, item), make(item));
      }
    }
  }
}

} // namespace gpuprim::detail
