// The boxes of the tuned permute. A box spans the innermost axes of the input and those of the output, so that both
// are reached in long runs of neighbouring memory.
//
// Types play no part here. What stays together in both arrays, up to 16 bytes of it, is a unit. Units of one or two
// bytes are loaded and stored in 4-byte words where the shape allows that.
#pragma once

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/axes/by_transpose.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/runtime/strided_view.cuh>

#include <array>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct box_tuning {
  static constexpr int threads = detail::large_block(256);
  static constexpr int blocks_per_multiprocessor = 2;
  __host__ __device__ static constexpr int words_per_thread(int unit_bytes, int word_bytes) {
    return unit_bytes < word_bytes ? 8 : min_of(128 / word_bytes, 16);
  }
  static constexpr int output_run_factor = 2; // a partly written sector costs more than one that is partly read
  static constexpr int most_boxes_apart = 512;
  static constexpr int least_elements = 8 * 1024; // for each multiprocessor; fewer do not pay for the tables
};

inline constexpr std::size_t most_box_axes = most_axes + 1; // the last is for the units of an element

// Strides count units.
struct box_axis {
  index_t extent;
  index_t from;
  index_t to;
  int side = 1; // of a box
  int staged = 0;
};

// The innermost comes first. One side of a box, as a thread walks it.
struct box_walk {
  struct step {
    divisor side{1};
    index_t global = 0;
    int staged = 0;
  };
  step steps[most_box_axes];
  int count = 0;
};

// The boxes along an axis. The last is moved back to end with the axis, so that all boxes are alike.
struct box_grid {
  struct step {
    divisor boxes{1};
    int side = 0;
    index_t last_start = 0;
    index_t from = 0;
    index_t to = 0;
  };
  step steps[most_box_axes];
  int count = 0;
};

struct box_plan {
  box_walk loads;
  box_walk stores;
  box_grid grid;
  index_t boxes = 1;
  int units = 1;
  int staged_units = 1;
  bool is_near = true; // whether every offset within a box fits in 32 bits
};

class box_planner {
public:
  box_planner(const permutation& moved, int element_bytes, std::uintptr_t in, std::uintptr_t out)
      : addresses_(in | out) {
    axis_list<most_box_axes> from;
    axis_list<most_box_axes> to;
    for (std::size_t i = 0; i < most_axes; ++i) {
      from[i] = {moved.from[i].extent, moved.from[i].stride * element_bytes};
      to[i] = {moved.to[i].extent, moved.to[i].stride * element_bytes};
    }
    from.back() = to.back() = {element_bytes, element_bytes > 1 ? 1 : 0};
    const std::size_t rank = detail::merge_axes(to, from);

    const bool has_run = from.back().stride == 1 && to.back().stride == 1;
    std::uint64_t multiples = addresses_ | widest_access | (has_run ? to.back().extent : 1);
    for (std::size_t i = 0; i + 1 < most_box_axes; ++i) {
      multiples |= from[i].stride | to[i].stride;
    }
    unit_bytes_ = static_cast<int>(multiples & -multiples);
    for (std::size_t i = most_box_axes; i-- > most_box_axes - rank;) {
      const box_axis each = has_run && i + 1 == most_box_axes
                                ? box_axis{to[i].extent / unit_bytes_, 1, 1}
                                : box_axis{to[i].extent, from[i].stride / unit_bytes_, to[i].stride / unit_bytes_};
      if (each.extent > 1) {
        by_output_[count_] = by_input_[count_] = count_;
        axes_[count_++] = each;
      }
    }
    const auto reach = [&](int axis) { return reach_of(axes_[axis].from); };
    for (int next = 1; next < count_; ++next) {
      for (int i = next; i > 0 && reach(by_input_[i]) < reach(by_input_[i - 1]); --i) {
        std::swap(by_input_[i], by_input_[i - 1]);
      }
    }

    word_bytes_ = max_of(unit_bytes_, 4);
    fit_box();
    if (!has_whole_words(by_input_, &box_axis::from) || !has_whole_words(by_output_, &box_axis::to)) {
      word_bytes_ = unit_bytes_;
      fit_box();
    }
  }

  [[nodiscard]] int unit_bytes() const { return unit_bytes_; }
  [[nodiscard]] int word_bytes() const { return word_bytes_; }

  box_plan plan() {
    box_plan plan;
    plan.units = static_cast<int>(volume());
    plan.staged_units = lay_out_staged();
    plan.loads = walk(by_input_, &box_axis::from, plan.is_near);
    plan.stores = walk(by_output_, &box_axis::to, plan.is_near);
    const order taken = order_of_boxes();
    for (int i = 0; i < count_; ++i) {
      const box_axis& each = axes_[taken[i]];
      if (const index_t boxes = divide_up(each.extent, each.side); boxes > 1) {
        plan.boxes *= boxes;
        plan.grid.steps[plan.grid.count++] = {divisor(static_cast<int>(min_of<index_t>(boxes, INT32_MAX))), each.side,
                                              each.extent - each.side, each.from, each.to};
      }
    }
    return plan;
  }

private:
  using order = std::array<int, most_box_axes>;

  [[nodiscard]] int per_word() const { return word_bytes_ / unit_bytes_; }

