// Scan along any axis in a single pass, in a fixed order.
//
// A block takes a tile: a stretch of a few lines. It copies that to shared memory in the order of the input's memory,
// where each thread folds and then scans one part of a line. It is stored in the order of the output's memory. If a
// line has several tiles, they look back (column_look_back.cuh). Rows with no gaps are equal segments, and very many
// columns need no tiles (many_columns.cuh).
//
// Cost: one read and one write of the data.
#pragma once

#include <gpuprim/axes/by_segments.cuh>
#include <gpuprim/axes/column_look_back.cuh>
#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/axes/many_columns.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/bulk_copy.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/strided_view.cuh>
#include <gpuprim/segmented.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class T>
struct scan_along_tuning {
  static constexpr int threads = threads_that_fit(256, 3 * size_of<T>);
  // An odd number starts the parts of narrow columns in different banks.
  static constexpr int most_items = sizeof(T) < 64 ? 160 / size_of<T> | 1 : 1;
  static constexpr int least_items = min_of(9, int{most_items});        // in a small input
  static constexpr int least_tiles = 4;                                 // for each multiprocessor
  static constexpr int least_blocks = sizeof(T) <= 8 ? 5 : 1;           // on a multiprocessor
  static constexpr int batch = min_of(elements_in(44, size_of<T>), 11); // of loads that are in flight together
  static constexpr int scanned_together = min_of(elements_in(32, size_of<T>), 4);
  static constexpr int most_status_bytes = 256; // of a tile that looks back, which keeps them below 1% of it
};

struct scan_plan {
  line_layout from;
  line_layout to;
  index_t line_count;
  index_t length;
  divisor tile_lines{1};
  divisor parts{1};
  divisor tiles_across{1};
  int items = 1; // of a part
  // Whether a tile has no gaps in the input, and in the output, and so may move in one bulk copy.
  bool loads_whole = false;
  bool stores_whole = false;
};

// What a thread copies between global and shared memory: every `parts`th place of one line.
struct copied_places {
  index_t offset; // in global memory
  index_t step;
  int staged;
  int count;

  __device__ copied_places(const scan_plan& plan, const line_layout& layout, index_t first_line, int lines,
                           index_t begin, int length) {
    const int parts = plan.parts.value();
    const int outer = (layout.are_columns ? plan.tile_lines : plan.parts).divide(thread_index());
    const int line = layout.are_columns ? thread_index() - outer * plan.tile_lines.value() : outer;
    const int place = layout.are_columns ? outer : thread_index() - outer * parts;
    count = line < lines && place < parts ? plan.parts.divide(length - place + parts - 1) : 0;
    offset = count > 0 ? layout.starts.offset_of(first_line + line) + (begin + place) * layout.stride : 0;
    step = parts * layout.stride;
    staged = place * plan.tile_lines.value() + line;
  }
};

// The whole block calls this, which ends with a barrier.
template <int Batch, class T, class In>
__device__ void stage_places(T* staged, int staged_step, In in, const copied_places& mine) {
  In from = in + mine.offset;
  T* to = staged + mine.staged;
  if constexpr (copies_bytes_v<T*, In> && alignof(T) == sizeof(T) && sizeof(T) >= 4 && sizeof(T) <= widest_access) {
#pragma unroll 4
    for (int i = 0; i < mine.count; ++i, from += mine.step, to += staged_step) {
      detail::start_word_load(to, from);
    }
  } else {
#pragma unroll 1
    for (int left = mine.count; left > 0; left -= Batch, to += Batch * staged_step) {
      raw_array<value_t<In>, Batch> loaded;
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        loaded[i] = *from;
        from += i + 1 < left ? mine.step : 0;
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        if (i < left) {
          to[i * staged_step] = detail::convert<T>(loaded[i]);
        }
      }
    }
  }
  pending_load{}.finish();
}

// In place. The compiler cannot know that a store leaves the next items alone, so a batch of those is loaded first.
template <int Batch, class T, class Op>
__device__ void scan_part(T* items, int count, int step, maybe<T> running, scan_kind kind, const Op& op) {
  const auto scan_batch = [&](auto size, int first) {
    raw_array<T, decltype(size)::value> loaded;
#pragma unroll
    for (int i = 0; i < decltype(size)::value; ++i) {
      loaded[i] = items[(first + i) * step];
    }
#pragma unroll
    for (int i = 0; i < decltype(size)::value; ++i) {
      const T before = running.value;
      running.append(loaded[i], op);
      items[(first + i) * step] = detail::either(kind == scan_kind::inclusive, running.value, before);
    }
  };
  int first = 0;
#pragma unroll 1
  for (; Batch > 1 && first + Batch <= count; first += Batch) {
    scan_batch(std::integral_constant<int, Batch>{}, first);
  }
#pragma unroll 1
  for (; first < count; ++first) {
    scan_batch(std::integral_constant<int, 1>{}, first);
  }
}

