// The scratch memory that gpuprim keeps between calls: for each device, one pool and a few workspaces.
#pragma once

#include <gpuprim/error.cuh>
#include <gpuprim/support/mailroom.cuh>

#include <array>
#include <memory>
#include <mutex>
#include <vector>

namespace gpuprim {
namespace detail {
// Libraries in one process share this state. Give the namespace a new name whenever the layout of a class changes.
inline namespace scratch_v1 {

// A mailroom that is ready for the next kernel as it is, which saves small calls an allocation and a memset.
struct workspace {
  static constexpr std::size_t bytes = std::size_t{256} * 1024;
  static constexpr std::size_t result_bytes = 1024;

  void* memory = nullptr;
  void* result = nullptr; // pinned host memory, where a kernel writes the value that a call returns
  unsigned epoch = 0;     // of the last kernel; 0 when the memory must be cleared first

  bool leased = false;              // a call is using it now
  bool in_flight = false;           // a kernel that uses it may still be running,
  unsigned long long stream_id = 0; // on this stream: only calls ordered after it may have the workspace
};

class scratch_store {
public:
  static constexpr std::size_t workspace_count = 16;

  explicit scratch_store(int device) : device_(device) {
    try {
      create_pool();
      detail::throw_if_failed(cudaHostAlloc(&results_, workspace_count * workspace::result_bytes, cudaHostAllocMapped),
                              "allocating pinned memory for results");
    } catch (...) {
      free_all();
      throw;
    }
    for (std::size_t i = 0; i < workspace_count; ++i) {
      workspaces_[i].result = static_cast<char*>(results_) + i * workspace::result_bytes;
    }
  }

  scratch_store(const scratch_store&) = delete;
  scratch_store& operator=(const scratch_store&) = delete;

  ~scratch_store() {
    int current = device_;
    detail::succeeded(cudaGetDevice(&current));
    detail::succeeded(cudaSetDevice(device_));
    detail::succeeded(cudaDeviceSynchronize());
    free_all();
    detail::succeeded(cudaSetDevice(current));
  }

  void* allocate(std::size_t bytes, cudaStream_t stream) {
    void* memory = nullptr;
    const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream);
    if (!detail::succeeded(status)) {
      throw error(status, "allocating " + std::to_string(bytes) + " bytes of scratch");
    }
    return memory;
  }

  // Null when every workspace is taken by other streams or threads.
  workspace* lease(unsigned long long stream_id) {
    const std::scoped_lock lock(mutex_);
    workspace* chosen = nullptr;
    for (workspace& candidate : workspaces_) {
      if (candidate.leased) {
        continue;
      }
      if (candidate.in_flight ? candidate.stream_id == stream_id : chosen == nullptr) {
        chosen = &candidate;
      }
    }
    if (chosen != nullptr) {
      chosen->leased = true;
      chosen->stream_id = stream_id;
    }
    return chosen;
  }

  void give_back(workspace& leased, bool in_flight) {
    const std::scoped_lock lock(mutex_);
    leased.leased = false;
    leased.in_flight = in_flight;
  }

private:
  void create_pool() {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device_;
    detail::throw_if_failed(cudaMemPoolCreate(&pool_, &properties), "creating the scratch pool");

    // By default a pool returns its memory at every wait, and makes one stream wait for what another has yet to free.
    std::uint64_t keep_everything = UINT64_MAX;
    int never = 0;
    detail::throw_if_failed(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep_everything),
                            "setting up the pool");
    detail::throw_if_failed(cudaMemPoolSetAttribute(pool_, cudaMemPoolReuseAllowInternalDependencies, &never),
                            "setting up the pool");
  }

  void free_all() noexcept {
    for (const workspace& kept : workspaces_) {
      if (kept.memory != nullptr) {
        detail::succeeded(cudaFree(kept.memory));
      }
    }
    if (results_ != nullptr) {
      detail::succeeded(cudaFreeHost(results_));
    }
    if (pool_ != nullptr) {
      detail::succeeded(cudaMemPoolDestroy(pool_));
    }
  }

  int device_;
  cudaMemPool_t pool_ = nullptr;
  void* results_ = nullptr;
  std::mutex mutex_;
  std::array<workspace, workspace_count> workspaces_;
};

// Calls share the ownership of a store, so that release_scratch() is safe beside them.
class scratch_stores {
public:
  static scratch_stores& instance() {
    static auto* const stores = new scratch_stores; // never destroyed: CUDA may be gone before static destructors run
    return *stores;
  }

  std::shared_ptr<scratch_store> of(int device) {
    const std::scoped_lock lock(mutex_);
    const auto index = static_cast<std::size_t>(device);
    stores_.resize(max_of(stores_.size(), index + 1));
    if (!stores_[index]) {
      stores_[index] = std::make_shared<scratch_store>(device);
    }
    return stores_[index];
  }

  void release() {
    std::vector<std::shared_ptr<scratch_store>> released; // destroyed after the lock, because that waits
    const std::scoped_lock lock(mutex_);
    released.swap(stores_);
  }

private:
  std::mutex mutex_;
  std::vector<std::shared_ptr<scratch_store>> stores_;
};

} // namespace scratch_v1
} // namespace detail

/// Waits for every GPU that gpuprim has used, and returns the memory kept there. Call it before cudaDeviceReset.
inline void release_scratch() { detail::scratch_stores::instance().release(); }

} // namespace gpuprim
