// How the tuned reduce along axes cuts its work. It depends on extents and strides alone, so the bits repeat.
#pragma once

#include <gpuprim/axes/index_map.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/strided_view.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// What a thread takes in one step: one element; a run of neighbours with one load; or an element from each of a few
// lines, which keeps as many bytes in flight where the shape allows no runs.
enum class step_kind : std::uint8_t { element, run_across_lines, run_along_line, several_lines };

template <class Element, class T>
struct reduce_along_tuning {
  static constexpr int threads = threads_that_fit(256, size_of<T>);
  static constexpr int most_totals = 1 << log2_of(128 / size_of<T>); // of a thread, which has one for each of its lines
  static constexpr int least_blocks = sizeof(T) <= 16 ? 4 : 1;       // on a multiprocessor
  static constexpr int least_for_several_lines = 8192;               // elements on a multiprocessor
  static constexpr int least_for_joined_rows = 32 * threads; // elements of a matrix, which then has tiles to itself

  __host__ __device__ static constexpr int elements(step_kind kind) {
    const int widest = elements_per_access<Element>;
    return kind == step_kind::run_along_line     ? widest
           : kind == step_kind::run_across_lines ? min_of(widest, +most_totals)
           : kind == step_kind::several_lines    ? min_of(min_of(widest, +most_totals), sizeof(T) <= 4 ? 8 : 4)
                                                 : 1;
  }

  // The steps whose loads are in flight together.
  __host__ __device__ static constexpr int batch(step_kind kind) {
    if (kind == step_kind::run_across_lines && sizeof(Element) == 4 && sizeof(T) == 4) {
      return 6; // these leave registers for more
    }
    return min_of(elements_in(64, max_of(elements(kind) * size_of<Element>, size_of<T> / 4)),
                  elements(kind) > 1 ? 4 : 8);
  }

  // Lines are cut into parts until there are so many threads on a multiprocessor,
  // and then further, until each has at most so many steps.
  static constexpr int least_threads = 1024;
  static constexpr int most_steps = 64;
  static constexpr int most_threads = 4096;        // which bounds the partial totals
  static constexpr int batches_for_one_launch = 4; // of a thread; they take as long as a second launch
};

struct reduce_plan {
  index_map line_starts;
  index_map places;  // within a line
  index_map outputs; // of the lines
  index_t line_count;
  index_t length;
  bool are_columns; // neighbouring threads then take neighbouring lines, and otherwise parts of the same line

  step_kind kind = step_kind::element;
  divisor tile_lines{1};
  divisor inner_slots{1}; // side by side, across the lines of columns or along a row
  int parts = 1;          // of each line, in a tile
  divisor tiles_across{1};
  index_t part_length = 0;

  [[nodiscard]] index_t tiles_along() const { return divide_up(length, part_length * parts); }
};

// A run across narrow columns may go on into the next row. Gives how many rows then hold a whole number of runs.
inline int rows_for_whole_runs(const axis& across, int run) {
  return static_cast<int>(run / greatest_common_divisor<index_t>(across.extent, run));
}

template <class Tuning>
step_kind choose_step(const gpu_call& call, const strided_lines& lines, bool may_interleave) {
  const axis across = lines.across.back();
  const axis along = lines.along.back();
  constexpr int run = Tuning::elements(step_kind::run_across_lines);
  const int rows = detail::rows_for_whole_runs(across, run);
  const bool rows_join = may_interleave && along.stride == across.extent && along.extent % rows == 0 &&
                         across.extent <= Tuning::threads * run / rows && lines.length() >= index_t{warp_size} * rows &&
                         lines.length() * across.extent >= Tuning::least_for_joined_rows;
  if (lines.are_columns() && across.stride == 1 && (rows == 1 || rows_join)) {
    return step_kind::run_across_lines;
  }
  if (!lines.are_columns() && along.stride == 1 && along.extent % Tuning::elements(step_kind::run_along_line) == 0) {
    return step_kind::run_along_line;
  }
  const bool is_large = lines.count() * lines.length() / call.multiprocessors() >= Tuning::least_for_several_lines;
  return is_large && lines.count() >= 4 * Tuning::elements(step_kind::several_lines) ? step_kind::several_lines
                                                                                     : step_kind::element;
}

// `lines` is merged.
template <class Tuning>
reduce_plan plan_reduce(const gpu_call& call, const strided_lines& lines, const any_axes& outputs, bool may_interleave,
                        index_t most_partials) {
  reduce_plan plan{index_map(lines.across),
                   index_map(lines.along),
                   index_map(outputs),
                   lines.count(),
                   lines.length(),
                   lines.are_columns(),
                   detail::choose_step<Tuning>(call, lines, may_interleave)};
  const int elements = Tuning::elements(plan.kind);
  const int batch = Tuning::batch(plan.kind);
  const int places_each = plan.kind == step_kind::run_along_line ? elements : 1;
  const int lines_each = elements / places_each;
  const int run_across = plan.kind == step_kind::run_across_lines ? elements : 1;
  const int layers = lines_each / run_across; // of threads, which a tile has side by side

  const index_t steps_in_line = plan.length / places_each;
  const index_t all_steps = plan.line_count * plan.length / elements / call.multiprocessors();
  const index_t steps = max_of(min_of<index_t>(all_steps / Tuning::least_threads, Tuning::most_steps),
                               max_of<index_t>(all_steps / Tuning::most_threads, batch));

  // A warp reads neighbouring memory if a layer has this many lines, and parts for the rest of its lanes.
  const int slot_count = Tuning::threads * run_across; // a slot is one part of one line
  const index_t lines_in_layer = divide_up(plan.line_count, layers);
  const index_t width = min_of(lines.across.back().extent, lines_in_layer);
  const int least_parts = detail::rows_for_whole_runs(lines.across.back(), run_across);
  const bool takes_whole_rows = width <= slot_count / 2 || least_parts > 1;
  const auto least_lines = static_cast<int>(!plan.are_columns  ? 1
                                            : takes_whole_rows ? width
                                                               : min_of(warp_size * run_across, slot_count));
  const index_t wanted_parts = max_of(divide_up(steps_in_line, steps),
                                      min_of<index_t>(warp_size * run_across / least_lines, steps_in_line / batch / 2));
  plan.parts = static_cast<int>(
      min_of<index_t>(round_up(wanted_parts, least_parts), slot_count / least_lines / least_parts * least_parts));
  if (!plan.are_columns) {
    plan.parts = 1 << log2_rounded_up(plan.parts);
  }
  const auto layer_lines = static_cast<int>(
      least_parts > 1 ? least_lines
                      : min_of<index_t>(slot_count / plan.parts / least_lines * least_lines, lines_in_layer));
  plan.tile_lines = divisor(layer_lines * layers);
  plan.inner_slots = divisor(plan.are_columns ? layer_lines : plan.parts);
  plan.tiles_across = divisor(static_cast<int>(min_of(divide_up(plan.line_count, layer_lines * layers), max_blocks)));

  const index_t steps_if_whole = divide_up(steps_in_line, plan.parts);
  const index_t tiles_along =
      steps_if_whole <= index_t{Tuning::batches_for_one_launch} * batch
          ? 1
          : max_of<index_t>(min_of((steps_if_whole + steps / 2) / steps, most_partials / plan.line_count), 1);
  plan.part_length = round_up(divide_up(steps_if_whole, tiles_along), tiles_along > 1 ? batch : 1) * places_each;
  return plan;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
