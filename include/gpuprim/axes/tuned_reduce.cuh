// Reduce along any axes, in a fixed order.
//
// A block takes a tile: a stretch of a few lines. Each thread folds one part of a line, and the parts meet in shared
// memory. Threads are laid out as memory is, so loads coalesce whether the lines are rows or columns, wide or narrow:
//
//   three columns, in two parts      threads   0 1 2      two rows, in four parts      0 1 2 3 0 1 2 3
//                                              3 4 5                                   4 5 6 7 4 5 6 7
//                                              0 1 2
//
// Parts interleave like that only if the operator commutes. If a line has several tiles, their totals go to scratch,
// where they are columns that the same kernel reduces. Rows with no gaps are equal segments, which have their own.
// So have small arrays (line_teams.cuh).
//
// Cost: one read of the input, and a second launch if the lines are long.
#pragma once

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/axes/by_segments.cuh>
#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/line_teams.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/axes/reduce_plan.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/strided_view.cuh>
#include <gpuprim/segmented.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Totals that know their indices can be put in order at the end.
template <class Source, class Op>
inline constexpr bool may_interleave_v = Op::commutes || Source::has_indices;

template <class Tuning, step_kind Kind>
struct step_shape {
  static constexpr int places = Kind == step_kind::run_along_line ? Tuning::elements(Kind) : 1;
  static constexpr int lines = Tuning::elements(Kind) / places;
  static constexpr int loads = Kind == step_kind::several_lines ? lines : 1;
  static constexpr int run = Tuning::elements(Kind) / loads;
  static constexpr int batch = Tuning::batch(Kind);
};

// The places in a line at which one thread takes a step.
struct line_part {
  index_t first;
  index_t end;
  int step;
};

// Folds a part of each of a thread's lines, whose loads go from `starts`.
template <class Step, class Source, class T, class Op>
__device__ void fold_part(const Source& input, const index_map& places, const index_t (&starts)[Step::loads],
                          const line_part& part, maybe<T> (&totals)[Step::lines], const Op& op) {
  const auto in_batch = [&](const T& a, const T& b) {
    if constexpr (Source::has_indices) {
      return op.transparently(a, b);
    } else {
      return op(a, b);
    }
  };
#pragma unroll 1
  for (index_t first = part.first; first < part.end; first += Step::batch * part.step) {
    const auto left = static_cast<int>(min_of<index_t>(part.end - first, INT32_MAX));
    const auto has_step = [&](int i) { return i == 0 || i * part.step < left; };
    index_t offsets[Step::batch];
    places.offsets_from(first, part.step, offsets);
    packed<typename Source::element_type, Step::run> loaded[Step::batch][Step::loads];
#pragma unroll
    for (int i = 0; i < Step::batch * Step::loads; ++i) {
      if (has_step(i / Step::loads)) {
        loaded[i / Step::loads][i % Step::loads] = detail::load_tile<tile_layout<1, Step::run, 1>>(
            input.elements + starts[i % Step::loads] + offsets[i / Step::loads], 0, whole_tile{});
      }
    }
    const auto fold_batch = [&](auto is_whole) {
#pragma unroll
      for (int line = 0; line < Step::lines; ++line) {
        maybe<T> total; // within a batch, any indices are small constants
#pragma unroll
        for (int i = 0; i < Step::batch * Step::places; ++i) {
          if (is_whole || has_step(i / Step::places)) {
            const auto element =
                loaded[i / Step::places][line % Step::loads].get(line / Step::loads + i % Step::places);
            total.append(input.to_total(element, i), in_batch);
          }
        }
        if constexpr (Source::has_indices) {
          const auto i = static_cast<unsigned>(total.value.index);
          total.value.index = first + (i / Step::places * part.step + i % Step::places);
        }
        totals[line].append(total.value, op);
      }
    };
    if constexpr (Source::has_indices) { // whose steps take long enough to hold up the next loads
      detail::with_constant(has_step(Step::batch - 1), fold_batch);
    } else {
      fold_batch(constant_flag<false>{});
    }
  }
}

// A tile's totals in shared memory, as [part][line]. Gaps spread the runs of neighbouring threads over the banks.
template <class T>
struct tile_totals {
  __host__ __device__ static int place_of(unsigned slot) {
    return static_cast<int>(slot + (sizeof(T) <= widest_access ? slot / (line_bytes / sizeof(T)) : 0));
  }

