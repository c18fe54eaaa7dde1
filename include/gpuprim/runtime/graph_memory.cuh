// Scratch for calls that a graph captures.
//
// A graph with memory nodes cannot be cloned, nested or instantiated twice. So the memory is allocated outside the
// graph, and tied to it by a user object, which CUDA destroys when the last copy of the graph is gone and has finished.
// That destructor may not call CUDA, so it only marks the block, and the next call frees it.
#pragma once

#include <gpuprim/error.cuh>
#include <gpuprim/runtime/context.cuh>
#include <gpuprim/runtime/memory_pool.cuh>

namespace gpuprim::detail {
inline namespace scratch_v2 {

// A pool for memory that outlives its call, and an idle stream on which it is allocated and freed at once.
struct lasting_memory {
  memory_pool pool;
  cudaStream_t stream = nullptr;

  void* allocate(std::size_t bytes) {
    void* const memory = pool.allocate(bytes, stream);
    detail::throw_if_failed(cudaStreamSynchronize(stream), "allocating scratch");
    return memory;
  }

  void deallocate(void* memory) noexcept {
    pool.deallocate(memory, stream);
    detail::succeeded(cudaStreamSynchronize(stream));
  }
};

class graph_memory {
public:
  explicit graph_memory(lasting_memory& source) : source_(source) {}

  void* allocate(std::size_t bytes, cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    unsigned long long capture = 0;
    cudaGraph_t graph = nullptr;
    detail::throw_if_failed(cudaStreamGetCaptureInfo(stream, &status, &capture, &graph),
                            "finding the graph under capture");
    if (status != cudaStreamCaptureStatusActive) {
      throw error(cudaErrorStreamCaptureInvalidated, "adding scratch to the graph");
    }
    if (const block* const earlier = reuse(bytes, capture, stream)) {
      // The stream's order normally implies this wait, but a program may change the dependencies of a capture.
      detail::throw_if_failed(cudaStreamWaitEvent(stream, earlier->freed), "reusing the graph's scratch");
      return earlier->memory;
    }
    block& fresh = add(source_.allocate(bytes), bytes, capture, stream);
    tie(fresh, graph);
    if (bytes >= least_reused_bytes) {
      fresh.freed = detail::new_event();
    }
    return fresh.memory;
  }

  // The graph keeps the block, but its next call on the stream may have it.
  void deallocate(void* memory, cudaStream_t stream) noexcept {
    const std::scoped_lock lock(mutex_);
    for (block& kept : blocks_) {
      if (kept.memory == memory) {
        kept.is_reusable = kept.freed != nullptr && detail::succeeded(cudaEventRecord(kept.freed, stream));
        return;
      }
    }
  }

  void free_orphans() noexcept {
    if (has_orphans_ && has_orphans_.exchange(false)) {
      for (const block& orphan : take_orphans()) {
        source_.deallocate(orphan.memory);
        if (orphan.freed != nullptr) {
          detail::succeeded(cudaEventDestroy(orphan.freed));
        }
      }
    }
  }

  // The blocks stay listed, since their user objects may yet be destroyed.
  void free_all_without_context() {
    const std::scoped_lock lock(mutex_);
    for (const block& kept : blocks_) {
      source_.pool.deallocate_without_context(kept.memory);
    }
  }

private:
  static constexpr std::size_t least_reused_bytes = std::size_t{1}
                                                    << 20U; // reusing a smaller block is not worth the dependency

  struct block {
    graph_memory* owner = nullptr;
    void* memory = nullptr;
    std::size_t bytes = 0;
    unsigned long long capture = 0;
    cudaStream_t stream = nullptr;
    cudaEvent_t freed = nullptr;
    bool is_reusable = false;
    std::atomic<bool> is_orphan{false};
  };

  static void CUDART_CB make_orphan(void* tied) {
    graph_memory& owner = *static_cast<block*>(tied)->owner;
    static_cast<block*>(tied)->is_orphan = true;
    owner.has_orphans_ = true;
  }

  static void tie(block& fresh, cudaGraph_t graph) {
    cudaUserObject_t object = nullptr;
    cudaError_t status = cudaUserObjectCreate(&object, &fresh, make_orphan, 1, cudaUserObjectNoDestructorSync);
    if (status != cudaSuccess) {
      make_orphan(&fresh);
    } else if (status = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove); status != cudaSuccess) {
      cudaUserObjectRelease(object);
    }
    detail::throw_if_failed(status, "tying scratch to the graph");
  }

  block& add(void* memory, std::size_t bytes, unsigned long long capture, cudaStream_t stream) {
    const std::scoped_lock lock(mutex_);
    block& fresh = blocks_.emplace_front();
    fresh.owner = this;
    fresh.memory = memory;
    fresh.bytes = bytes;
    fresh.capture = capture;
    fresh.stream = stream;
    return fresh;
  }

  const block* reuse(std::size_t bytes, unsigned long long capture, cudaStream_t stream) {
    if (bytes < least_reused_bytes) {
      return nullptr;
    }
    const std::scoped_lock lock(mutex_);
    for (block& kept : blocks_) {
      if (kept.is_reusable && kept.capture == capture && kept.stream == stream && kept.bytes >= bytes) {
        kept.is_reusable = false;
        return &kept;
      }
    }
    return nullptr;
  }

  std::list<block> take_orphans() {
    const std::scoped_lock lock(mutex_);
    std::list<block> orphans;
    for (auto next = blocks_.begin(); next != blocks_.end();) {
      if (const auto kept = next++; kept->is_orphan) {
        orphans.splice(orphans.end(), blocks_, kept);
      }
    }
    return orphans;
  }

  lasting_memory& source_;
  std::mutex mutex_;
  std::list<block> blocks_; // the newest first
  std::atomic<bool> has_orphans_{false};
};

} // namespace scratch_v2
} // namespace gpuprim::detail
