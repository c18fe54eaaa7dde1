// Transform with one element per thread.
//
// Cost: one access in flight per thread and input. That nearly fills the memory bus with 8- and 16-byte elements, but
// not with small ones, and a struct's fields are fetched with a stride.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Threads, class Out, class Op, class... Ins>
__global__ void __launch_bounds__(Threads) naive_transform_kernel(device_size size, Out out, Op op, Ins... ins) {
#pragma unroll 1 // there is seldom a second turn
  for (index_t i = grid_rank(), end = size.now(); i < end; i += grid_size()) {
    detail::store(out, i, op(detail::load(ins, i)...));
  }
}

template <class Config, class Out, class Op, class... Ins>
void run_transform(naive_strategy<Config> /*strategy*/, gpu_call& call, const device_size& size, Out out, Op op,
                   Ins... ins) {
  detail::launch(call, naive_transform_kernel<element_threads<Config>, Out, Op, Ins...>,
                 detail::thread_per_element<Config>(size), size, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
