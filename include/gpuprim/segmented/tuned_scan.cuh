// Segmented scan in a single pass: the tuned scan, with a flag on each element that starts a segment.
//
// Tiles are cut by elements, whatever the segments are. A tile that holds a flag can publish its prefix without waiting
// for earlier tiles, so the chain of look-backs is never longer than a segment.
//
// A small input takes a simpler kernel (whole_segments.cuh).
//
// Cost: one read and one write of the data, and one read of the offsets.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/by_scan.cuh>
#include <gpuprim/segmented/segment_heads.cuh>
#include <gpuprim/segmented/whole_segments.cuh>
#include <gpuprim/single_pass/kernel.cuh>
#include <gpuprim/single_pass/outputs.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/single_pass/tuning.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <bool MayBeCostly>
struct segmented_scan_tuning : single_pass_tuning {
  static constexpr bool may_be_costly = MayBeCostly;
};

// Empty segments are work too. Tiles shrink so that, on average, each meets only a few segments for each element that
// it could hold.
template <class Bounds>
int longest_tile_for(const Bounds& segments, int tile_size) {
  constexpr int most_per_element = 3;
  const signed_128 fitting =
      signed_128{tile_size} * most_per_element * segments.size / max_of<index_t>(segments.count, 1);
  return static_cast<int>(min_of<signed_128>(round_up(fitting + 1, warp_size), tile_size));
}

template <class Config, class In, class Bounds, class Out, class T, class Op>
void run_segmented_scan(tuned_strategy<Config> /*strategy*/, gpu_call& call, In in, const Bounds& segments, Out out,
                        const T* init, scan_kind kind, Op op) {
  if constexpr (sizeof(T) > largest_staged_bytes) {
    detail::run_segmented_scan(warp_shuffle_strategy<Config>{}, call, in, segments, out, init, kind, op);
  } else {
    const whole_segments<T> simpler(call, segments);
    const auto launch_simpler = [&] { return simpler.run(call, in, segments, out, init, kind, op); };
    if (simpler.is_enough()) {
      launch_simpler();
      return;
    }
    using output = scan_output<In, Out, T, Op>;
    detail::with_single_pass<segmented_scan_tuning<may_be_costly_v<T, Op>>, segment_heads<Bounds>, output>(
        call, segments.size, [&](const auto& pass) {
          pass.launch(in, detail::elements_in_range(segments), {{}, segments, simpler.spread},
                      output{out, detail::maybe_from(init), kind, op},
                      detail::longest_tile_for(segments, pass.tile_size()), launch_simpler);
        });
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
