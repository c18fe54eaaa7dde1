// The look-back of a radix pass: how a tile learns how many keys of each value the earlier tiles have.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/sort/digit_plan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The counts that tiles publish for one value of the digit. A word holds a tag above the count. Each pass has its own
// two tags, so that the words are cleared only once.
struct value_statuses {
  static constexpr unsigned tag_shift = 56;

  volatile std::uint64_t* words;
  std::uint64_t aggregate_tag;

  __device__ void publish(index_t tile, index_t count, bool is_prefix) const {
    words[tile * radix] = (aggregate_tag + (is_prefix ? 1 : 0)) << tag_shift | static_cast<std::uint64_t>(count);
  }

  template <int AtOnce>
  [[nodiscard]] __device__ index_t count_before(index_t tile) const {
    index_t total = 0;
    for (index_t next = tile - 1;; back_off()) {
      std::uint64_t seen[AtOnce];
#pragma unroll
      for (int i = 0; i < AtOnce; ++i) {
        seen[i] = words[max_of<index_t>(next - i, 0) * radix];
      }
#pragma unroll
      for (const std::uint64_t word : seen) {
        if (word >> tag_shift < aggregate_tag) {
          break;
        }
        total += static_cast<index_t>(word % (std::uint64_t{1} << tag_shift));
        --next;
        if (word >> tag_shift > aggregate_tag) {
          return total;
        }
      }
    }
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
