// What each single-pass algorithm chooses for itself, and how the device adjusts that.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/card.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// An algorithm's tuning derives from this, and hides the fields that it changes.
struct single_pass_tuning {
  using config = block_config<>; // a user's choice of threads and items, which overrides the next two
  static constexpr int threads = 256;
  static constexpr int bytes_per_thread = 208;    // four such tiles fill the shared memory of sm_90
  static constexpr int least_resident_blocks = 4; // on a multiprocessor; the compiler leaves registers for that many
  static constexpr int most_flags = 64;           // of a thread, which are the bits of one integer
  static constexpr int most_flags_of_bytes = 112; // which would otherwise make tiles too small to pay for their steps
  static constexpr int most_fields = 1024;        // in all a thread's items; the kernel has code for each
  static constexpr int count_window = 64;         // the statuses that a look-back for counts reads at a time
  static constexpr int staggered_blocks = 0;      // on a multiprocessor; see first_wave
  static constexpr int small_tiles_per_multiprocessor = 8; // the most, before large tiles take over
  static constexpr int least_bytes_per_status_byte = 100;  // keeps scratch below 1% of the input
  static constexpr int threads_if_small = 128;
  static constexpr int most_fields_if_small = 36;
  static constexpr bool may_be_costly = false; // whether the operator may take far longer than the loop around it
};

// Only a standard operator is known to be cheap. Over narrow elements, any is likely to be.
template <class T, class Op>
inline constexpr bool may_be_costly_v = Op::kind == operation::unknown && sizeof(T) >= 4;

// Small tiles spread a small input over more multiprocessors, and their code is quick to fetch.
template <class Tuning>
struct for_small_inputs : Tuning {
  static constexpr int threads = Tuning::threads_if_small;
  static constexpr int bytes_per_thread = 112;
  static constexpr int least_resident_blocks = 1;
  static constexpr int most_flags = 16;
  static constexpr int most_flags_of_bytes = 16;
  static constexpr int most_fields = Tuning::most_fields_if_small;
  static constexpr int count_window = 128;
  static constexpr int staggered_blocks = 0;
  static constexpr int least_bytes_per_status_byte = 0; // so few tiles stay below the promised MiB
};

// Blocks that start together would all load, then all look back, then all store, which leaves memory idle in between.
// So after one block for each multiprocessor, the rest of the first wave start no faster than memory can serve them.
struct first_wave {
  int prompt_blocks = 0;
  int blocks = 0;
  int nanoseconds_per_tile = 0;

  __device__ void wait_for_turn() const {
    if (block_index() > prompt_blocks && block_index() < blocks) {
      __nanosleep((block_index() - prompt_blocks) * nanoseconds_per_tile);
    }
  }
};

inline first_wave stagger_first_wave(const gpu_call& call, int most_per_multiprocessor, int shared_bytes) {
  const int multiprocessors = call.multiprocessors();
  const int bytes_per_nanosecond = detail::memory_gigabytes_per_second(call);
  if (bytes_per_nanosecond == 0) {
    return {};
  }
  const int resident = min_of(most_per_multiprocessor, detail::blocks_in_shared_memory(call, shared_bytes));
  return {multiprocessors, multiprocessors * resident, shared_bytes / bytes_per_nanosecond};
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
