// The processor under test: the GPU if there is one, otherwise the host.
#pragma once

#include "workload.hpp"

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>

namespace bench {

bool has_gpu();
std::string gpu_name(); // empty without one
std::string machine_description();
int64_t available_bytes();

// Throws gpuprim::error.
void check_cuda(cudaError_t status);

enum class side : std::uint8_t { host, gpu };

inline side default_side() { return has_gpu() ? side::gpu : side::host; }

// Uninitialised bytes, which start `offset` bytes after a well-aligned address.
class memory {
public:
  memory() = default;
  explicit memory(int64_t bytes, int64_t offset = 0, side where = default_side());

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(start_);
  }
  [[nodiscard]] int64_t bytes() const { return bytes_; }

  // The first `count` bytes, which keep all alive.
  [[nodiscard]] memory front(int64_t count) const {
    memory part = *this;
    part.bytes_ = count;
    return part;
  }

  void poison() const;
  void copy_from(const void* source) const;
  void copy_to(void* destination) const;

private:
  std::shared_ptr<void> owner_;
  void* start_ = nullptr;
  int64_t bytes_ = 0;
  side where_ = side::host;
};

// Seconds for one call. On the GPU that is between two events, after emptying L2.
double time_call(const std::function<void()>& call, side where);

// Makes the call with the profiler on, after a kernel that marks its start.
void profile_call(const std::function<void()>& call);

// Ways to read `bytes` that start like `original`, or to move `bytes` in all, that do nothing else. The fastest is the
// limit.
std::vector<std::function<void()>> plain_reads(const memory& original, int64_t bytes);
std::vector<std::function<void()>> plain_copies(int64_t bytes);

} // namespace bench
