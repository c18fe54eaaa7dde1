#include "machine.hpp"

#include <gpuprim/error.cuh>

#include <thrust/version.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <new>

#include <unistd.h>

// The runtime has these, but their header is a package of its own.
extern "C" cudaError_t cudaProfilerStart();
extern "C" cudaError_t cudaProfilerStop();

namespace bench {
namespace {

constexpr int loads_in_flight = 4;
constexpr int read_threads = 256;

// Writes only if the words have a value that the compiler cannot rule out.
__global__ void read_kernel(uint4* words, int64_t count) {
  constexpr int64_t tile = int64_t{loads_in_flight} * read_threads;
  unsigned mix = 0;
  for (int64_t first = blockIdx.x * tile + threadIdx.x; first < count; first += gridDim.x * tile) {
    uint4 loaded[loads_in_flight];
    for (int64_t i = 0; i < loads_in_flight; ++i) {
      loaded[i] = first + i * read_threads < count ? words[first + i * read_threads] : uint4{};
    }
    for (const uint4& word : loaded) {
      mix |= word.x ^ word.y ^ word.z ^ word.w;
    }
  }
  if (mix == 0x12345678U) {
    words[0].x = mix;
  }
}

__global__ void profile_marker_kernel() {}

const cudaDeviceProp& gpu_properties() {
  static const cudaDeviceProp properties = [] {
    cudaDeviceProp queried{};
    check_cuda(cudaGetDeviceProperties(&queried, 0));
    return queried;
  }();
  return properties;
}

void read_on_gpu(const memory& source, int64_t most_blocks) {
  const int64_t words = source.bytes() / static_cast<int64_t>(sizeof(uint4));
  const int64_t blocks = std::min(words / (int64_t{loads_in_flight} * read_threads) + 1, most_blocks);
  read_kernel<<<blocks, read_threads>>>(source.data<uint4>(), words);
  check_cuda(cudaGetLastError());
}

void read_on_host(const memory& source) {
  std::uint64_t mix = 0;
  for (int64_t i = 0; i < source.bytes() / 8; ++i) {
    mix |= source.data<std::uint64_t>()[i];
  }
  [[maybe_unused]] const volatile std::uint64_t kept = mix;
}

memory poisoned(int64_t bytes) {
  memory filled(bytes);
  filled.poison();
  return filled;
}

cudaEvent_t new_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event));
  return event;
}

} // namespace

void check_cuda(cudaError_t status) {
  gpuprim::detail::throw_if_failed(status, "a CUDA call of the comparison tool failed");
}

bool has_gpu() {
  static const bool found = [] {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
  }();
  return found;
}

std::string gpu_name() { return has_gpu() ? gpu_properties().name : ""; }

std::string machine_description() {
  const std::string versions = "CUDA " + std::to_string(CUDART_VERSION / 1000) + "." +
                               std::to_string(CUDART_VERSION % 1000 / 10) + ", Thrust and CUB " +
                               std::to_string(THRUST_MAJOR_VERSION) + "." + std::to_string(THRUST_MINOR_VERSION) + "." +
                               std::to_string(THRUST_SUBMINOR_VERSION);
  if (has_gpu()) {
    return gpu_name() + ", " + versions;
  }
  return "No GPU was found, so only host runs, beside Thrust's serial back end (" + versions + ")";
}

int64_t available_bytes() {
  if (!has_gpu()) {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  }
  std::size_t available = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&available, &total));
  return static_cast<int64_t>(available);
}

memory::memory(int64_t bytes, int64_t offset, side where) : bytes_(bytes), where_(where) {
  const auto total = static_cast<std::size_t>(std::max<int64_t>(bytes + offset, 1));
  if (where == side::gpu) {
    check_cuda(cudaMalloc(&start_, total));
    owner_ = {start_, cudaFree};
  } else {
    start_ = operator new(total);
    owner_ = {start_, [](void* start) { operator delete(start); }};
  }
  start_ = data<char>() + offset;
}

void memory::poison() const {
  constexpr int pattern = 0xf7; // a huge negative number in every floating type
  if (where_ == side::gpu) {
    check_cuda(cudaMemset(start_, pattern, bytes_));
  } else {
    std::memset(start_, pattern, bytes_);
  }
}

void memory::copy_from(const void* source) const {
  if (where_ == side::gpu) {
    check_cuda(cudaMemcpy(start_, source, bytes_, cudaMemcpyDefault));
  } else {
    std::memcpy(start_, source, bytes_);
  }
}

void memory::copy_to(void* destination) const {
  if (where_ == side::gpu) {
    check_cuda(cudaMemcpy(destination, start_, bytes_, cudaMemcpyDefault));
  } else {
    std::memcpy(destination, start_, bytes_);
  }
}

double time_call(const std::function<void()>& call, side where) {
  if (where == side::host) {
    const auto start = std::chrono::steady_clock::now();
    call();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  // Reading other data leaves L2 cold and clean. It also keeps the GPU busy while the call is enqueued.
  static const memory other_data = poisoned(std::max(int64_t{256} << 20, int64_t{4} * gpu_properties().l2CacheSize));
  static cudaEvent_t start = new_event();
  static cudaEvent_t stop = new_event();
  read_on_gpu(other_data, INT32_MAX);
  check_cuda(cudaEventRecord(start));
  call();
  check_cuda(cudaEventRecord(stop));
  check_cuda(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check_cuda(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds / 1e3;
}

void profile_call(const std::function<void()>& call) {
  check_cuda(cudaDeviceSynchronize());
  check_cuda(cudaProfilerStart());
  profile_marker_kernel<<<1, 1>>>();
  call();
  check_cuda(cudaDeviceSynchronize());
  check_cuda(cudaProfilerStop());
}

std::vector<std::function<void()>> plain_reads(const memory& original, int64_t bytes) {
  // The same bits, since they affect the speed, but at an aligned address.
  const memory source = poisoned(bytes);
  original.front(std::min(bytes, original.bytes())).copy_to(source.data());
  if (!has_gpu()) {
    return {[=] { read_on_host(source); }};
  }
  const int64_t resident_blocks =
      int64_t{gpu_properties().multiProcessorCount} * gpu_properties().maxThreadsPerMultiProcessor / read_threads;
  return {[=] { read_on_gpu(source, resident_blocks); }, [=] { read_on_gpu(source, INT32_MAX); }};
}

std::vector<std::function<void()>> plain_copies(int64_t bytes) {
  const memory source = poisoned(bytes / 2);
  const memory destination = poisoned(bytes / 2);
  if (!has_gpu()) {
    return {[=] { destination.copy_from(source.data()); }};
  }
  return {[=] {
    check_cuda(cudaMemcpyAsync(destination.data(), source.data(), source.bytes(), cudaMemcpyDeviceToDevice));
  }};
}

} // namespace bench
