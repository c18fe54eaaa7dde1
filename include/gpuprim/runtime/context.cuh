// The driver context in which a call runs. Usually it is the device's primary one, which cudaDeviceReset replaces.
#pragma once

#include <gpuprim/error.cuh>

namespace gpuprim::detail {
// Libraries in one process share the classes of this namespace. Give it a new name whenever one of them changes.
inline namespace scratch_v2 {

// Functions of the CUDA driver. The runtime looks them up, so programs need not link the driver. Their types are
// spelled out here because common macros, such as N, break cuda.h. Each gives 0 on success.
struct driver_functions {
  // Gives the function as it was in CUDA `version`, or null if the driver is older.
  template <class Function>
  static Function* find_since([[maybe_unused]] unsigned version, const char* name) {
    void* function = nullptr;
    cudaDriverEntryPointQueryResult found{};
#if CUDART_VERSION >= 12050
    const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &function, version, cudaEnableDefault, &found);
#else
    const cudaError_t status = cudaGetDriverEntryPoint(name, &function, cudaEnableDefault, &found);
#endif
    return detail::succeeded(status) ? reinterpret_cast<Function*>(function) : nullptr;
  }

  template <class Function>
  static Function* find(const char* name) {
    auto* const function = find_since<Function>(12000, name);
    if (function == nullptr) {
      throw error(cudaErrorInsufficientDriver, name);
    }
    return function;
  }

  int (*current_context)(void**) = find<int(void**)>("cuCtxGetCurrent");
  int (*context_id)(void*, unsigned long long*) = find<int(void*, unsigned long long*)>("cuCtxGetId");
  int (*push_context)(void*) = find<int(void*)>("cuCtxPushCurrent");
  int (*pop_context)(void**) = find<int(void**)>("cuCtxPopCurrent");
  int (*retain_primary)(void**, int) = find<int(void**, int)>("cuDevicePrimaryCtxRetain");
  int (*release_primary)(int) = find<int(int)>("cuDevicePrimaryCtxRelease");
  int (*green_context)(cudaStream_t, void**) = find_since<int(cudaStream_t, void**)>(12040, "cuStreamGetGreenCtx");
  int (*pointer_attribute)(void*, int, const void*) = find<int(void*, int, const void*)>("cuPointerGetAttribute");
  int (*free_memory)(void*) = find<int(void*)>("cuMemFree");
  int (*destroy_pool)(cudaMemPool_t) = find<int(cudaMemPool_t)>("cuMemPoolDestroy");
};

inline const driver_functions& driver() {
  static const driver_functions functions;
  return functions;
}

struct context {
  void* handle = nullptr;
  unsigned long long id = 0; // unlike the handle, never reused

  // The context that owns a call's scratch. The runtime has made one current by now, since the call has asked about its
  // stream.
  static context current() {
    context found;
    const int status = is_green() ? get_primary(found.handle) : driver().current_context(&found.handle);
    if (status != 0 || driver().context_id(found.handle, &found.id) != 0) {
      throw error(cudaErrorDeviceUninitialized, "finding the current context");
    }
    return found;
  }

private:
  // A green context is a share of the primary one, which owns its memory and outlives it, and so stands in for it.
  static bool is_green() {
    void* green = nullptr;
    // Only a green context lacks a per-thread stream. In any other, asking about the legacy one would end a capture.
    if (const auto ask = driver().green_context; ask != nullptr && ask(cudaStreamPerThread, &green) != 0) {
      ask(cudaStreamLegacy, &green);
    }
    return green != nullptr;
  }

  static int get_primary(void*& handle) {
    int device = 0;
    detail::throw_if_failed(cudaGetDevice(&device), "finding the current GPU");
    const int status = driver().retain_primary(&handle, device);
    return status != 0 ? status : driver().release_primary(device);
  }
};

// Makes a context current for a while, and then the caller's again.
class context_scope {
public:
  explicit context_scope(const context& wanted) {
    if (driver_.push_context(wanted.handle) != 0) {
      throw error(cudaErrorDeviceUninitialized, "entering the context that holds scratch");
    }
  }
  context_scope(const context_scope&) = delete;
  context_scope& operator=(const context_scope&) = delete;
  ~context_scope() {
    void* left = nullptr;
    driver_.pop_context(&left);
  }

private:
  const driver_functions& driver_ = driver();
};

// While any thread captures a graph, CUDA by default refuses to allocate or to wait, and also cancels the capture. This
// allows both for as long as it lives.
class relaxed_capture_mode {
public:
  relaxed_capture_mode() { detail::throw_if_failed(cudaThreadExchangeStreamCaptureMode(&mode_), "starting CUDA"); }
  relaxed_capture_mode(const relaxed_capture_mode&) = delete;
  relaxed_capture_mode& operator=(const relaxed_capture_mode&) = delete;
  ~relaxed_capture_mode() { detail::succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }

private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

// A number that no other allocation of the process has had, or 0 once the memory is gone.
inline unsigned long long allocation_id(const void* memory) {
  unsigned long long id = 0;
  constexpr int buffer_id = 7; // CU_POINTER_ATTRIBUTE_BUFFER_ID
  return driver().pointer_attribute(&id, buffer_id, memory) == 0 ? id : 0;
}

inline cudaEvent_t new_event() {
  const context_scope not_green(context::current());
  cudaEvent_t event = nullptr;
  detail::throw_if_failed(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  return event;
}

inline bool has_happened(cudaEvent_t event) {
  const cudaError_t status = cudaEventQuery(event);
  return status != cudaErrorNotReady && detail::succeeded(status);
}

// Unlike the handle, it is never reused, and differs for each thread's default stream.
inline unsigned long long stream_id(cudaStream_t stream) {
  unsigned long long id = 0;
  detail::throw_if_failed(cudaStreamGetId(stream, &id), "identifying the stream");
  return id;
}

} // namespace scratch_v2
} // namespace gpuprim::detail
