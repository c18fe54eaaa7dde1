// Each call that takes kept scratch leases a workspace, and leaves an event in it that says when its work is done.
// That is how gpuprim learns that memory is free again, without ever waiting for a whole GPU or holding on to a stream.
#pragma once

#include <gpuprim/runtime/context.cuh>

#include <deque>
#include <mutex>

namespace gpuprim::detail {
inline namespace scratch_v2 {

struct workspace {
  static constexpr std::size_t bytes = std::size_t{256} * 1024;
  static constexpr std::size_t result_bytes = 1024;

  // Only the first few workspaces have these two, which save small calls an allocation, a memset and a copy.
  void* result = nullptr; // pinned host memory, where a kernel writes the value that a call returns
  void* memory = nullptr; // for tile statuses, and needs no clearing between kernels; allocated on first use
  unsigned epoch = 0;     // of the last kernel; 0 when the memory must be cleared first

  bool leased = false;              // a call is using it now
  bool in_flight = false;           // that call's work may still be running,
  unsigned long long stream_id = 0; // on this stream,
  cudaEvent_t done = nullptr;       // until this event
};

class workspace_list {
public:
  static constexpr std::size_t with_memory = 16;
  static constexpr std::size_t pinned_bytes = with_memory * workspace::result_bytes;

  void set_up(void* pinned) {
    const std::scoped_lock lock(mutex_);
    while (all_.size() < with_memory) {
      const std::size_t offset = all_.size() * workspace::result_bytes;
      add().result = static_cast<char*>(pinned) + offset;
    }
  }

  workspace& lease(unsigned long long stream_id) {
    const std::scoped_lock lock(mutex_);
    workspace* chosen = find_free(0, with_memory, stream_id);
    chosen = chosen != nullptr ? chosen : find_free(with_memory, all_.size(), stream_id);
    chosen = chosen != nullptr ? chosen : &add();
    chosen->leased = true;
    chosen->stream_id = stream_id;
    return *chosen;
  }

  void give_back(workspace& leased, bool in_flight) {
    const std::scoped_lock lock(mutex_);
    leased.leased = false;
    leased.in_flight = in_flight;
  }

  // Leases each free workspace in turn for visit(workspace), which leaves it with nothing in flight.
  template <class Visit>
  void for_each_free(Visit visit) {
    std::unique_lock lock(mutex_);
    for (std::size_t i = 0; i < all_.size(); ++i) { // NOLINT(modernize-loop-convert): the list may grow meanwhile
      if (workspace& next = all_[i]; !next.leased) {
        next.leased = true;
        lock.unlock();
        visit(next);
        lock.lock();
        next.leased = next.in_flight = false;
      }
    }
  }

private:
  workspace& add() {
    workspace fresh;
    fresh.done = detail::new_event();
    return all_.emplace_back(fresh);
  }

  // Prefers the one that this stream used last, then one that is known to be idle. Only then does it ask CUDA.
  workspace* find_free(std::size_t begin, std::size_t end, unsigned long long stream_id) {
    const auto first_where = [&](auto condition) -> workspace* {
      for (std::size_t i = begin; i < end; ++i) {
        if (!all_[i].leased && condition(all_[i])) {
          return &all_[i];
        }
      }
      return nullptr;
    };
    workspace* found = first_where([&](const workspace& kept) { return kept.stream_id == stream_id; });
    found = found != nullptr ? found : first_where([](const workspace& kept) { return !kept.in_flight; });
    return found != nullptr ? found
                            : first_where([](const workspace& kept) { return detail::has_happened(kept.done); });
  }

  std::mutex mutex_;
  std::deque<workspace> all_;
};

} // namespace scratch_v2
} // namespace gpuprim::detail
