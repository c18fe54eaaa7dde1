// The axes that a call is given, and their checks.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/runtime/checks.cuh>

#include <array>
#include <string>

namespace gpuprim {
namespace detail {

inline constexpr std::size_t most_axes = 8;

struct axes_access;

// Gives an axis as a number from the front. A negative one counts from the end.
template <class Integer>
int checked_axis(const char* name, Integer given, int rank) {
  const index_t axis = detail::checked_count(name, given, -rank, rank - 1);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

} // namespace detail

/// A list of axes, such as `axes{0, 2, 3}`. A negative one counts from the end.
class axes {
public:
  /// Takes any number of integers, of any types.
  template <class... Integers, class = std::enable_if_t<(std::is_convertible_v<Integers, long> && ...)>>
  explicit axes(Integers... numbers) {
    (append(numbers), ...);
  }

  /// Takes a range in host memory, for a list whose length is known only when the program runs.
  template <class Iterator, class = std::enable_if_t<!std::is_convertible_v<Iterator, long>>>
  axes(Iterator first, Iterator last) {
    for (; first != last; ++first) {
      append(*first);
    }
  }

private:
  friend struct detail::axes_access;

  template <class Integer>
  void append(Integer number) {
    if (count_ == detail::most_axes) {
      detail::refuse("axes has more than " + std::to_string(detail::most_axes) + " entries");
    }
    numbers_[count_++] = detail::checked_count("an axis", number, INT64_MIN);
  }

  std::array<detail::index_t, detail::most_axes> numbers_{};
  std::size_t count_ = 0;
};

namespace detail {

// Different axes of one mdspan, numbered from the front.
struct axis_order {
  std::array<int, most_axes> numbers{};
  std::size_t size = 0;
  unsigned set = 0; // a bit for each
};

struct axes_access {
  static axis_order checked(const axes& given, int rank) {
    axis_order order;
    for (; order.size < given.count_; ++order.size) {
      const int axis = detail::checked_axis("an axis", given.numbers_[order.size], rank);
      if ((order.set >> axis & 1U) != 0) {
        detail::refuse("axes names axis " + std::to_string(axis) + " twice");
      }
      order.numbers[order.size] = axis;
      order.set |= 1U << axis;
    }
    return order;
  }
};

} // namespace detail
} // namespace gpuprim
