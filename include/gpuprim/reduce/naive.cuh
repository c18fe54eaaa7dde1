// Reduce with one global atomic per element.
//
// Cost: all threads queue for one address, so the atomics set the time, not memory. Where no atomic fits, each pass
// combines neighbouring pairs in global memory, log2(n) times. It wins only by being short.
#pragma once

#include <gpuprim/reduce/passes.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Threads, class Source, class Op>
__global__ void __launch_bounds__(Threads) naive_reduce_kernel(Source source, index_t size, atomic_sink<Op> sink) {
  for (index_t i = grid_rank(); i < size; i += grid_size()) {
    sink(i, source[i]);
  }
}

template <int Threads, class Source, class Op, class T>
__global__ void __launch_bounds__(Threads) reduce_pairs_kernel(Source source, index_t size, Op op, array_sink<T> sink) {
  for (index_t left = 2 * grid_rank(); left < size; left += 2 * grid_size()) {
    sink(left / 2, left + 1 < size ? op(source[left], source[left + 1]) : source[left]);
  }
}

template <class Shape>
struct naive_reduce_pass {
  template <class Source, class Op>
  static index_t partial_count(const gpu_call& /*call*/, index_t size) {
    return divide_up(size, 2);
  }

  template <class Source, class Op>
  static void run(gpu_call& call, Source source, index_t size, Op /*op*/, atomic_sink<Op> sink) {
    detail::launch(call, naive_reduce_kernel<element_threads<Shape>, Source, Op>,
                   detail::thread_per_element<Shape>(size), source, size, sink);
  }

  template <class Source, class Op, class T>
  static void run(gpu_call& call, Source source, index_t size, Op op, array_sink<T> sink) {
    detail::launch(call, reduce_pairs_kernel<element_threads<Shape>, Source, Op, T>,
                   detail::thread_per_element<Shape>(divide_up(size, 2)), source, size, op, sink);
  }
};

template <class Shape, class Source, class Out, class T, class Op>
void run_reduce(naive_strategy<Shape> /*strategy*/, gpu_call& call, Source source, index_t size, Out out, const T& init,
                Op op) {
  detail::reduce_in_passes<naive_reduce_pass<Shape>>(call, source, size, out, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
