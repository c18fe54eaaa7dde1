// Scan of so many columns that each thread can walk down a few of its own. Nothing passes between threads.
#pragma once

#include <gpuprim/axes/lines.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class T, class Out>
struct many_columns_tuning {
  static constexpr int threads = threads_that_fit(256, size_of<T>);
  // Of a thread. Some outputs are then written twice, which a type with its own assignment might notice.
  static constexpr int columns = overwrites_whole_v<Out, T> ? min_of(elements_in(16, size_of<T>), 4) : 1;
  static constexpr int batch = min_of(elements_in(64, size_of<T>), 4); // of rows whose loads are in flight together
  static constexpr int least_threads = 256;                            // on a multiprocessor
};

template <class Tuning, class In, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads, sizeof(T) <= 8 ? 4 : 1)
    many_columns_kernel(In in, line_layout from, Out out, line_layout to, index_t count, index_t length, maybe<T> init,
                        scan_kind kind, Op op) {
  constexpr int columns = Tuning::columns;
  const index_t first = index_t{block_index()} * Tuning::threads * columns + thread_index();
  if (first >= count) {
    return;
  }
  index_t sources[columns];
  index_t targets[columns];
  from.starts.offsets_from(first, Tuning::threads, sources);
  to.starts.offsets_from(first, Tuning::threads, targets);
  maybe<T> running[columns];
#pragma unroll
  for (int column = 0; column < columns; ++column) {
    running[column] = init;
    if (first + column * Tuning::threads >= count) { // to repeat the first column is cheaper than to test each access
      sources[column] = sources[0];
      targets[column] = targets[0];
    }
  }

#pragma unroll 1
  for (index_t row = 0; row < length; row += Tuning::batch) {
    const auto rows = static_cast<int>(min_of<index_t>(length - row, Tuning::batch));
    const auto exists = [&](int i) { return i < columns || i / columns < rows; };
    packed<value_t<In>> loaded[Tuning::batch * columns];
#pragma unroll
    for (int i = 0; i < Tuning::batch * columns; ++i) {
      if (exists(i)) {
        loaded[i].set(0, detail::load(in, sources[i % columns]));
        sources[i % columns] += from.stride;
      }
    }
#pragma unroll
    for (int i = 0; i < Tuning::batch * columns; ++i) {
      if (exists(i)) {
        maybe<T>& total = running[i % columns];
        const T before = total.value;
        total.append(detail::convert<T>(loaded[i].get()), op);
        detail::store(out, targets[i % columns], detail::either(kind == scan_kind::inclusive, total.value, before));
        targets[i % columns] += to.stride;
      }
    }
  }
}

// Gives false, and does nothing, unless the lines suit this kernel. They are merged.
template <class In, class Out, class T, class Op>
bool try_many_columns(gpu_call& call, In in, const strided_lines& from, Out out, const strided_lines& to, const T* init,
                      scan_kind kind, Op op) {
  using tuning = many_columns_tuning<T, Out>;
  const index_t threads = divide_up(from.count(), tuning::columns);
  // Stores of narrow columns would each fill only part of a sector.
  const bool fills_sectors =
      to.across.back().extent * size_of<value_t<Out>> >= 2 * sector_bytes || from.length() <= tuning::batch;
  const bool is_enough =
      threads / call.multiprocessors() >= tuning::least_threads || from.length() <= 2 * tuning::batch;
  if (!from.are_columns() || !to.are_columns() || !fills_sectors || !is_enough) {
    return false;
  }
  detail::launch(call, many_columns_kernel<tuning, In, Out, T, Op>,
                 {divide_up(threads, tuning::threads), tuning::threads}, in, line_layout(from), out, line_layout(to),
                 from.count(), from.length(), detail::maybe_from(init), kind, op);
  return true;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
