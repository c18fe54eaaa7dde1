// Scan in log2(n) passes over global memory (Hillis and Steele), with a launch for each pass and a thread for each
// element.
//
// In a pass, every thread adds the value `distance` places to its left, and the distance then doubles. Here are 8
// elements, where "2-3" is the total of elements 2 to 3, and "add" may be any associative operator:
//
//   thread        0    1    2    3    4    5    6    7
//   distance 1    0   0-1  1-2  2-3  3-4  4-5  5-6  6-7
//   distance 2    0   0-1  0-2  0-3  1-4  2-5  3-6  4-7
//   distance 4    0   0-1  0-2  0-3  0-4  0-5  0-6  0-7
//
// Threads run in no fixed order, so a pass reads one array and writes another. A last kernel adds init.
//
// Cost: n log2(n) operations, as many loads and stores, and scratch for two copies of the data. It is never the
// fastest.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Each thread takes one element, unless there are more elements than the grid has threads.
template <int Threads, class Input, class T, class Op>
__global__ void __launch_bounds__(Threads)
    naive_scan_pass_kernel(Input from, device_size size, index_t distance, T* to, Op op) {
  const index_t end = size.now();
  const index_t grid_threads = index_t{gridDim.x} * Threads;
  for (index_t i = index_t{blockIdx.x} * Threads + threadIdx.x; i < end; i += grid_threads) {
    to[i] = i >= distance ? op(from[i - distance], from[i]) : from[i];
  }
}

// An exclusive scan is the inclusive one, moved one place to the right.
template <int Threads, class T, class Out, class Op>
__global__ void __launch_bounds__(Threads)
    naive_scan_output_kernel(const T* scanned, device_size size, Out out, maybe<T> init, scan_kind kind, Op op) {
  const index_t end = size.now();
  const index_t grid_threads = index_t{gridDim.x} * Threads;
  for (index_t i = index_t{blockIdx.x} * Threads + threadIdx.x; i < end; i += grid_threads) {
    maybe<T> result = init; // a total that may be empty; append(x, op) adds x to it
    if (const index_t last = kind == scan_kind::exclusive ? i - 1 : i; last >= 0) {
      result.append(scanned[last], op);
    }
    detail::store(out, i, result.value);
  }
}

// input[i] is an element, converted to T. `init` is null if there is none.
template <class Config, class Input, class Out, class T, class Op>
void run_scan(naive_strategy<Config> /*strategy*/, gpu_call& call, Input input, const device_size& size, Out out,
              const T* init, scan_kind kind, Op op) {
  constexpr int threads = element_threads<Config>;
  const grid launched = detail::thread_per_element<Config>(size);
  const scratch<T> first_buffer(call, size.most());
  const scratch<T> second_buffer(call, size.most());
  if constexpr (std::is_class_v<T>) { // compute-sanitizer would report a copy of padding that was never written
    first_buffer.clear();
    second_buffer.clear();
  }
  T* scanned = first_buffer.data();
  T* spare = second_buffer.data();

  detail::launch(call, detail::naive_scan_pass_kernel<threads, Input, T, Op>, launched, input, size, 1, scanned, op);
  for (index_t distance = 2; distance < size.most(); distance *= 2) {
    detail::launch(call, detail::naive_scan_pass_kernel<threads, const T*, T, Op>, launched, scanned, size, distance,
                   spare, op);
    std::swap(scanned, spare);
  }
  detail::launch(call, detail::naive_scan_output_kernel<threads, T, Out, Op>, launched, scanned, size, out,
                 detail::maybe_from(init), kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