struct scan_along_storage {
  arrival_barrier arrival;
  int index;
};

template <class Tuning, class In, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads, min_of(+Tuning::least_blocks, blocks_that_fill(Tuning::threads)))
    scan_along_kernel(In in, Out out, scan_plan plan, column_look_back<T> look_back, maybe<T> init, scan_kind kind,
                      Op op) {
  const int tile_lines = plan.tile_lines.value();
  const int slot_count = plan.parts.value() * tile_lines;
  T* const staged = reinterpret_cast<T*>(shared_array<unsigned char>() + line_bytes); // [place][line]
  T* const totals = staged + plan.items * slot_count;
  auto& shared = shared_storage<scan_along_storage>();
  const auto prefetch = [&](int probable) {
    if (plan.loads_whole && plan.line_count == tile_lines) {
      tiled_range{0, plan.length * tile_lines, slot_count * plan.items}.prefetch_tile(in, probable);
    }
  };
  const int index = look_back.tiles > 1
                        ? detail::take_tile(look_back.statuses.memory, shared.index, block_count(), prefetch)
                        : block_index();
  const int tile = plan.tiles_across.divide(index);
  const index_t first_line = index_t{index - tile * plan.tiles_across.value()} * tile_lines;
  const auto lines = static_cast<int>(min_of<index_t>(plan.line_count - first_line, tile_lines));
  const index_t begin = index_t{tile} * plan.parts.value() * plan.items;
  const auto length = static_cast<int>(min_of<index_t>(plan.length - begin, plan.parts.value() * plan.items));

  const auto start_in = [&](const line_layout& layout) {
    return layout.starts.offset_of(first_line) + begin * tile_lines;
  };
  if (plan.loads_whole &&
      detail::try_bulk_load(staged, in + start_in(plan.from), length * tile_lines, shared.arrival)) {
    pending_load{&shared.arrival}.finish();
  } else {
    detail::stage_places<Tuning::batch>(staged, slot_count, in, {plan, plan.from, first_line, lines, begin, length});
  }

  const int part = plan.tile_lines.divide(thread_index());
  const int line = thread_index() - part * tile_lines;
  tile_parts<T> mine{totals,
                     totals + slot_count,
                     tile_lines,
                     plan.parts.value(),
                     line,
                     part,
                     line < lines && thread_index() < slot_count};
  const int count = mine.has_line ? min_of(length - part * plan.items, plan.items) : 0;
  T* const own = staged + (count > 0 ? part * plan.items * tile_lines + line : 0);
  maybe<T> running = init;
  if (plan.length > plan.items) {
    T total = own[0];
#pragma unroll 8
    for (int i = 1; i < count; ++i) {
      total = op(total, own[i * tile_lines]);
    }
    const int busy_parts = divide_up(length, plan.items);
    mine.scan(total, busy_parts, op);
    const bool has_earlier_parts = count > 0 && part > 0;
    const T earlier_parts = has_earlier_parts ? mine.up_to(part - 1) : total;
    running.append(look_back.total_before(tile, static_cast<int>(first_line) + line,
                                          mine.has_line ? mine.up_to(busy_parts - 1) : total, mine, op),
                   op);
    running.append({earlier_parts, has_earlier_parts}, op);
  }
  detail::scan_part<Tuning::scanned_together>(own, count, tile_lines, running, kind, op);

  if (plan.stores_whole && detail::try_bulk_store(out + start_in(plan.to), staged, length * tile_lines, thread_index(),
                                                  [] { __syncthreads(); })) {
    return;
  }
  __syncthreads();
  const copied_places stored(plan, plan.to, first_line, lines, begin, length);
#pragma unroll 8
  for (int i = 0; i < stored.count; ++i) {
    detail::store(out, stored.offset + i * stored.step, staged[stored.staged + i * slot_count]);
  }
}

