// The calls of the CUDA runtime that gpuprim and its tests make.
// They serve a small imaginary GPU that does everything at once.
#include "../support/card.hpp"
#include "cuda_on_cpu.hpp"

#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <new>
#include <set>
#include <utility>

namespace {

constexpr int multiprocessors = 3;
constexpr int default_shared_bytes = 48 * 1024;
constexpr std::size_t memory_bytes = std::size_t{256} << 20U;
constexpr std::align_val_t alignment{256};

// It only keeps account of what a real one would hold on to: its largest free block, up to its threshold.
struct pool_state {
  std::size_t threshold = 0;
  std::size_t kept_bytes = 0;
};

pool_state& state_of(cudaMemPool_t pool) { return *reinterpret_cast<pool_state*>(pool); }

struct allocation {
  std::size_t bytes;
  cudaMemoryType type;
  pool_state* pool;
};

struct device_state {
  std::mutex mutex;
  std::map<const char*, allocation> allocations;
  std::size_t used_bytes = 0;
  std::list<pool_state> pools;
  std::set<const void*> kernels_with_more_shared_memory;
  std::atomic<bool> reaches_host_memory{true};
  std::atomic<int> registered_offset{0};
  std::atomic<std::uintptr_t> last_stream{16};
};

device_state& device() {
  static device_state state;
  return state;
}

const test::card_profile& card() {
  return test::chosen_card() != nullptr ? *test::chosen_card() : test::card_profiles[0];
}

thread_local cudaError_t last_error = cudaSuccess;

cudaError_t fail(cudaError_t status) { return last_error = status; }

template <class T>
cudaError_t answer(T* result, T value) {
  *result = value;
  return cudaSuccess;
}

cudaError_t allocate(void** result, std::size_t bytes, cudaMemoryType type, pool_state* pool = nullptr) {
  const std::scoped_lock lock(device().mutex);
  if (bytes > memory_bytes - device().used_bytes) {
    return fail(cudaErrorMemoryAllocation);
  }
  *result = std::memset(operator new(bytes, alignment), executor::poison, bytes);
  device().allocations[static_cast<char*>(*result)] = {bytes, type, pool};
  device().used_bytes += bytes;
  return cudaSuccess;
}

} // namespace

void executor::let_kernels_reach_host_memory(bool allowed) { device().reaches_host_memory = allowed; }

void executor::map_host_memory_at_offset(int bytes) { device().registered_offset = bytes; }

cudaError_t executor::run_kernel(const cudaLaunchConfig_t& config, const void* identity, void (*run)(const void*),
                                 const void* closure) {
  std::unique_lock lock(device().mutex);
  const std::size_t shared_limit =
      device().kernels_with_more_shared_memory.count(identity) != 0 ? card().block_shared_bytes : default_shared_bytes;
  lock.unlock();
  if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > 1024 ||
      config.dynamicSmemBytes > shared_limit || !test::admits_launch(card(), config)) {
    return fail(cudaErrorInvalidConfiguration);
  }
  run_grid(config.gridDim.x, config.blockDim.x, config.dynamicSmemBytes, [=] { run(closure); });
  return cudaSuccess;
}

// NOLINTBEGIN(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaMalloc(void** result, std::size_t bytes) { return allocate(result, bytes, cudaMemoryTypeDevice); }
cudaError_t cudaMallocFromPoolAsync(void** result, std::size_t bytes, cudaMemPool_t pool, cudaStream_t) {
  return allocate(result, bytes, cudaMemoryTypeDevice, &state_of(pool));
}
cudaError_t cudaHostAlloc(void** result, std::size_t bytes, unsigned) {
  return allocate(result, bytes, cudaMemoryTypeHost);
}

cudaError_t cudaFree(void* memory) {
  const std::scoped_lock lock(device().mutex);
  const auto found = device().allocations.find(static_cast<char*>(memory));
  if (found == device().allocations.end()) {
    return memory == nullptr ? cudaSuccess : fail(cudaErrorInvalidValue);
  }
  if (pool_state* const pool = found->second.pool) {
    pool->kept_bytes = std::min(std::max(pool->kept_bytes, found->second.bytes), pool->threshold);
  }
  device().used_bytes -= found->second.bytes;
  device().allocations.erase(found);
  operator delete(memory, alignment);
  return cudaSuccess;
}
cudaError_t cudaFreeAsync(void* memory, cudaStream_t) { return cudaFree(memory); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  const std::scoped_lock lock(device().mutex);
  *total = memory_bytes;
  *available = memory_bytes - device().used_bytes;
  for (const pool_state& pool : device().pools) {
    *available -= pool.kept_bytes;
  }
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps*) {
  const std::scoped_lock lock(device().mutex);
  return card().has_memory_pools ? answer(pool, reinterpret_cast<cudaMemPool_t>(&device().pools.emplace_back()))
                                 : fail(cudaErrorNotSupported);
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const std::scoped_lock lock(device().mutex);
  return attribute == cudaMemPoolAttrReleaseThreshold
             ? answer(&state_of(pool).threshold, *static_cast<std::size_t*>(value))
             : cudaSuccess;
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t bytes) {
  const std::scoped_lock lock(device().mutex);
  return answer(&state_of(pool).kept_bytes, std::min(state_of(pool).kept_bytes, bytes));
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const std::scoped_lock lock(device().mutex);
  *attributes = {};
  auto after = device().allocations.upper_bound(static_cast<const char*>(pointer));
  if (after != device().allocations.begin()) {
    const auto& [start, found] = *--after;
    attributes->type = pointer < start + found.bytes ? found.type : cudaMemoryTypeUnregistered;
    attributes->devicePointer = const_cast<char*>(static_cast<const char*>(pointer)) + device().registered_offset;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind) {
  std::memmove(to, from, bytes);
  return cudaSuccess;
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t) {
  return cudaMemcpy(to, from, bytes, kind);
}
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t) {
  std::memset(memory, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  switch (attribute) {
  case cudaDevAttrMultiProcessorCount:
    return answer(value, multiprocessors);
  case cudaDevAttrL2CacheSize:
    return answer(value, 2 << 20);
  case cudaDevAttrMemoryClockRate:
    return answer(value, 5'000'000);
  case cudaDevAttrGlobalMemoryBusWidth:
    return answer(value, 256);
  case cudaDevAttrPageableMemoryAccess:
    return answer(value, device().reaches_host_memory ? 1 : 0);
  default:
    return card().answers(attribute, *value) ? cudaSuccess : fail(cudaErrorNotSupported);
  }
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
  *attributes = {};
  return answer(&attributes->maxDynamicSharedSizeBytes, default_shared_bytes);
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute, int) {
  const std::scoped_lock lock(device().mutex);
  device().kernels_with_more_shared_memory.insert(kernel);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  return answer(stream, reinterpret_cast<cudaStream_t>(++device().last_stream)); // NOLINT(performance-no-int-to-ptr)
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return answer<unsigned long long>(id, reinterpret_cast<std::uintptr_t>(stream));
}
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
  return answer(status, cudaStreamCaptureStatusNone);
}
cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 1); }
cudaError_t cudaGetDevice(int* index) { return answer(index, 0); }
cudaError_t cudaSetDevice(int index) { return index == 0 ? cudaSuccess : fail(cudaErrorInvalidDevice); }
cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
const char* cudaGetErrorName(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "cudaErrorMemoryAllocation" : "cudaError";
}
const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "error on the executor";
}

// With nothing ever pending, these have nothing to do.
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamQuery(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
// NOLINTEND(readability-named-parameter, readability-inconsistent-declaration-parameter-name)
