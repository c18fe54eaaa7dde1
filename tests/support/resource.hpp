// A scratch resource that keeps account.
#pragma once

#include "test.cuh"

#include <map>

namespace test {

// Hands out poisoned memory, and throws once it has given `allowance` blocks.
struct counting_resource {
  int allowance = INT32_MAX;
  std::map<void*, std::size_t> live;
  std::size_t total_bytes = 0;

  void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    if (allowance-- <= 0) {
      throw std::length_error("the resource is spent");
    }
    void* memory = nullptr;
    REQUIRE(cudaMalloc(&memory, bytes) == cudaSuccess);
    REQUIRE(cudaMemsetAsync(memory, 0x03, bytes, stream) == cudaSuccess);
    live[memory] = bytes;
    total_bytes += bytes;
    return memory;
  }

  void deallocate(cudaStream_t stream, void* memory, std::size_t bytes, std::size_t /*alignment*/) {
    CHECK(live[memory] == bytes);
    live.erase(memory);
    cudaStreamSynchronize(stream);
    cudaFree(memory);
  }
};

} // namespace test
