// Scan in log2(n) passes over global memory (Hillis and Steele). After the pass with distance d, each element holds the
// fold of the 2d elements that end with it.
//
// Cost: n log2(n) operations, as much traffic, and scratch for two copies. It never wins.
#pragma once

#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/scan/step.cuh>
#include <gpuprim/support/accumulator.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Threads, class Source, class T, class Op>
__global__ void __launch_bounds__(Threads)
    naive_scan_pass_kernel(Source from, index_t size, index_t distance, T* to, Op op) {
  for (index_t i = grid_rank(); i < size; i += grid_size()) {
    to[i] = i >= distance ? op(from[i - distance], from[i]) : from[i];
  }
}

template <int Threads, class T, class Out, class Op>
__global__ void __launch_bounds__(Threads)
    naive_scan_output_kernel(const T* scanned, index_t size, Out out, maybe<T> init, scan_kind kind, Op op) {
  for (index_t i = grid_rank(); i < size; i += grid_size()) {
    maybe<T> result = init;
    if (const index_t last = kind == scan_kind::exclusive ? i - 1 : i; last >= 0) {
      result.append(scanned[last], op);
    }
    detail::store(out, i, result.value);
  }
}

template <class Shape, class Source, class Out, class T, class Op>
void run_scan(naive_strategy<Shape> /*strategy*/, gpu_call& call, Source input, index_t size, Out out, const T* init,
              scan_kind kind, Op op) {
  using scratch_source = source<T, const T*>;
  const grid shape = detail::thread_per_element<Shape>(size);
  const scratch<T> first_buffer(call, size);
  const scratch<T> second_buffer(call, size);
  T* scanned = first_buffer.data();
  T* spare = second_buffer.data();

  detail::launch(call, naive_scan_pass_kernel<element_threads<Shape>, Source, T, Op>, shape, input, size, 1, scanned,
                 op);
  for (index_t distance = 2; distance < size; distance *= 2) {
    detail::launch(call, naive_scan_pass_kernel<element_threads<Shape>, scratch_source, T, Op>, shape,
                   scratch_source{scanned, {}}, size, distance, spare, op);
    std::swap(scanned, spare);
  }
  detail::launch(call, naive_scan_output_kernel<element_threads<Shape>, T, Out, Op>, shape, scanned, size, out,
                 detail::maybe_from(init), kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
