// Copies between global and shared memory by the copy engine of sm_90, which needs no registers and one instruction.
// Each function has a portable path for older architectures, and for ranges that do not start on a 16-byte word.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/underlying.cuh>
#include <gpuprim/types/convert.cuh>

// What counts is the compiled architecture: sm_75 code also runs on newer GPUs.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define GPUPRIM_HAS_BULK_COPY
#endif
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define GPUPRIM_HAS_ASYNC_COPY
#endif

// On sm_120, a copy that may go to another block of the cluster becomes a system call, which reserves much memory.
// The plain form came with CUDA 12.8.
#if (defined(__NVCC__) && CUDART_VERSION >= 12080) || (defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1000)
#define GPUPRIM_BULK_DESTINATION "shared::cta"
#else
#define GPUPRIM_BULK_DESTINATION "shared::cluster"
#endif

namespace gpuprim::detail {

// Lives in shared memory, and tells when one bulk load has arrived.
struct arrival_barrier {
  std::uint64_t state;
};

#ifdef GPUPRIM_HAS_ASYNC_COPY
__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}
#endif

#ifdef GPUPRIM_HAS_BULK_COPY
__device__ inline bool suits_bulk_copy(const void* global, int bytes) {
  return detail::is_aligned(global, widest_access) && bytes >= widest_access;
}

// The engine copies whole 16-byte words. This copies the bytes after the last of those, a thread each.
__device__ inline void copy_last_bytes(void* to, const void* from, int bytes, int rank) {
  if (rank < bytes % widest_access) {
    static_cast<unsigned char*>(to)[bytes - 1 - rank] = static_cast<const unsigned char*>(from)[bytes - 1 - rank];
  }
}

// Makes this thread's writes to shared memory visible to the copy engine.
__device__ inline void fence_copy_engine() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

__device__ inline void start_bulk_load(void* shared, const void* global, int bytes, arrival_barrier& arrival) {
  const unsigned barrier = detail::shared_address(&arrival);
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
  fence_copy_engine();
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
  asm volatile("cp.async.bulk." GPUPRIM_BULK_DESTINATION
               ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(detail::shared_address(shared)),
               "l"(__cvta_generic_to_global(global)), "r"(bytes), "r"(barrier)
               : "memory");
}

__device__ inline bool has_arrived(arrival_barrier& arrival) {
  unsigned arrived = 0;
  asm volatile("{ .reg .pred done; mbarrier.try_wait.parity.shared::cta.b64 done, [%1], 0; selp.u32 %0, 1, 0, done; }"
               : "=r"(arrived)
               : "r"(detail::shared_address(&arrival))
               : "memory");
  return arrived != 0;
}

// Returns once shared memory has been read, after which the block may end.
__device__ inline void bulk_store(void* global, const void* shared, int bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(__cvta_generic_to_global(global)),
               "r"(detail::shared_address(shared)), "r"(bytes)
               : "memory");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}
#endif

// Starts to copy a word of 4, 8 or 16 bytes to shared memory. pending_load::finish() waits for it.
template <class Word>
__device__ void start_word_load(Word* shared, const Word* global) {
#ifdef GPUPRIM_HAS_ASYNC_COPY
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(detail::shared_address(shared)),
               "l"(__cvta_generic_to_global(global)), "n"(sizeof(Word))
               : "memory");
#else
  *shared = *global;
#endif
}

// Threads start to copy `count` elements as words. Gives false, and does nothing, unless they are whole words.
template <class Word, int Threads, class T>
__device__ bool try_word_loads(T* shared, const T* global, int count, int rank) {
  if (!detail::is_aligned(global, size_of<Word>) || count * size_of<T> % size_of<Word> != 0) {
    return false;
  }
#pragma unroll 4
  for (int i = rank; i < count * size_of<T> / size_of<Word>; i += Threads) {
    detail::start_word_load(reinterpret_cast<Word*>(shared) + i, reinterpret_cast<const Word*>(global) + i);
  }
  return true;
}

// A hint that `count` elements will be loaded soon.
template <class In>
__device__ void prefetch([[maybe_unused]] In from, [[maybe_unused]] int count) {
#ifdef GPUPRIM_HAS_BULK_COPY
  detail::with_underlying(from, [&](const auto* array) {
    // The whole words inside the range.
    const auto start = reinterpret_cast<std::uintptr_t>(array);
    const std::uintptr_t first = round_up(start, widest_access);
    const int bytes =
        (count * static_cast<int>(sizeof *array) - static_cast<int>(first - start)) / widest_access * widest_access;
    if (bytes > 0) {
      asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(first), "r"(bytes));
    }
  });
#endif
}

// A stretch of elements cut into tiles. It may have fewer tiles than the grid has blocks.
struct tiled_range {
  index_t begin;
  index_t end;
  int tile_size;

  [[nodiscard]] __device__ index_t first_of(int tile) const { return begin + index_t{tile} * tile_size; }

  [[nodiscard]] __device__ int count_of(int tile) const {
    return static_cast<int>(max_of<index_t>(min_of<index_t>(end - first_of(tile), tile_size), 0));
  }

  template <class In>
  __device__ void prefetch_tile(In in, int tile) const {
    detail::prefetch(in + first_of(tile), count_of(tile));
  }
};

