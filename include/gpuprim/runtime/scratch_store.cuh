// The scratch that gpuprim keeps between calls: one store for each driver context in which it has run.
//
// On a GPU with memory pools nothing here calls cudaFree, cudaFreeHost or cudaDeviceSynchronize. They wait for all
// streams, and hold up the launches of other threads while they do.
#pragma once

#include <gpuprim/error.cuh>
#include <gpuprim/runtime/context.cuh>
#include <gpuprim/runtime/graph_memory.cuh>
#include <gpuprim/runtime/memory_pool.cuh>
#include <gpuprim/runtime/workspaces.cuh>

#include <optional>
#include <vector>

namespace gpuprim {
namespace detail {
inline namespace scratch_v2 {

using scratch_limit = std::optional<std::size_t>; // by default a share of the card

class scratch_store {
public:
  const context home;
  memory_pool transient; // for what a call gives back before it returns
  lasting_memory lasting;
  graph_memory graphs{lasting};
  workspace_list workspaces;

  scratch_store(const context& current, scratch_limit limit) : home(current), limit_(limit) {}

  [[nodiscard]] bool is_ready() const { return is_ready_; }

  // If this fails part of the way, the next call does the rest.
  void set_up(int device) {
    const std::scoped_lock lock(mutex_);
    if (is_ready_) {
      return;
    }
    const context_scope scope(home);
    std::size_t available = 0;
    detail::throw_if_failed(cudaMemGetInfo(&available, &card_bytes_), "querying the GPU");
    transient.set_up(device);
    transient.set_limit(limit_.value_or(card_bytes_ / default_share));
    lasting.pool.set_up(device);
    if (lasting.stream == nullptr) {
      detail::throw_if_failed(cudaStreamCreateWithFlags(&lasting.stream, cudaStreamNonBlocking), "creating a stream");
    }
    if (pinned_ == nullptr) {
      detail::throw_if_failed(cudaHostAlloc(&pinned_, workspace_list::pinned_bytes, cudaHostAllocMapped),
                              "allocating pinned memory for results");
      pinned_id_ = detail::allocation_id(pinned_);
    }
    workspaces.set_up(pinned_);
    is_ready_ = true;
  }

  // A destroyed context's handle must not be used. Its pinned memory is freed with it, and CUDA can be asked about
  // that.
  [[nodiscard]] bool has_lost_context() const { return is_ready_ && detail::allocation_id(pinned_) != pinned_id_; }

  void set_limit(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    limit_ = bytes;
    if (is_ready_) {
      const context_scope scope(home);
      const relaxed_capture_mode relaxed;
      transient.set_limit(bytes);
      transient.shrink_to(bytes);
    }
  }

  // Calls that are under way keep what they have.
  void release() {
    const context_scope scope(home);
    const relaxed_capture_mode relaxed;
    workspaces.for_each_free([&](workspace& kept) {
      if (kept.in_flight) {
        detail::succeeded(cudaEventSynchronize(kept.done));
      }
      if (kept.memory != nullptr) {
        lasting.deallocate(kept.memory);
      }
      kept.memory = nullptr;
      kept.epoch = 0;
    });
    graphs.free_orphans();
    transient.shrink_to(0);
    lasting.pool.shrink_to(0);
  }

  void release_without_context() {
    workspaces.for_each_free([&](const workspace& kept) { lasting.pool.deallocate_without_context(kept.memory); });
    graphs.free_all_without_context();
    transient.destroy_without_context();
    lasting.pool.destroy_without_context();
  }

private:
  static constexpr std::size_t default_share = 20;

  std::mutex mutex_;
  std::atomic<bool> is_ready_{false};
  scratch_limit limit_;
  std::size_t card_bytes_ = 0;
  void* pinned_ = nullptr;
  unsigned long long pinned_id_ = 0;
};

// Stores are never destroyed: CUDA may be gone before static destructors run, and graphs point into them.
class scratch_stores {
public:
  scratch_store& current(int device) {
    scratch_store& store = find_or_add(context::current());
    if (!store.is_ready()) {
      retire_lost();
      store.set_up(device);
    }
    return store;
  }

  void release() {
    retire_lost();
    for (scratch_store* const store : all()) {
      if (store->is_ready()) {
        store->release();
      }
    }
  }

  void set_limit(std::size_t bytes) {
    retire_lost();
    {
      const std::scoped_lock lock(mutex_);
      limit_ = bytes;
    }
    for (scratch_store* const store : all()) {
      store->set_limit(bytes);
    }
  }

private:
  scratch_store& find_or_add(const context& current) {
    const std::scoped_lock lock(mutex_);
    for (scratch_store& store : live_) {
      if (store.home.id == current.id) {
        return store;
      }
    }
    return live_.emplace_back(current, limit_);
  }

  std::vector<scratch_store*> all() {
    const std::scoped_lock lock(mutex_);
    std::vector<scratch_store*> stores;
    for (scratch_store& store : live_) {
      stores.push_back(&store);
    }
    return stores;
  }

  void retire_lost() {
    for (scratch_store* const store : all()) {
      if (store->has_lost_context() && retire(store)) {
        store->release_without_context();
      }
    }
  }

  // False if another thread came first.
  bool retire(const scratch_store* store) {
    const std::scoped_lock lock(mutex_);
    for (auto place = live_.begin(); place != live_.end(); ++place) {
      if (&*place == store) {
        retired_.splice(retired_.end(), live_, place);
        return true;
      }
    }
    return false;
  }

  std::mutex mutex_;
  std::list<scratch_store> live_;
  std::list<scratch_store> retired_;
  scratch_limit limit_;
};

// Visible whatever the flags, so that libraries built with -fvisibility=hidden share it too.
__attribute__((visibility("default"))) inline scratch_stores& stores() {
  static void* const instance = new scratch_stores; // a pointer to a hidden class would be hidden itself
  return *static_cast<scratch_stores*>(instance);
}

} // namespace scratch_v2
} // namespace detail

inline namespace scratch_v2 {

/// Waits for gpuprim's own work that uses scratch, and returns the device memory kept on every GPU. Other streams,
/// calls and captures go on undisturbed, and graphs keep their scratch.
inline void release_scratch() { detail::stores().release(); }

/// The most that gpuprim's pool keeps on each GPU between calls. By default it is a twentieth of the card's memory.
/// A call that needs more still gets it.
inline void set_scratch_limit(std::size_t bytes) { detail::stores().set_limit(bytes); }

} // namespace scratch_v2
} // namespace gpuprim
