// Sizes that stay on the device. One call can then feed the next with no wait, and in one graph.
//
//   gpuprim::copy_if_into(policy, x, x + n, kept, count, predicate);
//   gpuprim::reduce_into(policy, kept, gpuprim::up_to(kept + n, count), sum);
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/traits.cuh>

namespace gpuprim {
namespace detail {

template <class Iterator>
struct range_end {
  Iterator last;
  device_size count;

  template <class Same, class = std::enable_if_t<std::is_same_v<Same, Iterator>>>
  range_end(Same given) : last(given) {}

  range_end(Iterator given, const device_size& size) : last(given), count(size) {}

  // Such as from T* to const T*.
  template <class Other, class = std::enable_if_t<std::is_convertible_v<Other, Iterator>>>
  range_end(const range_end<Other>& other) : last(other.last), count(other.count) {}
};

template <class Policy, class Iterator>
device_size checked_range(Iterator first, const range_end<Iterator>& end) {
  if (spans_ranks_v<Policy> && !end.count.is_known()) {
    detail::refuse("last comes from up_to, which only calls on one GPU take");
  }
  return end.count.at_most(detail::checked_size(first, end.last));
}

} // namespace detail

/// The `last` of an input range whose `first` is an Iterator: another one, or what up_to gives.
template <class Iterator>
using last_t = non_deduced_t<detail::range_end<Iterator>>;

/// Stands for `last`, in a range that has *count elements, clamped to [0, last - first]. `count` points to an integer
/// that the policy can reach, and is read in stream order. Nothing past it is read or written. An output's end that the
/// host cannot know is that of the whole range.
template <class Iterator, class Count>
last_t<Iterator> up_to(Iterator last, Count count) {
  static_assert(std::is_pointer_v<detail::input_t<Count>>, "gpuprim: up_to takes a pointer to the count");
  detail::region_of("count", count, 1);
  return {last, {INT64_MAX, detail::as_input(count)}};
}

} // namespace gpuprim
