// Permute, for any rank. Matrices that suit the tuned transpose go there, and other small arrays to small_permute.cuh.
//
// Otherwise a block loads a box of the array in the input's order, and stores it from shared memory in the output's
// (box_plan.cuh). All boxes are alike, so each thread works out once where its words lie, and the block then takes many
// boxes, by ticket, so that blocks stay close together in memory. The last box along an axis overlaps the one before
// it, and stores some of the same bytes again.
//
// Cost: one read and one write of the data.
#pragma once

#include <gpuprim/axes/box_plan.cuh>
#include <gpuprim/axes/by_transpose.cuh>
#include <gpuprim/axes/lines.cuh>
#include <gpuprim/axes/small_permute.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/single_pass/status_scratch.cuh>
#include <gpuprim/single_pass/tile_status.cuh>
#include <gpuprim/transpose.cuh>

#include <optional>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Bytes>
using unit_t = std::conditional_t<(Bytes < 4), small_word_t<Bytes>, memory_word<max_of(Bytes, 4)>>;

// Offsets in units, from the start of a box or of an array.
struct box_place {
  index_t global;
  int staged;
};

__device__ inline box_place place_in_box(const box_walk& walk, int unit) {
  box_place place{0, 0};
#pragma unroll 1
  for (int i = 0; i < walk.count; ++i) {
    const int outer = walk.steps[i].side.divide(unit);
    const int coordinate = unit - outer * walk.steps[i].side.value();
    place.global += coordinate * walk.steps[i].global;
    place.staged += coordinate * walk.steps[i].staged;
    unit = outer;
  }
  return place;
}

struct box_starts {
  index_t from;
  index_t to;
};

__device__ inline box_starts starts_of_box(const box_grid& grid, int number) {
  box_starts starts{0, 0};
#pragma unroll 1
  for (int i = 0; i < grid.count; ++i) {
    const box_grid::step& step = grid.steps[i];
    const int outer = step.boxes.divide(number);
    const index_t coordinate = min_of(index_t{number - outer * step.boxes.value()} * step.side, step.last_start);
    starts.from += coordinate * step.from;
    starts.to += coordinate * step.to;
    number = outer;
  }
  return starts;
}

template <int UnitBytes, int WordBytes, class Unit = unit_t<UnitBytes>, class Word = unit_t<WordBytes>>
__global__ void __launch_bounds__(box_tuning::threads, box_tuning::blocks_per_multiprocessor)
    permute_kernel(const Unit* in, Unit* out, box_plan plan, status_memory tickets) {
  constexpr int items = box_tuning::words_per_thread(UnitBytes, WordBytes);
  constexpr int per_word = WordBytes / UnitBytes;
  const auto unit_of = [](int item) { return (item * box_tuning::threads + thread_index()) * per_word; };

  // Places in shared memory take 16 bits each, to spare registers.
  unsigned from[items];
  unsigned to[items];
  packed<std::uint16_t, items> staged_at;
  packed<std::uint16_t, items * per_word> fetched_at;
#pragma unroll
  for (int item = 0; item < items; ++item) {
    const int unit = min_of(unit_of(item), plan.units - per_word);
    const box_place loaded = detail::place_in_box(plan.loads, unit);
    from[item] = static_cast<unsigned>(loaded.global / per_word);
    staged_at.set(item, static_cast<std::uint16_t>(loaded.staged / per_word));
#pragma unroll
    for (int i = 0; i < per_word; ++i) {
      const box_place stored = detail::place_in_box(plan.stores, unit + i);
      to[item] = i == 0 ? static_cast<unsigned>(stored.global / per_word) : to[item];
      fetched_at.set(item * per_word + i, static_cast<std::uint16_t>(stored.staged));
    }
  }

  int& ticket = shared_storage<int>();
  Unit* const staged = shared_array<Unit>() + line_bytes / UnitBytes;

  // The next box is on its way while this one is stored.
  Word words[items];
  const auto start_loading = [&](int number) {
    const box_starts starts = detail::starts_of_box(plan.grid, number);
#pragma unroll
    for (int item = 0; item < items; ++item) {
      words[item] = reinterpret_cast<const Word*>(in + starts.from)[from[item]];
    }
    return starts.to;
  };
  index_t next_start = start_loading(block_index());
  for (index_t number = block_index(); number < plan.boxes;) {
    if (thread_index() == 0) {
      ticket = detail::draw_ticket(tickets, static_cast<int>(plan.boxes));
    }
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (unit_of(item) < plan.units) {
        reinterpret_cast<Word*>(staged)[staged_at.get(item)] = words[item];
      }
    }
    __syncthreads();
    Unit* const start = out + next_start;
    number = index_t{block_count()} + ticket;
    if (number < plan.boxes) {
      next_start = start_loading(static_cast<int>(number));
    }
#pragma unroll
    for (int item = 0; item < items; ++item) {
      if (unit_of(item) < plan.units) {
        detail::store_tile<tile_layout<1, per_word, 1>>(
            start + std::size_t{to[item]} * per_word, 0, aligned_tile{},
            [&](int i) { return staged[fetched_at.get(item * per_word + i)]; });
      }
    }
    __syncthreads();
  }
}

