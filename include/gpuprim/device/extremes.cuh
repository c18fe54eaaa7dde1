// The totals and operators with which a reduce finds the first smallest or largest element.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// An element and its index. Only the placeholder that serves as `init` has a negative index.
template <class T>
struct located {
  T value;
  index_t index;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ located(const T& element, index_t position) : value(element), index{position} {}

  __device__ void move_by(index_t offset) { index += offset; }

  __device__ static located earlier(const located& a, const located& b) {
    return detail::either(a.index < b.index, a, b);
  }
};

// Reduce keeps the order of its operands, so the left one wins ties without a look at the indices.
template <bool Largest, class Less>
struct first_extreme {
  Less less;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ located<T> operator()(const located<T>& left, const located<T>& right) const {
    if (left.index < 0 || beats(right.value, left.value)) {
      return right;
    }
    return left;
  }

  // In the default order the first NaN is both extremes, as in NumPy.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  [[nodiscard]] __host__ __device__ bool beats(const T& later, const T& earlier) const {
    if constexpr (is_floating_v<T> && std::is_same_v<decltype(less.function.function), detail::less>) {
      const auto x = detail::convert<promoted_t<T>>(later);
      const auto best = detail::convert<promoted_t<T>>(earlier);
      return !(Largest ? x <= best : x >= best) && best == best; // NOLINT(misc-redundant-expression)
    } else {
      return Largest ? less(earlier, later) : less(later, earlier);
    }
  }
};

template <class T>
struct located_extremes {
  located<T> smallest;
  located<T> largest;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ located_extremes(const T& element, index_t position)
      : smallest(element, position), largest(element, position) {}

  __device__ void move_by(index_t offset) {
    smallest.move_by(offset);
    largest.move_by(offset);
  }

  __device__ static located_extremes earlier(located_extremes a, const located_extremes& b) {
    a.smallest = located<T>::earlier(a.smallest, b.smallest);
    a.largest = located<T>::earlier(a.largest, b.largest);
    return a;
  }
};

template <class Less>
struct first_extremes {
  Less less;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ located_extremes<T> operator()(located_extremes<T> left, const located_extremes<T>& right) const {
    left.smallest = first_extreme<false, Less>{less}(left.smallest, right.smallest);
    left.largest = first_extreme<true, Less>{less}(left.largest, right.largest);
    return left;
  }
};

template <class Less>
using first_smallest = first_extreme<false, Less>;
template <class Less>
using first_largest = first_extreme<true, Less>;

// The init of a search. There is no placeholder for a type that may own memory, so then it holds the first element.
template <template <class> class Found, bool OnHost, class In>
auto nothing_found([[maybe_unused]] In first) {
  using element = carried_t<OnHost, value_t<In>>;
  if constexpr (std::is_trivially_copyable_v<element>) {
    return Found<element>(blank<element>(), -1);
  } else {
    return Found<element>(detail::load(first, 0), -1);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
