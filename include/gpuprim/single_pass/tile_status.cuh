// Tile statuses: how the blocks of one running kernel pass values to each other through global memory.
//
// Each tile has a status, which holds a value and says what that value is. It is stored in 64-bit words, each with 32
// bits of the value and a tag. A word is written and read in one piece, so a reader that finds the same tag on every
// word has the whole value, and no fence is needed.
//
// The tag includes the epoch, a number that is new for each launch. Whatever earlier kernels left behind therefore
// reads as not ready, and the memory does not have to be cleared between calls.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

// The scratch of one launch. status_scratch.cuh provides it.
struct status_memory {
  static constexpr unsigned last_epoch = 0x7fffffffU; // a tag is an epoch and one more bit

  unsigned* ticket_counter = nullptr; // zero before and after each kernel
  std::uint64_t* words = nullptr;     // none is tagged with this epoch before the kernel starts
  unsigned epoch = 0;

  // The rest of it, for a second array of statuses.
  [[nodiscard]] __device__ status_memory after(index_t bytes) const {
    return {ticket_counter, words + bytes / 8, epoch};
  }
};

// Tickets number the blocks in the order in which they start, which blockIdx does not promise. A block may wait only
// for lower tickets, because those blocks are known to be running. A kernel draws exactly `count`, such as one in
// each block, and the last sets the counter back to zero.
__device__ inline int draw_ticket(const status_memory& memory, int count) {
  return static_cast<int>(atomicInc(memory.ticket_counter, count - 1U));
}

// The whole block calls this, and gets its ticket. Tickets mostly follow blockIdx, so one thread first calls
// prefetch(blockIdx): this block or another is about to want that tile.
template <class Prefetch>
__device__ int take_tile(const status_memory& memory, int& shared_slot, int blocks, Prefetch prefetch) {
  if (blocks == 1) {
    return 0;
  }
  if (thread_index() == 0) {
    prefetch(block_index());
    shared_slot = detail::draw_ticket(memory, blocks);
  }
  __syncthreads();
  return shared_slot;
}

enum class tile_state : std::uint8_t {
  aggregate, // the value is the total of this tile alone
  prefix,    // it is the total of this tile and all before it
  not_ready
};

template <class T>
struct tile_status {
  tile_state state;
  T value;
};

// Statuses of different blocks that share a sector slow each other down, so each takes a multiple of Spacing bytes.
template <class T, int Spacing = sector_bytes>
struct tile_status_array {
  static constexpr int bytes_each =
      round_up(packed<T>::word_count * 8, max_of(Spacing, packed<T>::word_count > 1 ? widest_access : 1));
  static constexpr int collected_at_once = 4; // by each thread, at most

  status_memory memory;

  __device__ void publish(int tile, tile_state state, const T& value) const {
    const packed<T> bits = detail::pack(value);
    using as_words = packed<T>;
#pragma unroll as_words::unrolled_words
    for (int i = 0; i < as_words::word_count; ++i) {
      words_of(tile)[i] = std::uint64_t{tag_of(state)} << 32U | bits.words[i];
    }
  }

  // Brings the status into L2. If it were not there when it is published, its reader would have to wait for memory.
  __device__ void prefetch([[maybe_unused]] int tile) const {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.L2 [%0];" ::"l"(words_of(tile)));
#endif
  }

  // Does not wait.
  [[nodiscard]] __device__ tile_status<T> read(int tile) const {
    packed<T> bits;
    bool is_aggregate = true;
    bool is_prefix = true;
    using as_words = packed<T>;
#pragma unroll as_words::unrolled_words
    for (int first = 0; first < as_words::word_count; first += 2) {
      std::uint64_t pair[2];
      read_words(words_of(tile) + first, pair, first + 1 < as_words::word_count);
      for (int i = 0; i < 2 && first + i < as_words::word_count; ++i) {
        bits.words[first + i] = static_cast<unsigned>(pair[i]);
        is_aggregate &= pair[i] >> 32U == tag_of(tile_state::aggregate);
        is_prefix &= pair[i] >> 32U == tag_of(tile_state::prefix);
      }
    }
    return {is_prefix ? tile_state::prefix : is_aggregate ? tile_state::aggregate : tile_state::not_ready, bits.get()};
  }

  // The whole block waits for the aggregates of `count` neighbouring tiles, and folds them. The result is in thread 0.
  template <class Block, class Op>
  [[nodiscard]] __device__ T collect(const Block& block, int first, int count, const Op& op) const {
    const int each = divide_up(count, Block::size);
    const int before = thread_index() * each;
    return block.reduce(wait_and_fold(first + before, min_of(each, count - before), op).value, divide_up(count, each),
                        op);
  }

  // The whole warp calls this, each lane for its own tiles, which lie `step` apart.
  template <class Op>
  [[nodiscard]] __device__ maybe<T> wait_and_fold(int first, int count, const Op& op, int step = 1) const {
    constexpr int batch = min_of(elements_in(64, size_of<T>), int{collected_at_once});
    maybe<T> total;
    for (int done = 0; done < count;) {
      raw_array<tile_status<T>, batch> seen;
      bool complete = true;
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        seen[i] = read(first + min_of(done + i, count - 1) * step);
        complete &= seen[i].state != tile_state::not_ready;
      }
      if (!complete) {
        back_off();
        continue;
      }
#pragma unroll
      for (int i = 0; i < batch; ++i, ++done) {
        if (done < count) {
          total.append(seen[i].value, op);
        }
      }
    }
    __syncwarp(); // lanes that have waited would otherwise stay apart, which makes each shuffle far slower
    return total;
  }

private:
  // Two words in one request. Each is still read in one piece.
  __device__ static void read_words(const volatile std::uint64_t* words, std::uint64_t (&pair)[2], bool both) {
#ifdef __CUDA_ARCH__
    if (both) {
      asm volatile("ld.volatile.v2.u64 {%0, %1}, [%2];" : "=l"(pair[0]), "=l"(pair[1]) : "l"(words) : "memory");
      return;
    }
#endif
    pair[0] = words[0];
    pair[1] = both ? words[1] : 0;
  }

  [[nodiscard]] __device__ unsigned tag_of(tile_state state) const {
    return memory.epoch * 2 + static_cast<unsigned>(state);
  }

  // Volatile accesses are relaxed atomics: they bypass the multiprocessor's own cache.
  [[nodiscard]] __device__ volatile std::uint64_t* words_of(int tile) const {
    return memory.words + index_t{tile} * (bytes_each / 8);
  }
};

} // namespace gpuprim::detail
