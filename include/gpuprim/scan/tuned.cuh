// Scan in a single pass, with look-back (after Merrill and Garland).
//
// Reduce-then-scan reads the input twice, because a share cannot start before it knows the total of the earlier ones.
// Here a block keeps its tile in shared memory while it finds that out:
//
//   tile 0   load   fold   publish its prefix                            scan   store
//   tile 1   load   fold   publish its total   look back at 0            scan   store
//   tile 2   load   fold   publish its total   look back at 0 and 1      scan   store
//
// Totals are always folded in the same groups, so the bits do not depend on timing. The kernel is the one that all
// single-pass algorithms share, in single_pass/kernel.cuh. A scan gives it no flags, and asks for every running total.
//
// Cost: one read and one write of the data. It is the fastest at every size.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/scan/warp_shuffle.cuh>
#include <gpuprim/single_pass/flags.cuh>
#include <gpuprim/single_pass/kernel.cuh>
#include <gpuprim/single_pass/outputs.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/single_pass/tuning.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Large tiles keep the chain of look-backs short.
template <class Config, class T, bool MayBeCostly = false>
struct scan_tuning : single_pass_tuning {
  using config = Config;
  static constexpr bool may_be_costly = MayBeCostly;
  // Large totals need more registers, and cost more to scan across a block. So fewer threads share the same tile.
  static constexpr int threads = sizeof(T) > 32 ? 64 : sizeof(T) > 16 ? 128 : 256;
  static constexpr int bytes_per_thread =
      single_pass_tuning::bytes_per_thread * (single_pass_tuning::threads / threads);
  static constexpr int least_resident_blocks = min_of(Config::blocks_like(4, threads), 4);
  static constexpr int staggered_blocks = 4;
  static constexpr int most_fields_if_small = may_be_costly && sizeof(T) == 4 ? 12 : 36;
  static constexpr int small_tiles_per_multiprocessor = sizeof(T) == 3 ? 8 : sizeof(T) > 16 ? 1 : sizeof(T) < 4 ? 4 : 2;
  static constexpr int threads_if_small = sizeof(T) <= 2 ? 512 / size_of<T> : most_fields_if_small < 36 ? 256 : 128;
};

template <class Config, class In, class Out, class T, class Op>
void run_scan(tuned_strategy<Config> /*strategy*/, gpu_call& call, source<T, In> input, const device_size& size,
              Out out, const T* init, scan_kind kind, Op op) {
  if constexpr (sizeof(T) > largest_staged_bytes) {
    detail::run_scan(warp_shuffle_strategy<Config>{}, call, input, size, out, init, kind, op);
  } else {
    using output = scan_output<In, Out, T, Op>;
    detail::with_single_pass<scan_tuning<Config, T, may_be_costly_v<T, Op>>, no_flags, output>(
        call, size, [&](const auto& pass) {
          pass.launch(input.elements, size, {}, output{out, detail::maybe_from(init), kind, op});
        });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
