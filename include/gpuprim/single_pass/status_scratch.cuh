// The memory for one kernel's tile statuses. It is a kept workspace if one is free and large enough, which saves an
// allocation and a memset. Otherwise it is fresh scratch.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/workspaces.cuh>
#include <gpuprim/single_pass/tile_status.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

class status_scratch {
public:
  status_scratch(gpu_call& call, index_t status_bytes)
      : kept_(status_bytes > 0 && status_bytes <= kept_status_bytes ? call.kept_workspace() : nullptr),
        fresh_(call, status_bytes > 0 && kept_ == nullptr ? counter_bytes + status_bytes : 0) {
    if (kept_ != nullptr) {
      start_next_epoch(call);
      memory_ = lay_out(kept_->memory, kept_->epoch);
    } else if (status_bytes > 0) {
      fresh_.clear();
      memory_ = lay_out(fresh_.data(), 1);
    }
  }

  [[nodiscard]] status_memory get() const { return memory_; }

private:
  static constexpr index_t counter_bytes = line_bytes; // so that it shares no cache line with a status
  static constexpr index_t kept_status_bytes = workspace::bytes - counter_bytes;

  static status_memory lay_out(void* memory, unsigned epoch) {
    return {static_cast<unsigned*>(memory), static_cast<std::uint64_t*>(memory) + counter_bytes / 8, epoch};
  }

  void start_next_epoch(gpu_call& call) {
    if (kept_->memory == nullptr) {
      kept_->memory = call.allocate_for_workspace();
    }
    if (kept_->epoch == 0 || kept_->epoch == status_memory::last_epoch) {
      call.clear(kept_->memory, workspace::bytes);
      kept_->epoch = 0;
    }
    ++kept_->epoch;
  }

  workspace* kept_;
  scratch<char> fresh_;
  status_memory memory_;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
