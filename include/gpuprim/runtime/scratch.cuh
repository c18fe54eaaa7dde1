// The scratch that strategies ask for. It is freed in stream order when it goes out of scope.
// A strategy takes all its scratch before it writes any output, so that running out of memory changes nothing.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/workspaces.cuh>

#include <cstring>
#include <memory>
#include <optional>

namespace gpuprim::detail {
inline namespace scratch_v2 {

// What a tuned call may take for its main scratch, within the promised 1% of its input plus 1 MiB.
inline index_t promised_scratch(index_t input_bytes) { return input_bytes / 100 + index_t{900} * 1024; }

// Uninitialised elements. A size of zero allocates nothing.
template <class T, class Call = gpu_call>
class scratch {
public:
  scratch(Call& call, index_t size) : call_(call), bytes_(static_cast<std::size_t>(size) * sizeof(T)) {
    if (size > PTRDIFF_MAX / size_of<T>) {
      throw error(cudaErrorMemoryAllocation, "allocating scratch for " + std::to_string(size) + " elements");
    }
    if (size > 0) {
      data_ = static_cast<T*>(call.allocate(bytes_));
    }
  }

  // On the host, elements that have constructors start as copies of `*example`.
  template <class Iterator>
  scratch(Call& call, index_t size, [[maybe_unused]] Iterator example) : scratch(call, size) {
    if constexpr (constructs) {
      if (size > 0) {
        std::uninitialized_fill_n(data_, size, detail::load(example, 0));
        constructed_ = size;
      }
    }
  }

  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;

  ~scratch() {
    if constexpr (constructs) {
      std::destroy_n(data_, constructed_);
    }
    if (data_ != nullptr) {
      call_.deallocate(data_, bytes_);
    }
  }

  [[nodiscard]] T* data() const { return data_; }

  void clear() const {
    if (data_ != nullptr) {
      call_.clear(data_, bytes_);
    }
  }

private:
  static constexpr bool constructs = is_host_call_v<Call> && !std::is_trivially_copyable_v<T>;

  Call& call_;
  std::size_t bytes_;
  T* data_ = nullptr;
  index_t constructed_ = 0;
};

// Scratch that a call can do without. It is null if memory has run out.
class optional_scratch {
public:
  optional_scratch(gpu_call& call, index_t bytes) {
    try {
      memory_.emplace(call, bytes);
    } catch (const error& failure) {
      if (failure.code() != cudaErrorMemoryAllocation) {
        throw;
      }
    }
  }

  [[nodiscard]] unsigned char* data() const { return memory_ ? memory_->data() : nullptr; }

private:
  std::optional<scratch<unsigned char>> memory_;
};

// Where a kernel writes the value that the call returns. Pinned memory, if there is some, saves the copy.
template <class T>
class result_scratch {
public:
  explicit result_scratch(gpu_call& call)
      : call_(call), kept_(sizeof(T) <= workspace::result_bytes ? call.kept_workspace() : nullptr),
        on_device_(call, kept_ == nullptr ? 1 : 0) {}

  [[nodiscard]] T* data() const { return kept_ != nullptr ? static_cast<T*>(kept_->result) : on_device_.data(); }

  void wait_and_read(T& result) const {
    if (kept_ == nullptr) {
      detail::throw_if_failed(
          ::cudaMemcpyAsync(detail::address_of(result), data(), sizeof(T), cudaMemcpyDeviceToHost, call_.stream()),
          "copying the result");
    }
    call_.wait();
    if (kept_ != nullptr) {
      std::memcpy(static_cast<void*>(detail::address_of(result)), kept_->result, sizeof(T));
    }
  }

private:
  gpu_call& call_;
  workspace* kept_;
  scratch<T> on_device_;
};

} // namespace scratch_v2
} // namespace gpuprim::detail
