// Transpose in place, for any shape and policy, one panel at a time.
//
// A wide matrix is cut into panels of columns, and a few columns that are left over. Each row of a panel is a slot.
//
//   a0 b0 c0 r0                                                        a^T
//   a1 b1 c1 r1   ->   a0 a1 b0 . b1 c0 c1 .   ->   through scratch    b^T   then r^T
//                                                                      c^T
//
// Transposing the matrix of slots brings each panel's rows together. Each panel then goes to scratch, and the policy's
// own transpose brings it back. A tall matrix takes the same steps backwards.
//
// Cost: three reads and three writes of the matrix, and scratch for one panel and the leftover columns.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/transpose/host.cuh>
#include <gpuprim/transpose/naive.cuh>
#include <gpuprim/transpose/shared_memory.cuh>
#include <gpuprim/transpose/slots.cuh>
#include <gpuprim/transpose/tuned.cuh>
#include <gpuprim/transpose/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Defined in custom_policy/.
template <class Strategy, class Base, class In, class Out>
void run_transpose(custom_strategy<Strategy, Base> strategy, gpu_call& call, In in, Out out, matrix_shape shape);

// More panels need less scratch but more launches. A warp has a lane for each.
inline index_t panel_count(index_t bytes) {
  constexpr index_t mebibyte = index_t{1} << 20;
  return bytes >= 512 * mebibyte ? 32 : min_of<index_t>(divide_up(bytes, mebibyte), 16);
}

template <class Strategy, class Call, class Data>
void transpose_by_panels(Strategy strategy, Call& call, Data data, matrix_shape shape, index_t panels) {
  using element = value_t<Data>;
  const index_t height = min_of(shape.rows, shape.cols);
  const index_t length = max_of(shape.rows, shape.cols);
  const index_t per_word =
      panels > 1 && length / panels >= widest_access ? elements_in(widest_access, size_of<element>) : 1;
  const index_t width = length / panels / per_word * per_word;
  const index_t leftover = length - panels * width;

  const scratch<element, Call> panel(call, height * width, data);
  const scratch<element, Call> rest(call, height * leftover, data);
  const slot_range<element*> panel_rows{panel.data(), width};
  const slot_range<element*> rest_rows{rest.data(), leftover};
  const slot_range<Data> leftover_columns{data + panels * width, leftover, 1, panels * width};
  const auto slots_from = [&](index_t index) {
    return slot_range<Data>{data, width, panels, leftover, index * height};
  };
  const auto group_size = static_cast<int>(panels); // so that the stations just fill the panel's scratch
  const auto turned = [&](index_t index) { return data + index * width * height; };

  if (shape.rows <= shape.cols) {
    if (leftover > 0) {
      detail::copy_slots(call, rest_rows, leftover_columns, height);
    }
    if (panels > 1) {
      detail::transpose_slots(call, slots_from(0), {height, panels, group_size}, panel.data());
    }
    for (index_t index = 0; index < panels; ++index) {
      detail::copy_slots(call, panel_rows, slots_from(index), height);
      detail::run_transpose(strategy, call, detail::as_input(panel.data()), turned(index), matrix_shape{height, width});
    }
    if (leftover > 0) {
      detail::run_transpose(strategy, call, detail::as_input(rest.data()), turned(panels),
                            matrix_shape{height, leftover});
    }
  } else {
    if (leftover > 0) {
      detail::run_transpose(strategy, call, detail::as_input(turned(panels)), rest.data(),
                            matrix_shape{leftover, height});
    }
    for (index_t index = panels - 1; index >= 0; --index) {
      detail::run_transpose(strategy, call, detail::as_input(turned(index)), panel.data(), matrix_shape{width, height});
      detail::copy_slots(call, slots_from(index), panel_rows, height);
    }
    if (panels > 1) {
      detail::transpose_slots(call, slots_from(0), {panels, height, group_size}, panel.data());
    }
    if (leftover > 0) {
      detail::copy_slots(call, leftover_columns, rest_rows, height);
    }
  }
}

template <class Strategy, class Call, class Data>
void run_transpose_in_place(Strategy strategy, Call& call, Data data, matrix_shape shape) {
  detail::transpose_by_panels(strategy, call, data, shape, detail::panel_count(shape.size() * size_of<value_t<Data>>));
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
