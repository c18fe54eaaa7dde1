// Flagged sums in shared memory, where the value alone fills the 8 bytes that compare-and-swap can take.
//
// One unlikely pattern of bits stands for an empty cell, so that an update needs no flag and no lock. A total may still
// have those bits. So the cell has a lock, which is taken only to change from or to them, and whose state says which
// of the two they mean.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/shared_sums.cuh>
#include <gpuprim/histogram/operator_sums.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {

inline constexpr unsigned long long unlikely_bits = 0xffa5'c3e1'ffb4'd2f0; // NaN, as a double and as floats

template <class Op, class T>
class shared_sums<flagged_sum<Op, T>, std::enable_if_t<sizeof(T) == 8 && !carries_operator_v<flagged_sum<Op, T>>>> {
  using sum = flagged_sum<Op, T>;
  using word = unsigned long long;
  static constexpr unsigned empty = 0;
  static constexpr unsigned filled = 1;

public:
  static constexpr bool has_locks = false; // once a cell is filled
  static constexpr int cell_bytes = size_of<word> + size_of<unsigned>;

  __device__ shared_sums(void* memory, unsigned count)
      : words_(static_cast<word*>(memory)), states_(reinterpret_cast<unsigned*>(words_ + count)) {}

  __device__ void start(unsigned cell, const sum& total) const {
    states_[cell] = empty;
    set(cell, total);
  }
  [[nodiscard]] __device__ sum get(unsigned cell) const {
    const word bits = words_[cell];
    sum total = sum_of(bits);
    if (bits == unlikely_bits) {
      total.present = states_[cell] == filled ? 1 : 0;
    }
    return total;
  }
  __device__ void set(unsigned cell, const sum& total) const {
    const word bits = total.is_empty() ? unlikely_bits : bits_of(total);
    words_[cell] = bits;
    if (bits == unlikely_bits) {
      states_[cell] = total.is_empty() ? empty : filled;
    }
  }
  __device__ void add_alone(unsigned cell, const sum& value) const { set(cell, get(cell) + value); }

  __device__ void add(unsigned cell, const sum& value) const {
    if (value.is_empty()) {
      return;
    }
    word seen = atomicCAS(words_ + cell, word{0}, word{0}); // an atomic read
    for (bool done = false; !done;) {
      const word expected = seen;
      const word wanted = expected == unlikely_bits ? expected : bits_of(sum_of(expected) + value);
      if (wanted != unlikely_bits) {
        seen = atomicCAS(words_ + cell, expected, wanted);
        done = seen == expected;
      } else {
        done = try_under_lock(cell, value, seen);
      }
    }
  }

private:
  word* words_;
  unsigned* states_;

  __device__ static word bits_of(const sum& total) { return detail::from_bytes<word>(detail::address_of(total.value)); }

  __device__ static sum sum_of(word bits) { return sum(detail::from_bytes<T>(&bits)); }

  // If it fails, `seen` is what the cell holds now.
  __device__ bool try_under_lock(unsigned cell, const sum& value, word& seen) const {
    const shared_lock lock{states_ + cell};
    const unsigned state = lock.try_to_take();
    const word expected = seen;
    if (state == shared_lock::taken) {
      seen = atomicCAS(words_ + cell, word{0}, word{0});
      return false;
    }
    const bool is_empty = expected == unlikely_bits && state == empty;
    seen = atomicCAS(words_ + cell, expected, bits_of(is_empty ? value : sum_of(expected) + value));
    lock.release(seen == expected ? filled : state);
    return seen == expected;
  }
};

} // namespace gpuprim::detail
