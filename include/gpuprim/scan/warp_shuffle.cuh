// Scan in registers: the lanes of a warp combine their values by shuffles. This is reduce-then-scan, by warps.
//
// Each warp owns one contiguous share of the input. The kernel is launched three times:
//
//   1. Without an output. Every warp only finds the total of its share.
//   2. With one warp, which scans those totals. That tells each share what comes before it.
//   3. With the output. Every warp scans its share, starting from that.
//
// A warp goes through its share a tile at a time. In a tile, every lane first adds up a few neighbouring elements.
// Then, in five steps, it adds the value of the lane `distance` places to its left. Here are 8 lanes, where "2-3" is
// the total of lanes 2 to 3, and "add" may be any associative operator:
//
//   lane          0    1    2    3    4    5    6    7
//   at first      0    1    2    3    4    5    6    7
//   distance 1    0   0-1  1-2  2-3  3-4  4-5  5-6  6-7
//   distance 2    0   0-1  0-2  0-3  1-4  2-5  3-6  4-7
//   distance 4    0   0-1  0-2  0-3  0-4  0-5  0-6  0-7
//
// Cost: the input is read twice, so it reaches two thirds of copy speed at best. It needs no shared memory or barrier.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/items.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// input[i] is an element, converted to T. A maybe<T> is a total that may be empty, and append(x, op) adds x to it.
template <int Threads, int Items, class Input, class T, class Out, class Op>
__global__ void __launch_bounds__(Threads)
    warp_shuffle_scan_kernel(Input input, pass_size size, index_t per_warp, T* totals, [[maybe_unused]] Out out,
                             maybe<T> init, [[maybe_unused]] scan_kind kind, Op op) {
  using layout = in_order_layout<warp_size, Items>; // each lane takes Items neighbouring elements of a tile
  constexpr bool has_output = !std::is_same_v<Out, absent>;
  const int lane = static_cast<int>(threadIdx.x % warp_size);
  const index_t warp = (index_t{blockIdx.x} * Threads + threadIdx.x) / warp_size;
  const index_t end = min_of((warp + 1) * per_warp, size.now());
  if (warp * per_warp >= end) {
    return;
  }

  // The total of everything before the current tile.
  maybe<T> carry = has_output && warp > 0 ? maybe<T>{totals[warp - 1], true} : init;
  for (index_t tile = warp * per_warp; tile < end; tile += layout::size) {
    // Each lane loads its elements, 16 bytes at a time, and adds them up.
    const auto items = detail::load_items<layout>(input, tile, end, lane);
    const maybe<T> mine = items.fold(op);

    // The shuffles give each lane the total up to its own. One shuffle moves 32 bits, so a larger T takes several.
    const int lanes_in_use = __popc(__ballot_sync(whole_warp, mine.present)); // the last lanes may have no elements
    T value = mine.value;
    for (int distance = 1; distance < warp_size; distance *= 2) {
      const T left =
          detail::word_by_word(value, [&](unsigned word) { return __shfl_up_sync(whole_warp, word, distance); });
      if (lane >= distance && lane < lanes_in_use) {
        value = op(left, value);
      }
    }

    // Each lane starts from the total of the lanes before it, and scans and stores its own elements.
    if constexpr (has_output) {
      const T earlier_lanes =
          detail::word_by_word(value, [](unsigned word) { return __shfl_up_sync(whole_warp, word, 1); });
      maybe<T> running = carry;
      if (lane > 0 && lane < lanes_in_use) {
        running.append(earlier_lanes, op);
      }
      items.store(out, [&](int i) {
        const T before = running.value;
        running.append(items[i], op);
        return kind == scan_kind::exclusive ? before : running.value;
      });
    }
    carry.append(
        detail::word_by_word(value, [&](unsigned word) { return __shfl_sync(whole_warp, word, lanes_in_use - 1); }),
        op);
  }

  if (!has_output && lane == 0) {
    totals[warp] = carry.value;
  }
}

template <class Config, class Input, class T, class Out, class Op>
void scan_by_warps(gpu_call& call, Input input, const pass_size& size, index_t per_warp, T* totals, Out out,
                   const maybe<T>& init, scan_kind kind, Op op) {
  constexpr int threads = Config::threads_or(128);
  constexpr int items = items_per_scanning_thread<Config, Input>; // 64 bytes of totals
  detail::launch(call, detail::warp_shuffle_scan_kernel<threads, items, Input, T, Out, Op>,
                 {divide_up(divide_up(size.most(), per_warp) * warp_size, threads), threads}, input, size, per_warp,
                 totals, out, init, kind, op);
}

// `init` is null if there is none.
template <class Config, class Input, class Out, class T, class Op>
void run_scan(warp_shuffle_strategy<Config> /*strategy*/, gpu_call& call, Input input, const device_size& size, Out out,
              const T* init, scan_kind kind, Op op) {
  const int most_warps = call.multiprocessors() * 32;
  const index_t per_warp =
      round_up(divide_up(size.most(), most_warps), warp_size * items_per_scanning_thread<Config, Input>);
  const index_t warps = divide_up(size.most(), per_warp);
  const scratch<T> totals(call, warps > 1 ? warps : 0);
  if (warps > 1) {
    const source<T, const T*> all_totals{totals.data(), {}};
    detail::scan_by_warps<Config>(call, input, size, per_warp, totals.data(), absent{}, maybe<T>{}, kind, op);
    detail::scan_by_warps<Config>(call, all_totals, pass_size(size).in_parts_of(per_warp), warps, totals.data(),
                                  totals.data(), detail::maybe_from(init), scan_kind::inclusive, op);
  }
  detail::scan_by_warps<Config>(call, input, size, per_warp, totals.data(), out, detail::maybe_from(init), kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
