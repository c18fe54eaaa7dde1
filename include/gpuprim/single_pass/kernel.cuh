// The one kernel behind the tuned scans, reduce by key and selection. It reads its input only once.
//
// Each block takes one tile, works out all that it can alone, and publishes the tile's total. It then looks back at
// what the earlier tiles have published, and writes its results. Algorithms differ only in two parts:
//
//                    flags (flags.cuh)          output (outputs.cuh)
//   scan             none                       the running total of every element
//   segmented scan   each segment's first       the same, restarting at each flag
//   scan by key      each key that is new       the same
//   reduce by key    each key that is new       the key and the total of each run
//   copy_if          what a predicate accepts   the flagged elements
//
// An output that needs nothing from earlier tiles skips the ticket and the look-back, as that of unordered_copy_if
// does.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/card.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/steps.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/single_pass/tuning.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Steps, class In, class Flags, class Output>
__global__ void __launch_bounds__(Steps::geometry::threads, min_of(Steps::geometry::least_resident_blocks,
                                                                   detail::blocks_that_fill(Steps::geometry::threads)))
    single_pass_kernel(In in, device_size size, int tile_size, long_divisor by_tile_size, Flags flags, Output output,
                       status_memory memory, [[maybe_unused]] first_wave wave) {
  if (flags.leaves_no_work()) {
    return;
  }
  const tiled_range input{0, size.now(), tile_size};
  int blocks = block_count();
  if (!size.is_known()) { // the grid may have turned out too large
    if (block_index() > 0 && input.count_of(block_index()) == 0) {
      return;
    }
    blocks = static_cast<int>(by_tile_size.divide(max_of<index_t>(input.end - 1, 0))) + 1;
  }
  const Steps steps(output, memory);
  tiled_range covered = flags.covered({0, size.most(), tile_size});

  // 1. Take the next tile.
  int index = block_index(); // NOLINT(misc-const-correctness): it changes in most passes
  if constexpr (Steps::looks_back) {
    index = detail::take_tile(memory, steps.shared.index, blocks, [&](int probable) {
      if constexpr (Steps::tuning::staggered_blocks > 0) {
        wave.wait_for_turn();
      }
      flags.prefetch(input, probable);
      input.prefetch_tile(in, probable);
      steps.prefetch_statuses(probable);
    });
  }
  covered.end = size.clamp(covered.end);
  const auto tile = steps.tile_at(covered, index);
  if (tile.count == 0) { // the input is empty, or its segments end early
    if constexpr (Output::compacts) {
      if (index == 0 && thread_index() == 0) {
        detail::store(output.count_out, 0, index_t{0});
      }
    }
    return;
  }

  // 2. Bring it into shared memory, and find its flags.
  const pending_load keys = flags.start_load(tile, steps.shared.of_flags);
  const pending_load elements = tile.start_load(tile.elements, in, steps.shared.arrival);
  flags.prepare(tile, steps.shared.of_flags);
  elements.finish_with(keys);
  const auto mine = flags.of_this_thread(tile, steps.shared.of_flags);

  // 3. Scan across the block, and tell the later tiles this one's total.
  const auto own = steps.scan_tile(tile, mine);
  if (block_count() > 1) {
    steps.publish(tile, own);
  }
  if constexpr (Output::compacts) {
    output.arrange(tile, mine, own);
  }

  // 4. Learn what came before, and write the results.
  const auto earlier = steps.look_back_from(tile, mine, own);
  output.write(tile, mine, own, earlier);
  if constexpr (Output::compacts) {
    if (tile.is_last && thread_index() == 0) {
      detail::store(output.count_out, 0, earlier.flag_count + own.flag_count);
    }
  }
}

// Fits the tile to the card, and launches the kernel.
template <class Tuning, class Flags, class Output>
class single_pass {
public:
  explicit single_pass(gpu_call& call) : call_(call), warps_(fitting_warps(call)) {}

  [[nodiscard]] int tile_size() const { return warps_ * warp_size * geometry::items; }

  // The size is at least 1, as far as the host knows. `longest_tile` is a multiple of 32. Once the scratch has been
  // taken, launch_earlier() may launch a kernel for the pass to overlap, and gives whether it did.
  template <class In, class Earlier = no_earlier_kernel>
  void launch(In in, const device_size& size, const Flags& flags, const Output& output, int longest_tile = INT32_MAX,
              Earlier launch_earlier = {}) const {
    const int per_tile = min_of(tile_size(), longest_tile);
    const index_t tiles = divide_up(size.most(), per_tile);
    const int shared_bytes = other_bytes + warps_ * geometry::warp_bytes;
    const first_wave wave = Tuning::staggered_blocks > 0
                                ? detail::stagger_first_wave(call_, Tuning::staggered_blocks, shared_bytes)
                                : first_wave{};
    const status_scratch statuses(call_, steps::scratch_bytes(tiles));
    const bool overlaps = launch_earlier();
    detail::launch(call_, detail::single_pass_kernel<steps, In, Flags, Output>,
                   {tiles, geometry::threads, static_cast<std::size_t>(shared_bytes), overlaps}, in, size, per_tile,
                   long_divisor(per_tile), flags, output, statuses.get(), wave);
  }

private:
  using steps = single_pass_steps<Tuning, Flags, Output>;
  using geometry = typename steps::geometry;
  // All but the tile itself, with room to align its keys.
  static constexpr int other_bytes = steps::elements_offset + (Flags::key_bytes > 0 ? line_bytes : 0);

  static int fitting_warps(const gpu_call& call) {
    const int fitting = (detail::shared_bytes_for_two_blocks(call) - other_bytes) / geometry::warp_bytes;
    return min_of(max_of(fitting, int{geometry::least_warps}), geometry::threads / warp_size);
  }

  gpu_call& call_;
  int warps_;
};

// Calls use(a single_pass), with small tiles if `size` elements would leave most multiprocessors without a large one.
template <class Tuning, class Flags, class Output, class Use>
void with_single_pass(gpu_call& call, const device_size& size, Use use) {
  const single_pass<for_small_inputs<Tuning>, Flags, Output> with_small_tiles(call);
  if (size.most() <=
      index_t{with_small_tiles.tile_size()} * call.multiprocessors() * Tuning::small_tiles_per_multiprocessor) {
    use(with_small_tiles);
  } else {
    use(single_pass<Tuning, Flags, Output>(call));
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