  [[nodiscard]] index_t volume() const {
    index_t units = 1;
    for (int i = 0; i < count_; ++i) {
      units *= axes_[i].side;
    }
    return units;
  }

  // Boxes that cut one run share the sectors at the cut, so they must be taken at about the same time. They follow the
  // output, unless that would part the input's neighbours for long.
  [[nodiscard]] order order_of_boxes() const {
    order taken = by_output_;
    int inner = 0;
    while (inner + 1 < count_ && axes_[by_input_[inner]].side == axes_[by_input_[inner]].extent) {
      ++inner;
    }
    index_t apart = 1;
    for (int i = 0; i < by_input_[inner]; ++i) {
      apart *= divide_up(axes_[i].extent, axes_[i].side);
    }
    for (int i = by_input_[inner]; i > 0 && apart > box_tuning::most_boxes_apart; --i) {
      std::swap(taken[i], taken[i - 1]);
    }
    return taken;
  }

  // Grows the box until it spans about `wanted` units of the innermost axes. It cuts an axis evenly, and if possible
  // between sectors, or else between words.
  void span(const order& innermost_first, int wanted) {
    int run = 1;
    for (int i = 0; i < count_ && run < wanted; ++i) {
      box_axis& each = axes_[innermost_first[i]];
      int multiple = sector_bytes / power_of_two_factor(run * unit_bytes_, sector_bytes);
      // Only a long side is worth rounding to sectors.
      const int most = max_of(wanted / run / 2, word_bytes_ / power_of_two_factor(run * unit_bytes_, word_bytes_));
      while (each.extent % multiple != 0 || multiple > most) {
        multiple /= 2;
      }
      const index_t boxes = divide_up(each.extent, round_up(divide_up(wanted, run), multiple));
      each.side = max_of(each.side, static_cast<int>(round_up(divide_up(each.extent, boxes), multiple)));
      run = each.side < each.extent ? wanted : run * each.side;
    }
  }

  // The largest box whose runs in the two arrays are in proportion. Any room that is left goes to the output's.
  void fit_box() {
    const int room = box_tuning::threads * box_tuning::words_per_thread(unit_bytes_, word_bytes_) * per_word();
    const auto fits = [&](int in_run, int out_run) {
      for (box_axis& each : axes_) {
        each.side = 1;
      }
      span(by_input_, in_run);
      span(by_output_, out_run);
      return volume() <= room;
    };
    const auto longest = [&](int least, auto fits_with) {
      for (int step = room; step > 0; step /= 2) {
        least += least + step <= room && fits_with(least + step) ? step : 0;
      }
      return least;
    };
    const int both = longest(1, [&](int run) { return fits(run, run * box_tuning::output_run_factor); });
    fits(both, longest(both, [&](int run) { return fits(both, run); }));
  }

  // Whether each run of each box in this array starts and ends with a word.
  [[nodiscard]] bool has_whole_words(const order& innermost_first, index_t box_axis::* stride) const {
    std::uint64_t multiples = addresses_ / unit_bytes_;
    index_t run = 1;
    bool continues = true;
    for (int i = 0; i < count_; ++i) {
      const box_axis& each = axes_[innermost_first[i]];
      continues &= each.*stride == run;
      if (continues) {
        multiples |= each.side < each.extent ? run * each.extent : 0;
        run *= each.side;
        continues = each.side == each.extent;
      } else {
        multiples |= each.*stride;
      }
    }
    return (multiples | run) % per_word() == 0;
  }

  // A box is staged in the input's order. The first axis at which the output's order differs gets an odd stride, so
  // that the lanes of a store read from different banks. Gives the units that this takes.
  int lay_out_staged() {
    int shared_axes = 0;
    int together = 1;
    for (; shared_axes < count_ && by_input_[shared_axes] == shared_axes; ++shared_axes) {
      together *= axes_[shared_axes].side;
    }
    const int multiple = together * per_word() / greatest_common_divisor(together, per_word());
    int stride = 1;
    for (int i = 0; i < count_; ++i) {
      if (by_input_[i] == shared_axes && axes_[shared_axes].side > 1 && together * unit_bytes_ < line_bytes &&
          stride % multiple == 0) {
        stride = (stride / multiple | 1) * multiple;
      }
      axes_[by_input_[i]].staged = stride;
      stride *= axes_[by_input_[i]].side;
    }
    return stride;
  }

  box_walk walk(const order& innermost_first, index_t box_axis::* stride, bool& is_near) const {
    box_walk result;
    index_t reach = 0;
    for (int i = 0; i < count_; ++i) {
      if (const box_axis& each = axes_[innermost_first[i]]; each.side > 1) {
        result.steps[result.count++] = {divisor(each.side), each.*stride, each.staged};
        reach += (each.side - 1) * (each.*stride);
      }
    }
    is_near &= reach / per_word() <= UINT32_MAX;
    return result;
  }

  std::uintptr_t addresses_;
  std::array<box_axis, most_box_axes> axes_{}; // in the output's order, with the innermost first
  order by_input_{};
  order by_output_{};
  int count_ = 0;
  int unit_bytes_ = 1;
  int word_bytes_ = 1;
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
