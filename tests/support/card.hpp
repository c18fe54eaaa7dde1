// The card that a test is to see: GPUPRIM_CARD names one, and both the executor and a real GPU then pose as it.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace test {

struct card_profile {
  const char* name;
  int block_shared_bytes;
  int multiprocessor_shared_bytes;
  int multiprocessor_threads;
  bool has_memory_pools;

  // False for an attribute that no profile decides.
  bool answers(cudaDeviceAttr attribute, int& value) const {
    switch (attribute) {
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
      value = block_shared_bytes;
      return true;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      value = multiprocessor_shared_bytes;
      return true;
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      value = multiprocessor_threads;
      return true;
    case cudaDevAttrMemoryPoolsSupported:
      value = has_memory_pools ? 1 : 0;
      return true;
    default:
      return false;
    }
  }

  // Blocks of one launch that a multiprocessor holds. What it has beyond a block's most is reserved for each.
  [[nodiscard]] int resident_blocks(unsigned threads, std::size_t shared_bytes) const {
    const auto each = static_cast<int>(shared_bytes) + multiprocessor_shared_bytes - block_shared_bytes;
    const int by_threads = multiprocessor_threads / static_cast<int>(threads);
    return each > 0 && multiprocessor_shared_bytes / each < by_threads ? multiprocessor_shared_bytes / each
                                                                       : by_threads;
  }
};

inline constexpr int kibibyte = 1024;
inline constexpr card_profile card_profiles[] = {
    {"sm_75", 64 * kibibyte, 64 * kibibyte, 1024, true},
    {"sm_86", 99 * kibibyte, 100 * kibibyte, 1536, true},
    {"sm_90", 227 * kibibyte, 228 * kibibyte, 2048, true},
    {"no_pools", 64 * kibibyte, 64 * kibibyte, 1024, false},
};

// Null if none is named.
inline const card_profile* chosen_card() {
  static const card_profile* const chosen = []() -> const card_profile* {
    const char* const name = std::getenv("GPUPRIM_CARD");
    for (const card_profile& card : card_profiles) {
      if (name != nullptr && std::string(name) == card.name) {
        return &card;
      }
    }
    return name == nullptr ? nullptr : throw std::invalid_argument(std::string("there is no card named ") + name);
  }();
  return chosen;
}

// Of the last launch on the chosen card.
inline std::atomic<int> last_resident_blocks{0};

// Whether the card could run such a block.
inline bool admits_launch(const card_profile& card, const cudaLaunchConfig_t& config) {
  last_resident_blocks = card.resident_blocks(config.blockDim.x, config.dynamicSmemBytes);
  return config.dynamicSmemBytes <= static_cast<std::size_t>(card.block_shared_bytes);
}

} // namespace test