  __device__ T& operator[](int slot) const { return shared_array<T>()[place_of(slot)]; }
};

// Folds all parts into the first, as a tree.
template <bool HasIndices, class T, class Op>
__device__ void fold_parts(tile_totals<T> totals, int parts, const divisor& tile_lines, int lines, const Op& op) {
#pragma unroll 1
  for (int distance = 1; distance < parts; distance *= 2) {
#pragma unroll 1
    for (int i = thread_index();; i += block_size()) {
      const int pair = tile_lines.divide(i);
      const int line = i - pair * tile_lines.value();
      if ((2 * pair + 1) * distance >= parts) {
        break;
      }
      if (line < lines) {
        const int slot = 2 * pair * distance * tile_lines.value() + line;
        const T left = totals[slot];
        const T right = totals[slot + distance * tile_lines.value()];
        if constexpr (HasIndices) {
          totals[slot] = T::earlier(op(left, right), op(right, left));
        } else {
          totals[slot] = op(left, right);
        }
      }
    }
    __syncthreads();
  }
}

// Writes to `partials`, unless that is null.
template <class Tuning, step_kind Kind, class Source, class Out, class T, class Op>
__global__ void __launch_bounds__(Tuning::threads, min_of(+Tuning::least_blocks, blocks_that_fill(Tuning::threads)))
    reduce_along_kernel(Source input, reduce_plan plan, T* partials, Out out, T init, Op op) {
  using step = step_shape<Tuning, Kind>;
  constexpr bool interleaves = may_interleave_v<Source, Op>;
  const int tile_lines = plan.tile_lines.value();
  const int tile_along = plan.tiles_across.divide(block_index());
  const index_t first_line = index_t{block_index() - tile_along * plan.tiles_across.value()} * tile_lines;
  const auto lines = static_cast<int>(min_of<index_t>(plan.line_count - first_line, tile_lines));
  const index_t begin = tile_along * plan.part_length * plan.parts;
  const index_t end = min_of(begin + plan.part_length * plan.parts, plan.length);

  const int slot = thread_index() * (step::lines / step::loads);
  const int outer = plan.inner_slots.divide(slot);
  const int inner = slot - outer * plan.inner_slots.value();
  const int line = plan.are_columns ? inner : outer;
  const int part = plan.are_columns ? outer : inner;
  const int layer_lines = tile_lines / step::loads;
  const int line_step = step::loads > 1 ? layer_lines : 1;
  const index_t part_spacing = interleaves ? step::places : plan.part_length;
  const index_t first = begin + part * part_spacing;

  wait_for_previous_kernel();
  let_next_kernel_start();
  const tile_totals<T> totals;
  if (line < min_of(lines, layer_lines) && part < plan.parts && first < end) {
    index_t starts[step::loads];
    plan.line_starts.offsets_from(first_line + line, line_step, starts);
#pragma unroll
    for (int i = 1; i < step::loads; ++i) {
      starts[i] = line + i * line_step < lines ? starts[i] : starts[0];
    }
    maybe<T> mine[step::lines];
    detail::fold_part<step>(input, plan.places, starts,
                            interleaves ? line_part{first, end, plan.parts * step::places}
                                        : line_part{first, min_of(first + plan.part_length, end), step::places},
                            mine, op);
#pragma unroll
    for (int i = 0; i < step::lines; ++i) {
      if constexpr (Source::has_indices && Kind == step_kind::run_across_lines) {
        mine[i].value.move_by(plan.tile_lines.divide(line + i)); // the run may have gone on into later rows
      }
      totals[part * tile_lines + line + i * line_step] = mine[i].value;
    }
  }
  __syncthreads();
  const bool are_all_busy = begin + (plan.parts - 1) * part_spacing < end;
  detail::fold_parts<Source::has_indices>(
      totals, are_all_busy ? plan.parts : static_cast<int>(divide_up(end - begin, part_spacing)), plan.tile_lines,
      lines, op);

#pragma unroll 1
  for (int i = thread_index(); i < lines; i += Tuning::threads) {
    if (partials != nullptr) {
      partials[tile_along * plan.line_count + first_line + i] = totals[i];
    } else {
      detail::store(out, plan.outputs.offset_of(first_line + i), op(init, totals[i]));
    }
  }
}

