// Transpose with one element per thread: coalesced reads and strided writes.
//
// Cost: each write touches a 32-byte sector of its own, so small elements use a fraction of the bandwidth.
// It holds its own when elements fill a sector, or when the rows of the input are only a few elements long.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Threads, class In, class Out>
__global__ void __launch_bounds__(Threads) naive_transpose_kernel(In in, Out out, matrix_shape shape) {
  for (index_t i = grid_rank(); i < shape.size(); i += grid_size()) {
    const auto place = shape.split(i, shape.rows * shape.cols);
    const index_t row = place.within / shape.cols;
    const index_t col = place.within % shape.cols;
    detail::store(out, shape.out.at(place.batch, row, col), detail::load(in, shape.in.at(place.batch, row, col)));
  }
}

template <class Config, class In, class Out>
void run_transpose(naive_strategy<Config> /*strategy*/, gpu_call& call, In in, Out out, matrix_shape shape) {
  detail::launch(call, naive_transpose_kernel<element_threads<Config>, In, Out>,
                 detail::thread_per_element<Config>(shape.size()), in, out, shape);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
