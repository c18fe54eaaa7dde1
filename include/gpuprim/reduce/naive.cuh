// Reduce with one global atomic for each element.
//
//   thread     0    1    2    3   ...
//   element   x0   x1   x2   x3   ...
//              \____\____\____\____ atomicAdd, one after the other
//                          |
//                        total
//
// The hardware has atomics only for a few operators on numbers. For any other, each thread combines one pair of
// neighbours, and the kernel is launched again on the results until one is left:
//
//   x0  x1  x2  x3  x4   ->   x0-1  x2-3  x4   ->   x0-3  x4   ->   x0-4
//
// Cost: all threads queue for one address, so the atomics set the time, and not memory. Its only merit is being short.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/reduce/finish.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// input[i] is an element. Each thread takes one, unless there are more elements than the grid has threads.
template <int Threads, class Input, class Op, class Result>
__global__ void __launch_bounds__(Threads) naive_reduce_kernel(Input input, pass_size size, Result* total) {
  const index_t end = size.now();
  const index_t grid_threads = index_t{gridDim.x} * Threads;
  for (index_t i = index_t{blockIdx.x} * Threads + threadIdx.x; i < end; i += grid_threads) {
    const auto element = static_cast<Result>(input[i]);
    if constexpr (Op::kind == operation::plus) {
      atomicAdd(total, element);
    } else {
      detail::hardware_atomic<Op::kind>(total, element); // atomicMin, atomicMax, atomicOr, ...
    }
  }
}

template <int Threads, class Input, class Op, class T>
__global__ void __launch_bounds__(Threads) reduce_pairs_kernel(Input input, pass_size size, Op op, T* totals) {
  const index_t end = size.now();
  const index_t grid_threads = index_t{gridDim.x} * Threads;
  for (index_t pair = index_t{blockIdx.x} * Threads + threadIdx.x; 2 * pair < end; pair += grid_threads) {
    const index_t left = 2 * pair;
    totals[pair] = left + 1 < end ? op(input[left], input[left + 1]) : input[left];
  }
}

// Launches that kernel, and gives the number of totals.
template <class Config, class Input, class Op, class T>
pass_size reduce_pairs(gpu_call& call, Input input, const pass_size& size, Op op, T* totals) {
  const pass_size pairs = size.in_parts_of(2);
  detail::launch(call, detail::reduce_pairs_kernel<element_threads<Config>, Input, Op, T>,
                 detail::thread_per_element<Config>(pairs), input, size, op, totals);
  return pairs;
}

template <class Config, class Input, class Out, class T, class Op>
void run_reduce(naive_strategy<Config> /*strategy*/, gpu_call& call, Input input, const device_size& size, Out out,
                const T& init, [[maybe_unused]] Op op) {
  if constexpr (has_atomic_v<T, Op::kind>) {
    using cell_type = atomic_cell_t<T, Op::kind>; // double or a 64-bit integer
    const scratch<cell_type> cell(call, 1);
    detail::fill(call, cell.data(), 1, static_cast<cell_type>(init));
    detail::launch(call, detail::naive_reduce_kernel<element_threads<Config>, Input, Op, cell_type>,
                   detail::thread_per_element<Config>(size), input, size, cell.data());
    detail::store_cell<T>(call, cell.data(), out);
  } else {
    const scratch<T> buffers(call, divide_up(size.most(), 2) + divide_up(size.most(), 4));
    T* totals = buffers.data();
    T* spare = totals + divide_up(size.most(), 2);
    pass_size count = detail::reduce_pairs<Config>(call, input, size, op, totals);
    for (; count.most() > 1; std::swap(totals, spare)) {
      count = detail::reduce_pairs<Config>(call, source<T, const T*>{totals, {}}, count, op, spare);
    }
    detail::store_total(call, init, totals, count, out, op);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
