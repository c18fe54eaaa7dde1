// A tile in shared memory whose threads each own some neighbouring elements, and one flag bit for each of them.
// The flags mark where segments start, or which elements are selected.
#pragma once

#include <gpuprim/device/block.cuh>
#include <gpuprim/device/bulk_copy.cuh>

namespace gpuprim::detail {

// The tile holds arrays of T and perhaps of another type, with ElementBytes for each position in all.
// Each tile has MailBytes of scratch for its look-back.
template <class Tuning, class T, int MailBytes, int ElementBytes = size_of<T>>
struct flagged_tile {
  using tuning = Tuning;
  using chunk =
      tile_layout<1, widest_access % sizeof(T) == 0 && ElementBytes <= 32 ? widest_access / size_of<T> : 1, 1>;

  static constexpr int most_items = 64; // the bits of a thread's flags
  static constexpr int most_bytes = 56 * 1024;
  static constexpr int least_bytes = 100 * MailBytes; // so that scratch stays below 1% of the input
  static constexpr int element_bytes = ElementBytes;
  static constexpr int padding_bytes = ElementBytes > size_of<T> ? line_bytes : 0; // to align the second array
  static constexpr int chunk_bytes = chunk::size * ElementBytes;

  // An odd number, so that neighbouring threads start in different banks.
  static constexpr int chunks =
      max_of(min_of(elements_in(Tuning::bytes_per_thread, chunk_bytes), most_items / chunk::size) - 1,
             divide_up(least_bytes, Tuning::threads* chunk_bytes)) |
      1;
  static constexpr int items = chunks * chunk::size;
  static constexpr int warp_bytes = warp_size * items * ElementBytes;
  static constexpr int threads = min_of(int{Tuning::threads}, elements_in(most_bytes, warp_bytes) * warp_size);
  static constexpr int size = threads * items;
  static constexpr int least_warps = divide_up(least_bytes, warp_bytes);

  using layout = tile_layout<threads, chunk::size, chunks>; // on the way into shared memory
  using flags = std::conditional_t<(items > 32), std::uint64_t, unsigned>;

  using flag_bits = unsigned[size / 32 + 2]; // by position; the spare words let any thread read three

  template <class Element, class In>
  __device__ static pending_load start_load(Element* staged, In from, int count, arrival_barrier& arrival) {
    return detail::start_block_load<layout>(staged, from, count, arrival);
  }

  // Of the tile's `count` elements. Zero or less for a thread that has none.
  __device__ static int my_count(int count) { return count - thread_index() * items; }

  __device__ static flags my_flags(const flag_bits& bits) {
    const unsigned* const words = bits + thread_index() * items / 32;
    const int shift = thread_index() * items % 32;
    const std::uint64_t low = words[0] | std::uint64_t{words[1]} << 32U;
    const std::uint64_t high = std::uint64_t{words[2]} << 32U;
    return static_cast<flags>((low >> shift | high << (32 - shift)) & UINT64_MAX >> (most_items - items));
  }

  __device__ static bool is_set(flags mine, int item) { return (mine >> item & 1U) != 0; }

  __device__ static int count_of(flags mine) {
    return __popc(static_cast<unsigned>(mine)) + __popc(static_cast<unsigned>(std::uint64_t{mine} >> 32U));
  }

  // Calls visit(item, element) for this thread's elements, in order.
  template <class Element, class Visit>
  __device__ static void read(const Element* staged, int count, Visit visit) {
    const Element* const mine = staged + thread_index() * items;
    if (my_count(count) >= items) {
#pragma unroll
      for (int first = 0; first < items; first += chunk::size) {
        const auto loaded = detail::load_tile<chunk>(mine + first, 0, aligned_tile{});
#pragma unroll
        for (int k = 0; k < chunk::size; ++k) {
          visit(first + k, loaded.get(k));
        }
      }
    } else {
#pragma unroll 1
      for (int item = 0; item < my_count(count); ++item) {
        visit(item, mine[item]);
      }
    }
  }

  // The same, but each element is replaced with make(item, element).
  template <class Make>
  __device__ static void rewrite(T* staged, int count, Make make) {
    T* const mine = staged + thread_index() * items;
    if (my_count(count) >= items) {
#pragma unroll
      for (int first = 0; first < items; first += chunk::size) {
        const auto loaded = detail::load_tile<chunk>(static_cast<const T*>(mine + first), 0, aligned_tile{});
        detail::store_tile<chunk>(mine + first, 0, aligned_tile{},
                                  [&](int k) { return make(first + k, loaded.get(k)); });
      }
    } else {
#pragma unroll 1
      for (int item = 0; item < my_count(count); ++item) {
        mine[item] = make(item, T(mine[item]));
      }
    }
  }

  // The whole block moves the flagged elements to the front. Earlier threads have `before` of them.
  template <class Element>
  __device__ static void compact(Element* staged, flags mine, int before) {
    raw_array<packed<Element, chunk::size>, chunks> loaded;
    if (mine != 0) {
#pragma unroll
      for (int i = 0; i < chunks; ++i) {
        loaded[i] = detail::load_tile<chunk>(
            static_cast<const Element*>(staged + thread_index() * items + i * chunk::size), 0, aligned_tile{});
      }
    }
    __syncthreads(); // elements land where other threads' were
    if (mine != 0) {
      Element* to = staged + before; // NOLINT(misc-const-correctness): it is written through
#pragma unroll
      for (int item = 0; item < items; ++item) {
        if (is_set(mine, item)) {
          *to++ = loaded[item / chunk::size].get(item % chunk::size);
        }
      }
    }
  }

  // The whole block stores `count` elements wherever `to` starts, with each warp's store within one cache line.
  template <class Out, class Element>
  __device__ static void store_compacted(Out to, const Element* from, int count) {
    int past_line = 0; // NOLINT(misc-const-correctness): for a pointer it changes
    if constexpr (std::is_pointer_v<Out>) {
      past_line = static_cast<int>(reinterpret_cast<std::uintptr_t>(to) / sizeof(*to) % warp_size);
    }
#pragma unroll 4
    for (int i = thread_index() - past_line; i < count; i += threads) {
      if (i >= 0) {
        detail::store(to, i, from[i]);
      }
    }
  }
};

// The shape of a tile that waits in shared memory.
template <int Threads, int BytesPerThread, int Blocks, int WindowTiles = 64>
struct tile_tuning {
  static constexpr int threads = Threads;
  static constexpr int bytes_per_thread = BytesPerThread;
  static constexpr int blocks_per_multiprocessor = Blocks;
  static constexpr int window = WindowTiles; // tiles that one look-back reads
};

} // namespace gpuprim::detail