// Kinds that come to the same share a kernel.
template <class Tuning, step_kind Kind, class Source, class Out, class T, class Op>
constexpr auto kernel_for() {
  return reduce_along_kernel<Tuning, (Tuning::elements(Kind) > 1 ? Kind : step_kind::element), Source, Out, T, Op>;
}

// Partial totals are few, and get only the plainest kernel.
template <class T>
struct partials_tuning : reduce_along_tuning<T, T> {
  __host__ __device__ static constexpr int elements(step_kind /*kind*/) { return 1; }
  __host__ __device__ static constexpr int batch(step_kind /*kind*/) {
    return reduce_along_tuning<T, T>::batch(step_kind::element);
  }
};

// `lines` is merged.
template <class Tuning, class Source, class Out, class T, class Op>
// NOLINTNEXTLINE(misc-no-recursion): each pass makes the lines dozens of times shorter
void reduce_lines(gpu_call& call, const Source& input, const strided_lines& lines, const any_axes& outputs,
                  index_t most_partials, bool overlaps, Out out, const T& init, Op op) {
  if (detail::try_line_teams(call, input, lines, outputs, overlaps, out, init, op)) {
    return;
  }
  const reduce_plan plan =
      detail::plan_reduce<Tuning>(call, lines, outputs, may_interleave_v<Source, Op>, most_partials);
  const index_t tiles_along = plan.tiles_along();
  const scratch<T> partials(call, tiles_along > 1 ? tiles_along * plan.line_count : 0);
  const std::array kernels{detail::kernel_for<Tuning, step_kind::element, Source, Out, T, Op>(),
                           detail::kernel_for<Tuning, step_kind::run_across_lines, Source, Out, T, Op>(),
                           detail::kernel_for<Tuning, step_kind::run_along_line, Source, Out, T, Op>(),
                           detail::kernel_for<Tuning, step_kind::several_lines, Source, Out, T, Op>()};
  const grid launched{divide_up(plan.line_count, plan.tile_lines.value()) * tiles_along, Tuning::threads,
                      sizeof(T) * tile_totals<T>::place_of(plan.parts * plan.tile_lines.value()), overlaps};
  detail::launch(call, kernels[static_cast<std::size_t>(plan.kind)], launched, input, plan, partials.data(), out, init,
                 op);
  if (tiles_along > 1) {
    any_axes rows;
    rows[most_axes - 2] = {tiles_along, plan.line_count};
    rows[most_axes - 1] = {plan.line_count, plan.line_count > 1 ? 1 : 0};
    strided_lines columns(rows, 1U << (most_axes - 2));
    detail::merge_axes(columns.along);
    detail::reduce_lines<partials_tuning<T>>(call, detail::source_of<T>(detail::as_input(partials.data())), columns,
                                             outputs, most_partials - tiles_along * plan.line_count, true, out, init,
                                             op);
  }
}

template <class Config, class Element, class Unary, class Out, class T, class Op>
void run_reduce_along(tuned_strategy<Config> strategy, gpu_call& call, const Element* data, strided_lines lines,
                      Unary unary, Out out, const T& init, Op op) {
  const auto input = detail::source_of<T>(detail::carried<false>(data), unary);
  using source_type = std::decay_t<decltype(input)>;
  if constexpr (std::is_same_v<Unary, identity> || !may_interleave_v<source_type, Op>) {
    if (lines.are_dense_rows()) {
      detail::run_segmented_reduce(strategy, call, detail::transformed<false, T>(data, unary),
                                   detail::segments_of(lines), out, init, op);
      return;
    }
  }
  any_axes outputs = detail::dense_axes(lines.across);
  detail::sort_axes(lines.across, outputs);
  detail::merge_axes(lines.across); // the lines keep their numbers, so the outputs need not merge with them
  if constexpr (Op::commutes) {
    detail::sort_axes(lines.along);
  }
  detail::merge_axes(lines.along);

  const index_t input_bytes = min_of(lines.count() * lines.length(), index_t{1} << 40) * size_of<Element>;
  detail::reduce_lines<reduce_along_tuning<typename source_type::element_type, T>>(
      call, input, lines, outputs, detail::promised_scratch(input_bytes) / size_of<T>, false, out, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
