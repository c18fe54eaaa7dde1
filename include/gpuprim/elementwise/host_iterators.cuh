// Copy with an iterator that only the host can follow, such as one of a std::list or a stream. The host walks it, and
// its elements pass through an array in host memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/elementwise/copy.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/foreign_names.cuh>
#include <gpuprim/up_to.cuh>

#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Iterator, class = void>
inline constexpr bool has_random_access_v = false;
template <class Iterator>
inline constexpr bool has_random_access_v<Iterator, std::void_t<decltype(std::declval<Iterator>() + index_t{1})>> =
    true;

template <class Iterator, class = void>
inline constexpr bool can_subtract_v = false;
template <class Iterator>
inline constexpr bool
    can_subtract_v<Iterator, std::void_t<decltype(std::declval<Iterator>() - std::declval<Iterator>())>> = true;

template <class Iterator>
using base_t = std::decay_t<decltype(std::declval<Iterator>().base())>;

// Those without random access, those of std::vector<bool> and std::deque, and the reverse ones of any host container.
template <class Iterator, bool IsReversed = false>
constexpr bool is_for_host_only() {
  using kind = template_of<Iterator>;
  if constexpr (kind::is("std", "reverse_iterator") || kind::is("cuda::std", "reverse_iterator") ||
                kind::is("thrust", "reverse_iterator")) {
    return detail::is_for_host_only<base_t<Iterator>, true>();
  } else if constexpr (wraps_pointer_v<Iterator>) {
    return IsReversed && std::is_pointer_v<base_t<Iterator>>;
  } else {
    return !has_random_access_v<Iterator> || kind::is("std", "_Deque_iterator") ||
           std::is_same_v<Iterator, std::vector<bool>::iterator> ||
           std::is_same_v<Iterator, std::vector<bool>::const_iterator>;
  }
}

// std::vector<bool> is no array.
template <class In>
using collected_elements =
    std::vector<std::conditional_t<std::is_same_v<value_t<In>, bool>, unsigned char, value_t<In>>>;

template <class Policy, class In, class Out>
Out copy_to_any(const Policy& policy, In first, const device_size& size, Out out, [[maybe_unused]] result kind) {
  if constexpr (is_for_host_only<Out>()) {
    using element = carried_t<is_host_policy_v<Policy>, value_t<In>>;
    const index_t count = detail::size_on_host(policy, size);
    host_call on_host;
    const scratch<element, host_call> elements(on_host, count, detail::as_input(first));
    detail::copy_to_range(policy, detail::carried_input<is_host_policy_v<Policy>>(first), count, elements.data(),
                          result::is_returned);
    for (index_t i = 0; i < count; ++i, ++out) {
      *out = detail::unboxed(elements.data()[i]);
    }
    return out;
  } else {
    detail::copy_to_range(policy, detail::as_input(first), size, detail::as_output(out), kind);
    return out + size.most();
  }
}

// The stream's earlier work may still be writing what the host is about to read.
template <class Policy>
void wait_for_earlier_work(const Policy& policy) {
  detail::execute(policy, {}, [](auto /*strategy*/, auto& /*call*/) {}, result::is_returned);
}

// A call that has collected its input waits, since that array ends with it.
template <class Policy, class In, class Out>
Out dispatch_copy(const Policy& policy, In first, const range_end<In>& end, Out out) {
  if constexpr (is_for_host_only<In>()) {
    if constexpr (can_subtract_v<In>) {
      detail::checked_size(first, end.last);
    }
    detail::wait_for_earlier_work(policy);
    const collected_elements<In> elements(first, end.last);
    return detail::copy_to_any(policy, elements.data(), end.count.at_most(static_cast<index_t>(elements.size())), out,
                               result::is_returned);
  } else {
    return detail::copy_to_any(policy, first, detail::checked_range<Policy>(first, end), out, result::stays_in_memory);
  }
}

template <class Policy, class In, class Out>
Out dispatch_copy_n(const Policy& policy, In first, index_t count, Out out) {
  if constexpr (is_for_host_only<In>()) {
    detail::wait_for_earlier_work(policy);
    collected_elements<In> elements;
    for (index_t i = 0; i < count; ++i) {
      elements.push_back(i == 0 ? *first : *++first); // one step more would take an element from a stream
    }
    return detail::copy_to_any(policy, elements.data(), count, out, result::is_returned);
  } else {
    return detail::copy_to_any(policy, first, count, out, result::stays_in_memory);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
