// Reduce-then-scan by warps, whose lanes combine their totals by shuffles.
//
// Cost: the input is read twice, so two thirds of copy speed at best, with no shared memory and no barrier.
// It gains on the block version when barriers are a large part of the time.
#pragma once

#include <gpuprim/device/warp.cuh>
#include <gpuprim/scan/reduce_then_scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Shape>
struct scanning_warps {
  using shape = Shape;
  static constexpr int threads = Shape::threads_or(128);
  static constexpr int per_multiprocessor = 32;

  using group = warp_group;
  static constexpr std::size_t shared_bytes = 0;

  __device__ static group mine() { return {}; }
};

template <class Shape, class Source, class Out, class T, class Op>
void run_scan(warp_shuffle_strategy<Shape> /*strategy*/, gpu_call& call, Source input, index_t size, Out out,
              const T* init, scan_kind kind, Op op) {
  detail::reduce_then_scan<scanning_warps<Shape>>(call, input, size, out, init, kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
