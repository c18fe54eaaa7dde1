// One call on the GPU: its device, its stream and its scratch.
#pragma once

#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/scratch_store.cuh>

#include <cstring>
#include <new>

namespace gpuprim::detail {

// While any thread captures a graph, CUDA by default fails allocations and waits on all streams, and the capture too.
class relaxed_capture_mode {
public:
  relaxed_capture_mode() { detail::throw_if_failed(cudaThreadExchangeStreamCaptureMode(&mode_), "starting CUDA"); }
  relaxed_capture_mode(const relaxed_capture_mode&) = delete;
  relaxed_capture_mode& operator=(const relaxed_capture_mode&) = delete;
  ~relaxed_capture_mode() { detail::succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }

private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

class gpu_call {
public:
  static constexpr std::size_t scratch_alignment = 256;

  gpu_call(cudaStream_t stream, const resource_reference& resource, bool waits)
      : stream_(stream), resource_(resource), waits_(waits) {
    detail::throw_if_failed(cudaGetDevice(&device_), "finding the current GPU");
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    detail::throw_if_failed(cudaStreamIsCapturing(stream_, &capture), "checking whether the stream is being captured");
    capturing_ = capture != cudaStreamCaptureStatusNone;
    if (capturing_ && waits) {
      throw error(cudaErrorStreamCaptureUnsupported,
                  "a call that waits cannot be captured in a graph; use policy.on(stream) and the _into form");
    }
  }

  gpu_call(const gpu_call&) = delete;
  gpu_call& operator=(const gpu_call&) = delete;

  ~gpu_call() {
    if (workspace_ != nullptr) {
      store_->give_back(*workspace_, !finished_);
    }
  }

  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] bool is_capturing() const { return capturing_; }
  [[nodiscard]] bool will_wait() const { return waits_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] int multiprocessors() const { return attribute(cudaDevAttrMultiProcessorCount); }
  [[nodiscard]] int max_shared_bytes() const { return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

  void* allocate(std::size_t bytes) {
    void* memory = nullptr;
    if (resource_.object != nullptr) {
      memory = resource_.allocate(resource_.object, stream_, bytes, scratch_alignment);
      if (memory == nullptr) {
        throw error(cudaErrorMemoryAllocation,
                    "the scratch resource gave null for " + std::to_string(bytes) + " bytes");
      }
    } else if (capturing_) { // the graph owns this memory, so it outlives release_scratch()
      detail::throw_if_failed(cudaMallocAsync(&memory, bytes, stream_), "adding scratch to the graph");
    } else {
      memory = store().allocate(bytes, stream_);
    }
    return memory;
  }

  void deallocate(void* memory, std::size_t bytes) noexcept {
    if (abandons_scratch_) {
      return;
    }
    if (resource_.object != nullptr) {
      resource_.deallocate(resource_.object, stream_, memory, bytes, scratch_alignment);
    } else {
      detail::succeeded(cudaFreeAsync(memory, stream_));
    }
  }

  // For when work that is not yet in the stream may still come to use it.
  void abandon_scratch() { abandons_scratch_ = true; }

  void clear(void* memory, std::size_t bytes) {
    detail::throw_if_failed(cudaMemsetAsync(memory, 0, bytes, stream_), "clearing memory");
  }

  // Null if none is free, or if kept memory will not do: a graph would replay its epoch, and a resource wants it all.
  workspace* kept_workspace() {
    if (workspace_ == nullptr && !capturing_ && resource_.object == nullptr) {
      unsigned long long stream_id = 0; // unlike the handle, never reused
      detail::throw_if_failed(cudaStreamGetId(stream_, &stream_id), "identifying the stream");
      workspace_ = store().lease(stream_id);
    }
    return workspace_;
  }

  void wait() {
    if (!finished_) {
      detail::throw_if_failed(cudaStreamSynchronize(stream_), "waiting for the GPU");
      finished_ = true;
    }
  }

private:
  [[nodiscard]] int attribute(cudaDeviceAttr which) const {
    int value = 0;
    detail::throw_if_failed(cudaDeviceGetAttribute(&value, which, device_), "querying the GPU");
    return value;
  }

  scratch_store& store() {
    if (!store_) {
      store_ = scratch_stores::instance().of(device_);
    }
    return *store_;
  }

  relaxed_capture_mode relaxed_;
  cudaStream_t stream_;
  resource_reference resource_;
  bool waits_;
  int device_ = 0;
  bool capturing_ = false;
  bool finished_ = false;
  bool abandons_scratch_ = false;
  std::shared_ptr<scratch_store> store_;
  workspace* workspace_ = nullptr;
};

// What the host strategy gets instead.
struct host_call {
  static void* allocate(std::size_t bytes) { return operator new(bytes, alignment); }
  static void deallocate(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory, alignment); }
  static void clear(void* memory, std::size_t bytes) { std::memset(memory, 0, bytes); }

private:
  static constexpr std::align_val_t alignment{gpu_call::scratch_alignment};
};

template <class Call>
inline constexpr bool is_host_call_v = std::is_same_v<Call, host_call>;

} // namespace gpuprim::detail