// The lines are merged.
template <class T>
scan_plan plan_scan(const gpu_call& call, const strided_lines& from, const strided_lines& to) {
  using tuning = scan_along_tuning<T>;
  scan_plan plan{line_layout(from), line_layout(to), from.count(), from.length()};
  const index_t each = plan.line_count * plan.length / call.multiprocessors() / (tuning::least_tiles * tuning::threads);
  const auto most_items =
      static_cast<int>(min_of<index_t>(max_of<index_t>(each | 1, tuning::least_items), +tuning::most_items));

  // The lines that a warp must read together, and the parts that it must, for its accesses to coalesce.
  const auto lines_for = [](const strided_lines& lines) {
    const index_t width = lines.are_columns() ? lines.across.back().extent : 1;
    const int most = min_of(elements_in(tuning::most_status_bytes, column_look_back<T>::status_array::bytes_each),
                            int{tuning::threads / 2});
    return static_cast<int>(width % most == 0 ? most : divide_up(width, divide_up(width, most)));
  };
  const int least_lines = max_of(lines_for(from), lines_for(to));
  const auto least_parts = static_cast<int>(min_of<index_t>(
      plan.from.are_columns && plan.to.are_columns ? warp_size / least_lines : warp_size, divide_up(plan.length, 4)));

  // Tiles of narrow columns should start on a sector.
  const int whole_sectors = sector_bytes / power_of_two_factor(least_lines * size_of<T>, sector_bytes);
  const int room = tuning::threads / least_lines;
  const int most_parts = room >= 4 * whole_sectors ? room / whole_sectors * whole_sectors : room;
  const auto parts =
      static_cast<int>(min_of<index_t>(max_of<index_t>(divide_up(plan.length, most_items), least_parts), most_parts));
  const bool is_one_tile = plan.length <= parts * most_items;
  auto tile_lines = static_cast<int>(
      is_one_tile ? min_of<index_t>(tuning::threads / parts / least_lines * least_lines, plan.line_count)
                  : least_lines);
  if (least_lines == 1 && tile_lines % 2 == 0) { // threads that copy a row would meet in a bank
    --tile_lines;
  }
  plan.items = is_one_tile ? static_cast<int>(divide_up(plan.length, parts)) : most_items;
  const auto has_no_gaps = [&](const strided_lines& lines) {
    const axis across = lines.across.back();
    return across.extent == tile_lines && across.stride == 1 && lines.along.back().stride == tile_lines;
  };
  plan.loads_whole = has_no_gaps(from);
  plan.stores_whole = has_no_gaps(to);
  plan.parts = divisor(parts);
  plan.tile_lines = divisor(tile_lines);
  plan.tiles_across = divisor(static_cast<int>(min_of(divide_up(plan.line_count, tile_lines), max_blocks)));
  return plan;
}

template <class Config, class In, class Out, class T, class Op>
void run_scan_along(tuned_strategy<Config> strategy, gpu_call& call, In in, strided_lines from, Out out,
                    strided_lines to, const T* init, scan_kind kind, Op op) {
  detail::sort_axes(to.across, from.across);
  if (from.are_dense_rows() && to.are_dense_rows()) {
    detail::run_segmented_scan(strategy, call, in, detail::segments_of(from), out, init, kind, op);
    return;
  }
  for (any_axes* list : {&from.across, &from.along, &to.across, &to.along}) {
    detail::merge_axes(*list);
  }
  if (detail::try_many_columns(call, in, from, out, to, init, kind, op)) {
    return;
  }
  using tuning = scan_along_tuning<T>;
  const scan_plan plan = detail::plan_scan<T>(call, from, to);
  const int slot_count = plan.parts.value() * plan.tile_lines.value();
  const index_t tiles = divide_up(plan.length, plan.parts.value() * plan.items);
  const int group = column_look_back<T>::group_for(plan.parts.value());
  const status_scratch statuses(call, column_look_back<T>::bytes_for(tiles, group, plan.line_count));
  const column_look_back<T> look_back{
      {statuses.get()}, group, static_cast<int>(tiles), tiles > 1 ? static_cast<int>(plan.line_count) : 0};
  detail::launch(call, scan_along_kernel<tuning, In, Out, T, Op>,
                 {divide_up(plan.line_count, plan.tile_lines.value()) * tiles, tuning::threads,
                  line_bytes + sizeof(T) * slot_count * (plan.items + 2)},
                 in, out, plan, look_back, detail::maybe_from(init), kind, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
