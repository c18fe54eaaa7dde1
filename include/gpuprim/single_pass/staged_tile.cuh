// A block's tile of the input, while it waits in shared memory.
//
// Each thread owns `items` neighbouring elements, and may keep one flag bit for each of them. It reads them a chunk at
// a time, which is 16 bytes where the type allows. With 3 chunks of 4 floats:
//
//   thread 0                     thread 1
//   [x x x x][x x x x][x x x x]  [x x x x][x x x x][x x x x]  ...
//
// Tiles wait in shared memory rather than in registers, so that enough of them are in flight while some look back.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/opaque.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Beyond this, too few elements fit in a tile, and algorithms fall back on the named policies' way.
inline constexpr int largest_staged_bytes = 128;

// Beside each Element the tile has room for KeyBytes. Each tile needs StatusBytes of scratch.
template <class Tuning, class Element, int KeyBytes, bool HasFlags, int StatusBytes>
struct tile_geometry {
  using config = typename Tuning::config;
  static constexpr int element_bytes = size_of<Element> + KeyBytes;
  // A chunk is one 16-byte word of the wider of elements and keys, or else whole 4-byte words of the elements.
  static constexpr int widest_bytes = max_of(size_of<Element>, KeyBytes);
  static constexpr int chunk_size = element_bytes > 32
                                        ? 1
                                        : max_of(widest_access % widest_bytes == 0 ? widest_access / widest_bytes : 1,
                                                 4 / power_of_two_factor(size_of<Element>, 4));

  // A block that the user asked for stays as it is.
  static constexpr bool is_adjustable = std::is_same_v<config, block_config<>>;
  static constexpr int least_bytes = is_adjustable ? Tuning::least_bytes_per_status_byte * StatusBytes : 0;
  static constexpr int most_bytes = 56 * 1024;
  static constexpr int likely_fields = size_of<Element> / int{alignof(Element)};
  static constexpr int most_flags = sizeof(Element) == 1 ? Tuning::most_flags_of_bytes : Tuning::most_flags;
  static constexpr int most_items = min_of(HasFlags ? most_flags : INT32_MAX,
                                           is_adjustable ? elements_in(Tuning::most_fields, likely_fields) : INT32_MAX);

  static constexpr int wanted_threads = detail::large_block(config::threads_or(Tuning::threads));
  static constexpr int wanted_items = min_of(config::items_or(Tuning::bytes_per_thread / element_bytes), most_items);
  // An odd number, so that neighbouring threads start in different banks.
  static constexpr int chunks = max_of(elements_in(wanted_items, chunk_size) - 1,
                                       divide_up(least_bytes, (wanted_threads * chunk_size * element_bytes))) |
                                1;
  static constexpr int items = chunks * chunk_size;
  static_assert(!HasFlags || items <= 128);

  static constexpr int warp_bytes = warp_size * items * element_bytes;
  static constexpr int threads =
      is_adjustable ? min_of(wanted_threads, elements_in(most_bytes, warp_bytes) * warp_size) : wanted_threads;
  static constexpr int size = threads * items;
  // Flags keep a tile of narrow elements small, so it takes more blocks to keep memory busy.
  static constexpr bool is_narrow = HasFlags && element_bytes < 4 && items > 32 && is_adjustable;
  static constexpr int least_resident_blocks = !is_narrow ? Tuning::least_resident_blocks : items > 64 ? 5 : 6;
  // On a card with little shared memory a tile is shorter, and its last warps have no elements.
  static constexpr int least_warps =
      is_adjustable ? max_of(divide_up(least_bytes, warp_bytes), 1) : threads / warp_size;

  using element = Element;
  static constexpr bool has_flags = HasFlags;
  static constexpr bool may_be_costly = Tuning::may_be_costly;
};

template <class Geometry>
struct staged_tile {
  using element = typename Geometry::element;
  static constexpr int threads = Geometry::threads;
  static constexpr int items = Geometry::items;
  static constexpr int size = Geometry::size;

  // Straight code for hundreds of items would take microseconds to fetch.
  static constexpr int unrolled_chunks = items > 128 ? elements_in(48, Geometry::chunk_size) : Geometry::chunks;

