// For an algorithm that runs the same primitives in every pass. Each of those takes scratch, and running out in a late
// pass would leave the output half written. So what the first pass has taken is kept, and handed to the later ones.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>

#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

class repeated_scratch {
public:
  explicit repeated_scratch(gpu_call& owner) : owner_(owner) {}
  repeated_scratch(const repeated_scratch&) = delete;
  repeated_scratch& operator=(const repeated_scratch&) = delete;

  ~repeated_scratch() {
    for (const block& kept : blocks_) {
      owner_.deallocate(kept.memory, kept.bytes);
    }
  }

  resource_reference as_resource() {
    return {this,
            [](void* self, cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
              return static_cast<repeated_scratch*>(self)->take(bytes);
            },
            [](void* self, cudaStream_t /*stream*/, void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) {
              for (block& kept : static_cast<repeated_scratch*>(self)->blocks_) {
                kept.is_free = kept.is_free || kept.memory == memory;
              }
            }};
  }

private:
  struct block {
    void* memory;
    std::size_t bytes;
    bool is_free;
  };

  void* take(std::size_t bytes) {
    for (block& kept : blocks_) {
      if (kept.is_free && kept.bytes == bytes) {
        kept.is_free = false;
        return kept.memory;
      }
    }
    blocks_.reserve(blocks_.size() + 1);
    return blocks_.emplace_back(block{owner_.allocate(bytes), bytes, false}).memory;
  }

  gpu_call& owner_;
  std::vector<block> blocks_;
};

// Calls passes(a call on the same stream, whose scratch is kept).
template <class Passes>
void with_repeated_scratch(gpu_call& call, Passes passes) {
  repeated_scratch kept(call);
  gpu_call repeating(call.stream(), kept.as_resource(), false);
  passes(repeating);
}

template <class Passes>
void with_repeated_scratch(host_call& call, Passes passes) {
  passes(call);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
