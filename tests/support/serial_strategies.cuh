// Strategies as a user would write them, outside the library.
#pragma once

#include "test.cuh"

#include <gpuprim/custom_policy.cuh>

#include <map>

namespace test {

inline std::map<std::string, int> strategy_calls;

template <class Out, class Op, class... Ins>
__global__ void transform_kernel(int64_t size, Out out, Op op, Ins... ins) {
  for (int64_t i = 0; i < size; ++i) {
    out[i] = op(ins[i]...);
  }
}

template <class In, class Out, class T, class Op>
__global__ void reduce_kernel(In in, int64_t size, Out out, T total, Op op) {
  for (int64_t i = 0; i < size; ++i) {
    total = op(total, in[i]);
  }
  out[0] = total;
}

template <class In, class Out, class T, class Op>
__global__ void scan_kernel(In in, int64_t size, Out out, const T* init, bool exclusive, Op op) {
  T running = in[0];
  if (init != nullptr) {
    running = *init;
  }
  for (int64_t i = 0; i < size; ++i) {
    const T before = running;
    if (i > 0 || init != nullptr) {
      running = op(running, in[i]);
    }
    out[i] = exclusive ? before : running;
  }
}

template <class T>
__global__ void put_kernel(T* place, T value) {
  new (place) T(value);
}

template <class BinOf, class Weights, class Sum>
__global__ void histogram_kernel(BinOf bin_of, Weights weights, int64_t size, Sum* sums) {
  for (int64_t i = 0; i < size; ++i) {
    if (bin_of[i] >= 0) {
      sums[bin_of[i]] = sums[bin_of[i]] + weights[i];
    }
  }
}

template <class In, class Out>
__global__ void transpose_kernel(In in, Out out, int64_t rows, int64_t cols) {
  for (int64_t i = 0; i < rows * cols; ++i) {
    out[i % cols * rows + i / cols] = in[i];
  }
}

// One thread does everything.
struct serial_reduce {
  static constexpr const char* name = "serial_reduce";

  template <class In, class Out, class T, class Op>
  static void reduce(gpuprim::strategy_call call, In in, int64_t size, Out out, T init, Op op) {
    ++strategy_calls["reduce"];
    gpuprim::launch(call, reduce_kernel<In, Out, T, Op>, {1, 1}, in, size, out, init, op);
  }
};

struct serial_rest {
  static constexpr const char* name = "serial_rest";

  template <class Out, class Op, class... Ins>
  static void transform(gpuprim::strategy_call call, int64_t size, Out out, Op op, Ins... ins) {
    ++strategy_calls["transform"];
    gpuprim::launch(call, transform_kernel<Out, Op, Ins...>, {1, 1}, size, out, op, ins...);
  }

  template <class In, class Out, class T, class Op>
  static void scan(gpuprim::strategy_call call, In in, int64_t size, Out out, const T* init, bool exclusive, Op op) {
    ++strategy_calls["scan"];
    const auto start = call.scratch<T>(init != nullptr ? 1 : 0);
    if (init != nullptr) {
      gpuprim::launch(call, put_kernel<T>, {1, 1}, start.data(), *init);
    }
    gpuprim::launch(call, scan_kernel<In, Out, T, Op>, {1, 1}, in, size, out, start.data(), exclusive, op);
  }

  template <class BinOf, class Weights, class Sum>
  static void histogram(gpuprim::strategy_call call, BinOf bin_of, Weights weights, int64_t size, Sum* sums,
                        int64_t /*count*/) {
    ++strategy_calls["histogram"];
    gpuprim::launch(call, histogram_kernel<BinOf, Weights, Sum>, {1, 1}, bin_of, weights, size, sums);
  }

  template <class In, class Out>
  static void transpose(gpuprim::strategy_call call, In in, Out out, int64_t rows, int64_t cols) {
    ++strategy_calls["transpose"];
    gpuprim::launch(call, transpose_kernel<In, Out>, {1, 1}, in, out, rows, cols);
  }
};

} // namespace test