  using chunk = tile_layout<1, Geometry::chunk_size, 1>;
  // Bit i is for the thread's item i.
  using flags =
      std::conditional_t<(items <= 32), unsigned, std::conditional_t<(items <= 64), std::uint64_t, unsigned_128>>;
  static constexpr int flag_words = min_of(divide_up(items, 32), 4);
  using flag_bits = unsigned[size / 32 + 2]; // the whole tile's; the spare words let any thread read one more
  // Then the instructions for each item are the limit, and not memory.
  static constexpr bool has_many_flags = Geometry::has_flags && sizeof(element) <= 2 && items > 32;

  int index;     // among the tiles
  index_t first; // the place of its first element in the input
  int count;     // of its elements
  bool is_last;
  element* elements; // in shared memory
  void* keys;        // likewise, if the geometry has room for them
  index_t* spare;    // one more word there

  // The whole block starts to copy this tile's part of `in` to shared memory.
  template <class T, class In>
  __device__ pending_load start_load(T* staged, In in, arrival_barrier& arrival) const {
    using coalesced = tile_layout<threads, chunk::size, Geometry::chunks>;
    return detail::start_block_load<coalesced>(staged, in + first, count, arrival);
  }

  // The whole block calls this once, and gets thread 0's value. It includes a barrier.
  [[nodiscard]] __device__ index_t from_first_thread(index_t value) const {
    if (thread_index() == 0) {
      *spare = value;
    }
    __syncthreads();
    return *spare;
  }

  // Zero or less for a thread that has no elements.
  [[nodiscard]] __device__ int my_count() const { return count - thread_index() * items; }

  // Whether a lane of this warp has many elements, but not all. The others then take the same way, so that the warp
  // does not run a costly operator on both in turn.
  [[nodiscard]] __device__ bool waits_for_short_thread() const {
    const auto in_warp = static_cast<unsigned>(count - warp_index() * warp_size * items);
    return Geometry::may_be_costly && in_warp < warp_size * items && in_warp % items > items / 4;
  }

  // Calls visit(first item, the chunk's elements, their count) for each of this thread's chunks, in order.
  template <class T, class Visit>
  __device__ void for_each_chunk(const T* staged, Visit visit) const {
    const T* const mine = staged + thread_index() * items;
    if (my_count() >= items && !waits_for_short_thread()) {
      // Chunks are always aligned. If the compiler knows that, it loads them all at once, so it is told only if they
      // are few.
      using full_chunk = std::conditional_t<Geometry::chunks <= 8, aligned_tile, whole_tile>;
#pragma unroll unrolled_chunks
      for (int item = 0; item < items; item += chunk::size) {
        visit(item, detail::load_tile<chunk>(mine + item, 0, full_chunk{}), full_chunk{});
      }
    } else {
#pragma unroll 1
      for (int item = 0, end = min_of(my_count(), int{items}); item < end; item += chunk::size) {
        visit(item, detail::load_tile<chunk>(mine + item, 0, aligned_tile{}), my_count() - item);
      }
    }
  }

  // Calls visit(item, element) for each of this thread's elements, in order.
  template <class T, class Visit>
  __device__ void read(const T* staged, Visit visit) const {
    for_each_chunk(staged, [&](int item, const auto& loaded, auto loaded_count) {
#pragma unroll
      for (int k = 0; k < chunk::size; ++k) {
        if (detail::within(k, loaded_count)) {
          visit(item + k, loaded.get(k));
        }
      }
    });
  }

  // The same, but each element is replaced with make(item, element).
  template <class Make>
  __device__ void rewrite(Make make) const {
    for_each_chunk(elements, [&](int item, const auto& loaded, auto loaded_count) {
      element* const place = elements + thread_index() * items + item;
      if constexpr (std::is_same_v<decltype(loaded_count), int>) { // what lies past the tile's end is never stored
        detail::store_tile<chunk>(place, 0, aligned_tile{}, [&](int k) {
          auto result = blank<element>();
          if (k == 0 || k < loaded_count) {
            result = detail::as_element<element>(make(item + k, loaded.get(k)));
          }
          return result;
        });
      } else {
        detail::store_tile<chunk>(place, 0, loaded_count, [&](int k) { return make(item + k, loaded.get(k)); });
      }
    });
  }

  __device__ static bool is_set([[maybe_unused]] flags mine, [[maybe_unused]] int item) {
    if constexpr (Geometry::has_flags) {
      // The compiler would test all the words, in four instructions or more instead of one.
      const auto word = static_cast<unsigned>(items > 32 ? mine >> item / 32 * 32 : mine);
      return ((items > 32 ? detail::opaque(word) : word) & 1U << item % 32) != 0;
    } else {
      return false;
    }
  }

