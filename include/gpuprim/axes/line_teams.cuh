// Reduce along axes of a small array, whose time is that of fetching the code and one round of loads. Each line has a
// team of threads, and each of those folds a few neighbouring places, wherever they lie in memory:
//
//   two lines   a a a a a a a | b b b b b b b
//   threads     0 0 1 1 2 2 3 | 4 4 5 5 6 6 7
#pragma once

#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct line_teams_tuning {
  static constexpr int least_threads = 128;
  static constexpr int most_threads = detail::large_block(1024);
  static constexpr int largest_bytes = 32;   // of an element or a total
  static constexpr int batch = 4;            // of loads that are in flight together
  static constexpr int most_batches = 4;     // of a thread
  static constexpr int most_elements = 2048; // for each multiprocessor; more should be coalesced
};

struct line_teams {
  int line_count;
  int length;
  int bits; // a team has 2^bits threads,
  int each; // which take so many places each,
  int busy; // so that this many have any
  near_index_map line_starts;
  near_index_map places;
  near_index_map outputs;
};

template <class Source, class Out, class T, class Op>
__global__ void __launch_bounds__(line_teams_tuning::most_threads)
    line_teams_kernel(Source input, Out out, T init, Op op, line_teams teams) {
  constexpr int batch = line_teams_tuning::batch;
  const int line = (block_index() * block_size() + thread_index()) >> teams.bits;
  const int rank = thread_index() & ((1 << teams.bits) - 1);
  const int busy = line < teams.line_count ? teams.busy : 0;
  const int start = teams.line_starts.offset_of(line);
  wait_for_previous_kernel();

  maybe<T> total;
  const int end = rank < busy ? min_of((rank + 1) * teams.each, teams.length) : 0;
#pragma unroll 1
  for (int first = rank * teams.each; first < end; first += batch) {
    int offsets[batch];
    teams.places.offsets_from(first, 1, offsets);
    packed<typename Source::element_type, batch> loaded;
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      loaded.set(i, detail::load(input.elements, start + (first + i < end ? offsets[i] : offsets[0])));
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (i == 0 || first + i < end) {
        total.append(input.to_total(loaded.get(i), first + i), op);
      }
    }
  }
  const int output = teams.outputs.offset_of(line);
#pragma unroll 1
  for (int distance = 1; distance < min_of(teams.busy, +warp_size); distance *= 2) {
    const T right = detail::shuffle(total.value, lane_index() + distance);
    if (rank + distance < busy && lane_index() + distance < warp_size) {
      total.value = op(total.value, right);
    }
  }
  T* const warp_totals = shared_array<T>() + warp_index();
  if (teams.busy > warp_size) {
    if (lane_index() == 0) {
      *warp_totals = total.value;
    }
    __syncthreads();
  }
  if (rank == 0 && busy > 0) {
#pragma unroll 1
    for (int warp = 1; warp * warp_size < busy; ++warp) {
      total.value = op(total.value, warp_totals[warp]);
    }
    detail::store(out, output, op(init, total.value));
  }
}

// Gives false, and does nothing, if the array is too large, or its lines too long.
template <class Source, class Out, class T, class Op>
bool try_line_teams(gpu_call& call, const Source& input, const strided_lines& lines, const any_axes& outputs,
                    bool overlaps, Out out, const T& init, Op op) {
  using tuning = line_teams_tuning;
  if constexpr (max_of(size_of<T>, size_of<typename Source::element_type>) <= tuning::largest_bytes) {
    if (lines.count() * lines.length() / call.multiprocessors() < tuning::most_elements &&
        lines.length() <= tuning::most_threads * tuning::batch * tuning::most_batches &&
        detail::is_near(lines.line_by_line())) {
      const auto count = static_cast<int>(lines.count());
      const auto length = static_cast<int>(lines.length());
      const int bits = log2_rounded_up(min_of(divide_up(length, +tuning::batch), +tuning::most_threads));
      const int each = divide_up(length, 1 << bits);
      const int threads = max_of(1 << bits, +tuning::least_threads);
      detail::launch(call, line_teams_kernel<Source, Out, T, Op>,
                     {divide_up(count << bits, threads), threads, sizeof(T) * (threads / warp_size), overlaps}, input,
                     out, init, op,
                     line_teams{count, length, bits, each, divide_up(length, each), near_index_map(lines.across),
                                near_index_map(lines.along), near_index_map(outputs)});
      return true;
    }
  }
  return false;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
