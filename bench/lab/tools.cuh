// What experiments are written with: arrays, checks and times.
#pragma once

#include "lab.hpp"

namespace lab {

inline constexpr int block_threads = 256;

inline unsigned blocks_for(int64_t threads) {
  return static_cast<unsigned>((threads + block_threads - 1) / block_threads);
}

__device__ inline int64_t thread_rank() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }

// Small whole numbers, whose sums and products are exact even in floats.
__device__ inline int value_at(int64_t i) { return static_cast<int>(static_cast<unsigned>(i) * 0x9e3779b1U >> 29U); }

template <class T>
__global__ void write_values_kernel(T* values, int64_t size) {
  if (thread_rank() < size) {
    values[thread_rank()] = static_cast<T>(value_at(thread_rank()));
  }
}

// Starts with value_at(i).
template <class T>
class array {
public:
  explicit array(int64_t size) : memory_(size * static_cast<int64_t>(sizeof(T))) {
    write_values_kernel<<<blocks_for(size), block_threads>>>(data(), size);
  }

  [[nodiscard]] T* data() const { return memory_.data<T>(); }
  void clear() const { bench::check_cuda(cudaMemset(data(), 0, memory_.bytes())); }
  void poison() const { memory_.poison(); }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(memory_.bytes() / sizeof(T));
    memory_.copy_to(values.data());
    return values;
  }

private:
  bench::memory memory_;
};

inline void require(bool is_right, const std::string& what) {
  bench::check_cuda(cudaGetLastError());
  if (!is_right) {
    throw wrong_result(what);
  }
}

template <class Condition>
__global__ void find_failure_kernel(int64_t size, Condition holds, int* failed) {
  if (thread_rank() < size && !holds(thread_rank())) {
    *failed = 1;
  }
}

template <class Condition>
void require_each(int64_t size, const std::string& what, Condition holds) {
  const array<int> failed(1);
  failed.clear();
  find_failure_kernel<<<blocks_for(size), block_threads>>>(size, holds, failed.data());
  require(failed.read()[0] == 0, what);
}

// The median, with a cold L2 cache.
inline double seconds_of(const std::function<void()>& run, bench::side clock = bench::side::gpu) {
  run();
  bench::check_cuda(cudaGetLastError());
  return bench::time_repeatedly(run, clock).median;
}

// Billions of `units` a second: GB/s, if they are bytes.
inline double rate_of(int64_t units, const std::function<void()>& run) {
  return static_cast<double>(units) / seconds_of(run) / 1e9;
}

} // namespace lab
