// Reduce in registers: each thread folds its elements, the warp folds its lanes by shuffles, and one atomic per warp.
//
// Cost: one read of the input, with no shared memory and no barrier, but eight times the atomics of a block's tree.
// It is near the memory limit, and beats the tree when order matters, because warps never wait for each other.
#pragma once

#include <gpuprim/device/fold.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/reduce/passes.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Shape, int Threads, class Source, class Op, class Sink>
__global__ void __launch_bounds__(Threads)
    warp_shuffle_reduce_kernel(Source source, index_t size, int warps, Op op, Sink sink) {
  const int warp = static_cast<int>(grid_rank() / warp_size);
  if (warp < warps) {
    const auto total = detail::fold_share<Shape>(warp_group{}, source, size, share{warp, warps}, op);
    if (lane_index() == 0) {
      sink(warp, total);
    }
  }
}

template <class Shape>
struct warp_shuffle_reduce_pass {
  static constexpr int threads = Shape::threads_or(256);
  static constexpr int warps_per_multiprocessor = 32;

  template <class Source, class Op>
  static int partial_count(const gpu_call& call, index_t size) {
    return fold_tiling<Shape, warp_size, Source, Op>::share_count(size,
                                                                  call.multiprocessors() * warps_per_multiprocessor);
  }

  template <class Source, class Op, class Sink>
  static void run(gpu_call& call, Source source, index_t size, Op op, Sink sink) {
    const int warps = partial_count<Source, Op>(call, size);
    const grid shape{divide_up(warps * warp_size, threads), threads};
    detail::launch(call, warp_shuffle_reduce_kernel<Shape, threads, Source, Op, Sink>, shape, source, size, warps, op,
                   sink);
  }
};

template <class Shape, class Source, class Out, class T, class Op>
void run_reduce(warp_shuffle_strategy<Shape> /*strategy*/, gpu_call& call, Source source, index_t size, Out out,
                const T& init, Op op) {
  detail::reduce_in_passes<warp_shuffle_reduce_pass<Shape>>(call, source, size, out, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
