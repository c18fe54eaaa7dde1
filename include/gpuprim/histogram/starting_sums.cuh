// What a histogram's sums need before a strategy can add to them: their zeros and, for a type that has no atomic, locks
// and spare copies.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/replicas.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

#include <cstring>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

enum class old_sums : std::uint8_t { overwritten, kept };

template <class Sum>
__global__ void clear_sums_kernel(Sum* sums, index_t count, Sum start, unsigned* locks, int lock_count) {
  let_next_kernel_start();
#pragma unroll 1
  for (index_t i = grid_rank(); i < count; i += grid_size()) {
    sums[i] = start;
  }
  if (grid_rank() < lock_count) {
    locks[grid_rank()] = 0;
  }
}

template <class T>
bool has_no_bit_set(const T& value) {
  constexpr unsigned char zeros[sizeof(T)] = {};
  return std::memcmp(static_cast<const void*>(detail::address_of(value)), zeros, sizeof(T)) == 0;
}

// Takes as many spare copies of the bins as the promised scratch allows.
template <class Job>
class starting_sums {
  using sum = typename Job::sum_type;
  static constexpr index_t lock_count = atomic_adder<sum>::lock_count;

public:
  // Beyond, a memset is faster, as the stores of large sums do not coalesce, unless they are cleared word by word.
  static constexpr index_t most_bins_beside_kernel = sizeof(sum) <= 8 && alignof(sum) >= 4 ? INT64_MAX : 1 << 18;
  static constexpr int clearing_threads = 1024; // on a multiprocessor, which leaves room for the next kernel

  starting_sums(gpu_call& call, const Job& job)
      : call_(call), job_(job), spare_copies_(detail::spare_copies_for(call, job)), locks_(call, lock_count),
        spare_sums_(call, spare_copies_ * job.bin_count) {
    job_.adder.locks = locks_.data();
    job_.spare_sums = spare_sums_.data();
    job_.spare_copies = spare_copies_;
  }

  // Gives the job, with its sums ready for the next kernel.
  const Job& cleared(old_sums old, const sum& start) {
    locks_.clear();
    if (old == old_sums::overwritten) {
      if (detail::has_no_bit_set(start)) {
        call_.clear(job_.sums, job_.bin_count * sizeof(sum));
      } else {
        detail::fill(call_, job_.sums, job_.bin_count, start);
      }
    }
    return job_;
  }

  // The same, but that kernel may start at once, if it calls wait_for_previous_kernel() before it touches them.
  const Job& being_cleared(old_sums old, const sum& start) {
    const index_t count = old == old_sums::overwritten ? job_.bin_count : 0;
    if (count + lock_count == 0) {
      return job_;
    }
    if constexpr (sizeof(sum) > 8 && alignof(sum) >= alignof(unsigned)) {
      if (detail::has_no_bit_set(start)) {
        return start_clearing(reinterpret_cast<unsigned*>(job_.sums), count * (size_of<sum> / size_of<unsigned>), 0U);
      }
    }
    return count > most_bins_beside_kernel ? cleared(old, start) : start_clearing(job_.sums, count, start);
  }

private:
  template <class T>
  const Job& start_clearing(T* values, index_t count, const T& start) {
    const index_t threads = min_of(count, index_t{call_.multiprocessors()} * clearing_threads);
    detail::launch(call_, clear_sums_kernel<T>, detail::thread_per_element(max_of(threads, index_t{lock_count})),
                   values, count, start, locks_.data(), int{lock_count});
    job_.is_being_cleared = true;
    return job_;
  }

  gpu_call& call_;
  Job job_;
  int spare_copies_;
  scratch<unsigned> locks_;
  scratch<sum> spare_sums_;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
