// Whether the elements are spread well enough over the segments for teams.cuh, warp_teams.cuh or whole_segments.cuh.
// The host cannot read offsets, so it launches that kernel and the general one. Both look at the same few offsets, and
// one of them does nothing.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/thread.cuh>

namespace gpuprim::detail {

// The segments are cut into stretches of `segments_each`, none of which may have more than `most_elements`.
struct spread_test {
  static constexpr int most_stretches = 128;

  int segments_each = 0; // 0 means no test, as the host launches only one of the kernels
  int most_elements = 0;

  // A stretch is whole blocks of `per_block` segments, and may have `spare` elements beyond its part.
  template <class Bounds>
  static spread_test of_blocks(const Bounds& segments, index_t per_block, index_t spare) {
    const index_t stretch = per_block * divide_up(divide_up(segments.count, per_block), most_stretches);
    return {static_cast<int>(stretch), static_cast<int>(segments.size * stretch / segments.count + spare)};
  }

  [[nodiscard]] __host__ __device__ bool is_needed() const { return segments_each > 0; }

  // The whole block calls this, which includes a barrier. It has a thread for each stretch.
  template <class Bounds>
  [[nodiscard]] __device__ bool passes(const Bounds& segments) const {
    const auto start_of = [&](int stretch) {
      return static_cast<unsigned>(segments.offset(min_of(stretch * segments_each, static_cast<int>(segments.count))));
    };
    const bool is_long = thread_index() < most_stretches &&
                         start_of(thread_index() + 1) - start_of(thread_index()) > static_cast<unsigned>(most_elements);
    return __syncthreads_count(is_long ? 1 : 0) == 0;
  }

  // For the first kernel, whose threads all call this.
  template <class Bounds>
  [[nodiscard]] __device__ bool leaves_work_to_first(const Bounds& segments) const {
    if (!Bounds::may_be_empty || !is_needed()) {
      return true;
    }
    let_next_kernel_start();
    return passes(segments);
  }

  // For the general kernel, whose threads all call this.
  template <class Bounds>
  [[nodiscard]] __device__ bool leaves_no_work(const Bounds& segments) const {
    if (!Bounds::may_be_empty || !is_needed()) {
      return false;
    }
    const bool is_done = passes(segments);
    wait_for_previous_kernel();
    return is_done;
  }
};

// The grid of one of those two kernels. It has no blocks if the segments do not suit it.
struct simpler_grid {
  index_t blocks = 0;
  spread_test spread;

  // Otherwise the general kernel must follow, with this test.
  [[nodiscard]] bool is_enough() const { return blocks > 0 && !spread.is_needed(); }
};

} // namespace gpuprim::detail