  __device__ static int count_of(flags mine) {
    int flagged = 0;
    for (int word = 0; word < flag_words; ++word) {
      flagged += __popc(static_cast<unsigned>(mine >> 32 * word));
    }
    return flagged;
  }

  // This thread's part of the whole tile's flags.
  __device__ static flags flags_from(const flag_bits& bits) {
    const unsigned* const words = bits + thread_index() * items / 32;
    flags mine = 0;
    for (int word = 0; word < flag_words; ++word) {
      mine |= flags{__funnelshift_r(words[word], words[word + 1], thread_index() * items % 32)} << 32 * word;
    }
    return mine & ~flags{0} >> (8 * sizeof(flags) - items);
  }

  // Flags each of this thread's elements that differs from the one before it. The caller decides for the tile's first.
  template <class T, class Equal>
  __device__ flags flag_changes(const T* staged, const bool& first_differs, const Equal& equal) const {
    flags changes = 0;
    raw_array<T, 1> previous;
    previous[0] = staged[max_of(min_of(thread_index() * items, count) - 1, 0)];
    read(staged, [&](int item, const T& current) {
      if (item == 0 && thread_index() == 0 ? first_differs : !equal(previous[0], current)) {
        changes |= flags{1} << item;
      }
      previous[0] = current;
    });
    return changes;
  }

  // The whole block moves the flagged elements to the front. Earlier threads have `before` of them. If it KeepsRest,
  // the others follow all `flagged` ones, and a thread has `own` elements in all.
  template <bool KeepsRest = false, class T>
  __device__ static void compact(T* staged, flags mine, int before, [[maybe_unused]] int flagged = 0,
                                 [[maybe_unused]] int own = 0) {
    raw_array<packed<T, chunk::size>, Geometry::chunks> loaded;
    if (KeepsRest ? own > 0 : mine != 0) {
#pragma unroll
      for (int i = 0; i < Geometry::chunks; ++i) {
        loaded[i] = detail::load_tile<chunk>(static_cast<const T*>(staged + thread_index() * items + i * chunk::size),
                                             0, aligned_tile{});
      }
    }
    __syncthreads(); // elements are about to land where other threads' were
    if (KeepsRest ? own > 0 : mine != 0) {
      T* to = staged + before; // NOLINT(misc-const-correctness): it is written through
      // What lies past the tile's end stays past it. NOLINTNEXTLINE(misc-const-correctness): likewise
      T* rest = staged + (flagged + thread_index() * items - before);
#pragma unroll
      for (int item = 0; item < items; ++item) {
        if (is_set(mine, item)) {
          *to++ = loaded[item / chunk::size].get(item % chunk::size);
        } else if constexpr (KeepsRest) {
          *rest++ = loaded[item / chunk::size].get(item % chunk::size);
        }
      }
    }
  }

  // Writes the tile to its own place in `out`. Each warp stores what its lanes own, so this needs no barrier.
  template <class Out>
  __device__ void store_in_order(Out out) const {
    constexpr int warp_items = warp_size * items;
    if (const int offset = warp_index() * warp_items; offset < count) {
      detail::warp_store(out + first + offset, elements + offset, min_of(count - offset, warp_items));
    }
  }

  // The whole block stores `kept` elements, wherever `to` starts.
  template <class Out, class T>
  __device__ static void store_compacted(Out to, const T* from, int kept) {
    if constexpr (copies_bytes_v<Out, const T*> && alignof(T) < max_of(sizeof(T), sizeof(unsigned))) {
      detail::copy_together<threads>(to, from, max_of(kept, 0), thread_index());
    } else {
      // Each warp's store stays within whole cache lines.
      int past_line = 0; // NOLINT(misc-const-correctness): for a pointer it changes
      if constexpr (std::is_pointer_v<Out>) {
        past_line = static_cast<int>(reinterpret_cast<std::uintptr_t>(to) / sizeof(*to) % warp_size);
      }
#pragma unroll 4
      for (int i = thread_index() - past_line; i < kept; i += threads) {
        if (i >= 0) {
          detail::store(to, i, from[i]);
        }
      }
    }
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