// Gives false, and does nothing, if the strides are too long for the kernel's offsets.
template <class T>
bool try_boxes(gpu_call& call, const T* in, T* out, const permutation& moved) {
  box_planner planner(moved, size_of<T>, reinterpret_cast<std::uintptr_t>(in), reinterpret_cast<std::uintptr_t>(out));
  const box_plan plan = planner.plan();
  if (!plan.is_near || plan.boxes > INT32_MAX) {
    return false;
  }
  const status_scratch tickets(call, 1);
  const auto try_with = [&](auto unit, auto word) {
    using unit_type = decltype(unit);
    if constexpr (sizeof unit >= min_of<std::size_t>(alignof(T), widest_access)) {
      if (planner.unit_bytes() == sizeof unit && planner.word_bytes() == sizeof word) {
        const index_t resident = index_t{call.multiprocessors()} * box_tuning::blocks_per_multiprocessor;
        detail::launch(
            call, permute_kernel<sizeof unit, sizeof word>,
            {min_of(plan.boxes, resident), box_tuning::threads, line_bytes + sizeof unit * plan.staged_units},
            reinterpret_cast<const unit_type*>(in), reinterpret_cast<unit_type*>(out), plan, tickets.get());
        return true;
      }
    }
    return false;
  };
  return try_with(unit_t<16>{}, unit_t<16>{}) || try_with(unit_t<8>{}, unit_t<8>{}) ||
         try_with(unit_t<4>{}, unit_t<4>{}) || try_with(unit_t<2>{}, unit_t<4>{}) ||
         try_with(unit_t<1>{}, unit_t<4>{}) || try_with(unit_t<2>{}, unit_t<2>{}) || try_with(unit_t<1>{}, unit_t<1>{});
}

// The transposes have kernels for dense matrices of any shape, and for padded ones that fill their tiles.
inline bool suits_transpose(const matrix_shape& shape) {
  const bool has_plain_rows = shape.in.col == 1 && shape.out.row == 1;
  const bool is_copy = shape.size() == shape.cols && shape.in.col == 1 && shape.out.col == 1;
  return is_copy || shape.is_dense() || (has_plain_rows && min_of(shape.rows, shape.cols) >= 2 * warp_size);
}

template <class Config, class In, class Out>
void run_permute(tuned_strategy<Config> strategy, gpu_call& call, In in, Out out, const permutation& moved) {
  const std::optional<matrix_shape> shape = moved.as_matrices();
  if (!shape || !detail::suits_transpose(*shape)) {
    if (detail::size_of_axes(moved.to) / call.multiprocessors() < box_tuning::least_elements) {
      if (detail::try_small_permute(call, in, out, moved)) {
        return;
      }
    } else if constexpr (copies_bytes_v<Out, In>) {
      if (detail::try_boxes(call, in, out, moved)) {
        return;
      }
    }
  }
  if (shape) {
    detail::run_transpose(strategy, call, in, out, *shape);
  } else {
    detail::permute_by_transform(naive_strategy<>{}, call, in, out, moved);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
