// The three kinds of scratch that strategies ask for. Each is freed in stream order when it goes out of scope.
// A strategy takes all its scratch before it writes any output, so that running out of memory changes nothing.
#pragma once

#include <gpuprim/runtime/call.cuh>
#include <gpuprim/support/iterator.cuh>
#include <gpuprim/support/mailroom.cuh>

#include <cstring>
#include <memory>

namespace gpuprim::detail {
inline namespace scratch_v2 {

// Uninitialised elements. None at all costs nothing.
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
      std::uninitialized_fill_n(data_, size, detail::load(example, 0));
      constructed_ = size;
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

// A mailroom for one kernel: the kept one if possible, otherwise fresh memory.
class mailroom_scratch {
public:
  mailroom_scratch(gpu_call& call, index_t mailbox_bytes)
      : kept_(mailbox_bytes > 0 && mailbox_bytes <= kept_mailbox_bytes ? call.kept_workspace() : nullptr),
        fresh_(call, mailbox_bytes > 0 && kept_ == nullptr ? counter_bytes + mailbox_bytes : 0) {
    if (kept_ != nullptr) {
      start_next_epoch(call);
      room_ = lay_out(kept_->memory, kept_->epoch);
    } else if (mailbox_bytes > 0) {
      fresh_.clear();
      room_ = lay_out(fresh_.data(), 1);
    }
  }

  [[nodiscard]] mailroom get() const { return room_; }

private:
  static constexpr index_t counter_bytes = line_bytes; // apart from the mailboxes
  static constexpr index_t kept_mailbox_bytes = workspace::bytes - counter_bytes;

  static mailroom lay_out(void* memory, unsigned epoch) {
    return {static_cast<unsigned*>(memory), static_cast<std::uint64_t*>(memory) + counter_bytes / 8, epoch};
  }

  void start_next_epoch(gpu_call& call) {
    if (kept_->memory == nullptr) {
      kept_->memory = call.allocate_for_workspace();
    }
    if (kept_->epoch == 0 || kept_->epoch == mailroom::last_epoch) {
      call.clear(kept_->memory, workspace::bytes);
      kept_->epoch = 0;
    }
    ++kept_->epoch;
  }

  workspace* kept_;
  scratch<char> fresh_;
  mailroom room_;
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
