// What stands in for a memory pool on a GPU that has none, such as some virtual ones: blocks from cudaMalloc, each kept
// with an event that says when its last user is done.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/context.cuh>

#include <list>
#include <mutex>

namespace gpuprim::detail {
inline namespace scratch_v2 {

class block_cache {
public:
  cudaError_t allocate(void*& memory, std::size_t bytes, cudaStream_t stream) {
    const unsigned long long user = detail::stream_id(stream);
    memory = reuse(bytes, user);
    if (memory != nullptr) {
      return cudaSuccess;
    }
    block fresh{nullptr, rounded(bytes), detail::new_event(), user};
    cudaError_t status = cudaMalloc(&fresh.memory, fresh.bytes);
    if (!detail::succeeded(status)) {
      shrink_to(0);
      status = cudaMalloc(&fresh.memory, fresh.bytes);
    }
    if (status != cudaSuccess) {
      cudaEventDestroy(fresh.freed);
      return status;
    }
    const std::scoped_lock lock(mutex_);
    memory = blocks_.emplace_back(fresh).memory;
    return cudaSuccess;
  }

  void deallocate(void* memory, cudaStream_t stream) noexcept {
    const std::scoped_lock lock(mutex_);
    for (block& kept : blocks_) {
      if (kept.memory == memory) {
        kept.in_use = !detail::succeeded(cudaEventRecord(kept.freed, stream));
      }
    }
  }

  // Frees unused blocks, which waits for the whole GPU.
  void shrink_to(std::size_t limit) noexcept {
    for (const block& surplus : take_surplus(limit)) {
      detail::succeeded(cudaFree(surplus.memory));
      detail::succeeded(cudaEventDestroy(surplus.freed));
    }
  }

private:
  struct block {
    void* memory;
    std::size_t bytes;
    cudaEvent_t freed;
    unsigned long long stream_id;
    bool in_use = true;
  };

  // Up by at most an eighth, so that calls of many sizes share few blocks.
  static std::size_t rounded(std::size_t bytes) {
    std::size_t step = 4096;
    while (step <= bytes / 16) {
      step *= 2;
    }
    return round_up(bytes, step);
  }

  void* reuse(std::size_t bytes, unsigned long long user) {
    const std::scoped_lock lock(mutex_);
    for (block& kept : blocks_) {
      const bool fits = kept.bytes >= bytes && kept.bytes / 2 <= rounded(bytes);
      if (!kept.in_use && fits && (kept.stream_id == user || detail::has_happened(kept.freed))) {
        kept.in_use = true;
        kept.stream_id = user;
        return kept.memory;
      }
    }
    return nullptr;
  }

  // The newest blocks stay.
  std::list<block> take_surplus(std::size_t limit) {
    const std::scoped_lock lock(mutex_);
    std::size_t unused = 0;
    for (const block& kept : blocks_) {
      unused += kept.in_use ? 0 : kept.bytes;
    }
    std::list<block> surplus;
    for (auto next = blocks_.begin(); unused > limit;) {
      if (const auto kept = next++; !kept->in_use) {
        unused -= kept->bytes;
        surplus.splice(surplus.end(), blocks_, kept);
      }
    }
    return surplus;
  }

  std::mutex mutex_;
  std::list<block> blocks_;
};

} // namespace scratch_v2
} // namespace gpuprim::detail
