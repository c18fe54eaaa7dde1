// Sums of any type in shared memory, to which the threads of a block add at the same time.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/types/boxed.cuh>

#include <cstring>

namespace gpuprim::detail {

// A lock in shared memory, whose word can keep a small state while it is free. An acquire and a release are cheaper
// than __threadfence_block(), which is sequentially consistent.
struct shared_lock {
  static constexpr unsigned taken = UINT32_MAX;

  unsigned* word;

  // Gives the state, or `taken` if another thread has the lock.
  [[nodiscard]] __device__ unsigned try_to_take() const {
#ifdef __CUDA_ARCH__
    unsigned old = 0;
    asm volatile("atom.acquire.cta.shared.exch.b32 %0, [%1], %2;"
                 : "=r"(old)
                 : "l"(__cvta_generic_to_shared(word)), "n"(taken)
                 : "memory");
    return old;
#else
    return atomicExch(word, taken);
#endif
  }

  __device__ void release(unsigned state = 0) const {
#ifdef __CUDA_ARCH__
    asm volatile(
        "{ .reg .b32 old; atom.release.cta.shared.exch.b32 old, [%0], %1; }" ::"l"(__cvta_generic_to_shared(word)),
        "r"(state)
        : "memory");
#else
    atomicExch(word, state);
#endif
  }
};

// A sum is padded to whole words, so that one of up to 8 bytes can be swapped in whatever its own alignment. A larger
// one has a lock to itself. Word w of cell c is at [w * count + c], which spreads neighbouring cells over the banks.
template <class Sum, class = void>
class shared_sums {
  using word = std::conditional_t<sizeof(Sum) <= 4, unsigned, unsigned long long>;
  static constexpr int words_each = divide_up(size_of<Sum>, size_of<word>);

public:
  static constexpr bool has_locks = words_each > 1;
  static constexpr int cell_bytes = words_each * size_of<word> + (has_locks ? size_of<unsigned> : 0);

  __device__ shared_sums(void* memory, unsigned count) : words_(static_cast<word*>(memory)), count_(count) {}

  // These four are for a cell that no other thread is using.
  __device__ void start(unsigned cell, const Sum& sum) const {
    set(cell, sum);
    if constexpr (has_locks) {
      *lock_of(cell) = 0;
    }
  }
  [[nodiscard]] __device__ Sum get(unsigned cell) const {
    return read(cell, [](const word* place) { return *place; });
  }
  __device__ void set(unsigned cell, const Sum& sum) const {
    write(cell, sum, [](word* place, word bits) { *place = bits; });
  }
  __device__ void add_alone(unsigned cell, const Sum& value) const { set(cell, plus{}(get(cell), value)); }

  __device__ void add(unsigned cell, const Sum& value) const {
    if constexpr (atomic_adder<Sum>::in_hardware) {
      atomic_adder<Sum>{}(reinterpret_cast<Sum*>(words_ + cell), value);
    } else if constexpr (!has_locks) {
      add_by_swapping(words_ + cell, value);
    } else {
      add_under_lock(cell, value);
    }
  }

private:
  word* words_;
  unsigned count_;

  [[nodiscard]] __device__ unsigned* lock_of(unsigned cell) const {
    return reinterpret_cast<unsigned*>(words_ + words_each * count_) + cell;
  }

  template <class Load>
  __device__ Sum read(unsigned cell, Load load) const {
    word bits[words_each];
    for (int i = 0; i < words_each; ++i) {
      bits[i] = load(words_ + i * count_ + cell);
    }
    return detail::from_bytes<Sum>(bits);
  }

  template <class Store>
  __device__ void write(unsigned cell, const Sum& sum, Store store) const {
    word bits[words_each] = {};
    ::memcpy(bits, detail::address_of(sum), sizeof(Sum));
    for (int i = 0; i < words_each; ++i) {
      store(words_ + i * count_ + cell, bits[i]);
    }
  }

  // A shorter loop than update_by_swapping's, since a crowded bin goes round it many times.
  __device__ static void add_by_swapping(word* place, const Sum& value) {
    word seen = atomicCAS(place, word{0}, word{0}); // an atomic read
    word expected = 0;
    do {
      expected = seen;
      const Sum sum = plus{}(detail::from_bytes<Sum>(&expected), value);
      ::memcpy(&seen, detail::address_of(sum), sizeof(Sum));
      seen = atomicCAS(place, expected, seen);
    } while (seen != expected);
  }

  // The update is inside the loop, so that a lane that has the lock never waits for one that wants it.
  __device__ void add_under_lock(unsigned cell, const Sum& value) const {
    for (bool done = false; !done;) {
      done = shared_lock{lock_of(cell)}.try_to_take() != shared_lock::taken;
      if (done) {
        // The lock is enough, but compute-sanitizer knows no locks, and would report a race on plain accesses.
        const Sum old = read(cell, [](word* place) { return atomicExch(place, word{0}); });
        write(cell, plus{}(old, value), [](word* place, word bits) { atomicExch(place, bits); });
        shared_lock{lock_of(cell)}.release();
      }
    }
  }
};

} // namespace gpuprim::detail
