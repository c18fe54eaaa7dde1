// A kernel that keeps a stream busy for as long as a test needs.
#pragma once

#include "test.cuh"

namespace test {

// Holds its stream until the host opens it. After half a minute it gives up, so that a failing test cannot hang.
template <class Flag>
__global__ void gate_kernel(const volatile Flag* open) {
  for (int i = 0; *open == 0 && i < 300'000; ++i) {
    __nanosleep(100'000);
  }
}

class gate {
public:
  explicit gate(const stream& queue, int blocks = 1, int shared_bytes = 0) : queue_(queue) {
    REQUIRE(cudaFuncSetAttribute(gate_kernel<int>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes) ==
            cudaSuccess);
    REQUIRE(cudaHostAlloc(&open_, sizeof(int), cudaHostAllocMapped) == cudaSuccess);
    *open_ = 0;
    gate_kernel<int><<<blocks, 1, shared_bytes, queue.get()>>>(open_);
  }
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() {
    *static_cast<volatile int*>(open_) = 1;
    cudaStreamSynchronize(queue_.get());
    cudaFreeHost(open_);
  }

  [[nodiscard]] bool is_shut() const { return cudaStreamQuery(queue_.get()) == cudaErrorNotReady; }

private:
  const stream& queue_;
  int* open_ = nullptr;
};

} // namespace test
