// Arrays of any rank and strides, and a serial walk over them.
#pragma once

#include "random.hpp"

#include <cuda/std/mdspan>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace test {

struct strided {
  std::vector<std::int64_t> extents;
  std::vector<std::int64_t> strides;

  // Dense and row-major.
  explicit strided(const std::vector<std::int64_t>& given) : extents(given), strides(given.size(), 1) {
    for (std::size_t i = extents.size(); i > 1; --i) {
      strides[i - 2] = strides[i - 1] * extents[i - 1];
    }
  }

  [[nodiscard]] int rank() const { return static_cast<int>(extents.size()); }

  [[nodiscard]] std::int64_t size() const {
    return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>{});
  }

  // The offset of the element with this number in row-major order.
  [[nodiscard]] std::int64_t at(std::int64_t index) const {
    std::int64_t offset = 0;
    for (int i = rank() - 1; i >= 0; --i) {
      offset += index % extents[i] * strides[i];
      index /= extents[i];
    }
    return offset;
  }

  [[nodiscard]] std::int64_t span() const { return size() > 0 ? at(size() - 1) + 1 : 0; }

  // Only these axes, in this order.
  [[nodiscard]] strided picked(const std::vector<int>& axes) const {
    strided result({});
    for (const int axis : axes) {
      result.extents.push_back(extents[axis]);
      result.strides.push_back(strides[axis]);
    }
    return result;
  }

  [[nodiscard]] strided without(const std::vector<int>& axes) const {
    std::vector<int> others;
    for (int axis = 0; axis < rank(); ++axis) {
      if (std::count(axes.begin(), axes.end(), axis) == 0) {
        others.push_back(axis);
      }
    }
    return picked(others);
  }

  [[nodiscard]] std::string describe() const {
    std::string text;
    for (int i = 0; i < rank(); ++i) {
      text += " " + std::to_string(extents[i]) + ":" + std::to_string(strides[i]);
    }
    return text;
  }

  // Any further axes have one element.
  template <std::size_t Rank = 8, class T>
  auto over(T* data) const {
    cuda::std::array<std::int64_t, Rank> all_extents{};
    cuda::std::array<std::int64_t, Rank> all_strides{};
    for (std::size_t i = 0; i < Rank; ++i) {
      all_extents[i] = i < extents.size() ? extents[i] : 1;
      all_strides[i] = i < extents.size() ? strides[i] : 1;
    }
    using shape = cuda::std::dextents<std::int64_t, Rank>;
    return cuda::std::mdspan<T, shape, cuda::std::layout_stride>(
        data, cuda::std::layout_stride::mapping<shape>(shape(all_extents), all_strides));
  }
};

inline std::vector<int> random_order(random& generator, int count) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 1; i < count; ++i) {
    std::swap(order[i], order[generator.between(0, i)]);
  }
  return order;
}

// Half of the shapes have extents that suit wide loads.
inline std::vector<std::int64_t> random_extents(random& generator, std::int64_t most) {
  const auto rank = static_cast<int>(generator.bits() % 4 == 0 ? generator.between(1, 8) : generator.between(2, 4));
  const std::int64_t multiple = generator.bits() % 2 == 0 ? 1 : 2 << generator.between(0, 3);
  std::vector<std::int64_t> extents(rank);
  std::int64_t left = generator.bits() % 4 == 0 ? generator.size_up_to(most) : most;
  const std::vector<int> order = random_order(generator, rank);
  for (const int axis : order) {
    const std::int64_t extent =
        axis == order.back() ? left : generator.size_up_to(rank > 4 ? std::min<std::int64_t>(left, 9) : left);
    extents[axis] = extent > multiple ? extent - extent % multiple : extent;
    left /= extents[axis];
  }
  return extents;
}

// Half of the layouts are dense and row-major. The others have their axes in any order, and may be padded.
inline strided random_layout(random& generator, const std::vector<std::int64_t>& extents, bool may_broadcast) {
  strided layout(extents);
  if (generator.bits() % 2 == 0) {
    std::int64_t stride = generator.bits() % 8 == 0 ? 2 : 1;
    for (const int axis : random_order(generator, layout.rank())) {
      const bool broadcasts = may_broadcast && generator.bits() % 8 == 0;
      layout.strides[axis] = broadcasts ? 0 : stride;
      stride = broadcasts ? stride : stride * extents[axis] + (generator.bits() % 4 == 0 ? stride : 0);
    }
  }
  return layout;
}

} // namespace test