// A load into shared memory that is under way.
struct pending_load {
  arrival_barrier* bulk_arrival = nullptr;

  // The whole block calls this, which includes a barrier. Any thread may then read any element of both loads.
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): not from sm_90 on
  __device__ void finish_with([[maybe_unused]] const pending_load& other) const {
#ifdef GPUPRIM_HAS_ASYNC_COPY
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads(); // a bulk load needs this too: its arrival barrier must be set up before any thread waits on it
#ifdef GPUPRIM_HAS_BULK_COPY
    while (other.bulk_arrival != nullptr && !detail::has_arrived(*other.bulk_arrival)) {
    }
    while (bulk_arrival != nullptr && !detail::has_arrived(*bulk_arrival)) {
    }
#endif
  }

  __device__ void finish() const { finish_with({}); }
};

// The whole block starts to copy `count` elements by the engine. Gives false, and does nothing, if that cannot take
// them.
template <class T, class In>
__device__ bool try_bulk_load([[maybe_unused]] T* shared, [[maybe_unused]] In from, [[maybe_unused]] int count,
                              [[maybe_unused]] arrival_barrier& arrival) {
#ifdef GPUPRIM_HAS_BULK_COPY
  if constexpr (copies_bytes_v<T*, In>) {
    if (detail::suits_bulk_copy(from, count * size_of<T>)) {
      if (thread_index() == 0) {
        detail::start_bulk_load(shared, from, count * size_of<T> / widest_access * widest_access, arrival);
      }
      detail::copy_last_bytes(shared, from, count * size_of<T>, thread_index());
      return true;
    }
  }
#endif
  return false;
}

// The whole block starts to copy up to a tile to shared memory, in the fastest way that the addresses allow. `shared`
// is 16-byte aligned, or as far from that as a plain `from` is.
template <class Layout, class T, class In>
__device__ pending_load start_block_load(T* shared, In from, int count, arrival_barrier& arrival) {
  if (detail::try_bulk_load(shared, from, count, arrival)) {
    return {&arrival};
  }
#ifdef GPUPRIM_HAS_ASYNC_COPY
  if constexpr (copies_bytes_v<T*, In>) {
    if (detail::try_word_loads<memory_word<alignof(T) >= 8 ? 8 : 4>, Layout::threads>(shared, from, count,
                                                                                      thread_index())) {
      return {};
    }
  }
#endif
  if constexpr (copies_bytes_v<T*, In>) {
    detail::copy_together<Layout::threads>(shared, from, count, thread_index());
  } else if (std::is_pointer_v<In> && sizeof(value_t<In>) < sizeof(T) && count == Layout::size) {
    // Narrow elements take few registers, so the whole tile can be in flight.
    const auto items = detail::load_tile<Layout>(from, thread_index(), whole_tile{});
    detail::store_tile<Layout>(shared, thread_index(), whole_tile{},
                               [&](int item) { return detail::convert<T>(items.get(item)); });
  } else {
    constexpr int bytes_in_flight = min_of(Layout::items * max_of(size_of<value_t<In>>, 4), 112);
    detail::copy_elements<Layout::threads, bytes_in_flight>(
        shared, from, count, thread_index(), [](const value_t<In>& element) { return detail::convert<T>(element); });
  }
  return {};
}

// A whole warp copies `count` elements to shared memory, which is 16-byte aligned, and waits for them.
template <class T, class In>
__device__ void warp_load(T* shared, In from, int count) {
#ifdef GPUPRIM_HAS_ASYNC_COPY
  if constexpr (copies_bytes_v<T*, In>) {
    if (detail::try_word_loads<wide_word, warp_size>(shared, from, count, lane_index()) ||
        detail::try_word_loads<memory_word<4>, warp_size>(shared, from, count, lane_index())) {
      asm volatile("cp.async.wait_all;" ::: "memory");
      __syncwarp();
      return;
    }
  }
#endif
  detail::copy_together<warp_size>(shared, from, count, lane_index());
  __syncwarp();
}

// Threads that have written `count` elements meet(), and store them by the engine. Gives false, and does nothing, if
// that cannot take them. `shared` is 16-byte aligned.
template <class Out, class T, class Meet>
__device__ bool try_bulk_store([[maybe_unused]] Out to, [[maybe_unused]] const T* shared, [[maybe_unused]] int count,
                               [[maybe_unused]] int rank, [[maybe_unused]] Meet meet) {
#ifdef GPUPRIM_HAS_BULK_COPY
  if constexpr (copies_bytes_v<Out, const T*>) {
    if (detail::suits_bulk_copy(to, count * size_of<T>)) {
      fence_copy_engine();
      meet();
      detail::copy_last_bytes(to, shared, count * size_of<T>, rank);
      if (rank == 0) {
        detail::bulk_store(to, shared, count * size_of<T> / widest_access * widest_access);
      }
      return true;
    }
  }
#endif
  return false;
}

// A whole warp calls this, to store elements that its own lanes wrote. `shared` is 16-byte aligned.
template <class Out, class T>
__device__ void warp_store(Out to, const T* shared, int count) {
  if (!detail::try_bulk_store(to, shared, count, lane_index(), [] { __syncwarp(); })) {
    __syncwarp();
    detail::copy_together<warp_size>(to, shared, count, lane_index());
  }
}

} // namespace gpuprim::detail
