// Passing values between the blocks of a running kernel.
//
// A value travels in 64-bit words, each holding 32 of its bits and a tag. A word is written and read in one piece, so
// a reader that finds the same tag on every word has the whole value, and no fence is needed. The tag includes the
// launch's epoch, so what earlier kernels left behind counts as empty, and nothing has to be cleared.
#pragma once

#include <gpuprim/device/storage.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/support/mailroom.cuh>

namespace gpuprim::detail {

// Numbers the blocks in the order in which they start, which blockIdx does not promise. A block may wait for lower
// tickets only: those blocks are running. One thread of each block calls this once, and the last resets the counter.
__device__ inline int draw_ticket(const mailroom& room) {
  return static_cast<int>(atomicInc(room.ticket_counter, gridDim.x - 1));
}

// The whole block calls this for its ticket. Tickets mostly follow blockIdx, so one thread first calls
// warm_up(blockIdx), to fetch what some block is about to want.
template <class WarmUp>
__device__ int take_tile(const mailroom& room, int& shared_slot, WarmUp warm_up) {
  if (block_count() == 1) {
    return 0;
  }
  if (thread_index() == 0) {
    warm_up(block_index());
    shared_slot = detail::draw_ticket(room);
  }
  __syncthreads();
  return shared_slot;
}

enum class mail : std::uint8_t { total, prefix, none };

template <class T>
struct letter {
  mail kind;
  T value;
};

template <class T>
struct mailboxes {
  // Mailboxes that share a sector slow each other down.
  static constexpr int bytes_each = round_up(packed<T>::word_count * 8, sector_bytes);

  mailroom room;

  __device__ void post(int mailbox, mail kind, const T& value) const {
    const packed<T> bits = detail::pack(value);
    using as_words = packed<T>;
#pragma unroll as_words::unrolled_words
    for (int i = 0; i < as_words::word_count; ++i) {
      words_of(mailbox)[i] = std::uint64_t{tag_of(kind)} << 32U | bits.words[i];
    }
  }

  // A hint. A write to a sector that is not in cache makes its reader wait for memory.
  __device__ void warm_up([[maybe_unused]] int mailbox) const {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.L2 [%0];" ::"l"(words_of(mailbox)));
#endif
  }

  [[nodiscard]] __device__ letter<T> peek(int mailbox) const {
    packed<T> bits;
    bool is_total = true;
    bool is_prefix = true;
    using as_words = packed<T>;
#pragma unroll as_words::unrolled_words
    for (int i = 0; i < as_words::word_count; ++i) {
      const std::uint64_t word = words_of(mailbox)[i];
      bits.words[i] = static_cast<unsigned>(word);
      is_total &= word >> 32U == tag_of(mail::total);
      is_prefix &= word >> 32U == tag_of(mail::prefix);
    }
    return {is_prefix ? mail::prefix : is_total ? mail::total : mail::none, bits.get()};
  }

  // Waits for `count` neighbouring mailboxes, up to Most, and folds them. Small values are all asked for at once.
  template <int Most, class Op>
  [[nodiscard]] __device__ maybe<T> collect(int first, int count, const Op& op) const {
    constexpr int batch = min_of(elements_in(64, size_of<T>), Most);
    maybe<T> total;
    for (int done = 0; done < count;) {
      raw_array<letter<T>, batch> letters;
      bool complete = true;
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        letters[i] = peek(first + min_of(done + i, count - 1));
        complete &= letters[i].kind != mail::none;
      }
      if (!complete) {
        back_off();
        continue;
      }
#pragma unroll
      for (int i = 0; i < batch; ++i, ++done) {
        if (done < count) {
          total.append(letters[i].value, op);
        }
      }
    }
    return total;
  }

private:
  [[nodiscard]] __device__ unsigned tag_of(mail kind) const { return room.epoch * 2 + static_cast<unsigned>(kind); }

  // Volatile accesses are relaxed atomics: they bypass the multiprocessor's own cache.
  [[nodiscard]] __device__ volatile std::uint64_t* words_of(int mailbox) const {
    return room.words + index_t{mailbox} * (bytes_each / 8);
  }
};

} // namespace gpuprim::detail
