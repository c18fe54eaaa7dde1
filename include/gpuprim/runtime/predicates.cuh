// The predicates that searches and selections make of their arguments.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/types/foreign_names.cuh>

namespace gpuprim::detail {

// A value as it is, or the one that a reference into a Thrust vector stands for.
template <class T>
auto value_of(const T& value) {
  if constexpr (template_of<T>::is("thrust", "device_reference")) {
    return static_cast<value_t<T>>(value);
  } else {
    return value;
  }
}

template <class T>
struct equals_value {
  T value;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Element>
  __host__ __device__ bool operator()(const Element& element) const {
    return equal_to{}(element, value);
  }
};

template <class T>
auto equals(const T& value) {
  return equals_value<decltype(detail::value_of(value))>{detail::value_of(value)};
}

template <class T>
struct constant_result {
  T value;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Ignored>
  __host__ __device__ T operator()(const Ignored&... /*elements*/) const {
    return value;
  }
};

template <class T>
auto always(const T& value) {
  return constant_result<decltype(detail::value_of(value))>{detail::value_of(value)};
}

// The user's predicate. If the policy cannot call it, another stands in, so that can_call's message is the only error.
template <class Policy, class Predicate>
auto checked_predicate([[maybe_unused]] Predicate predicate) {
  if constexpr (can_call<Policy, Predicate>()) {
    return callable<is_host_policy_v<Policy>, bool, Predicate>{predicate};
  } else {
    return callable<is_host_policy_v<Policy>, bool, constant_result<bool>>{{false}};
  }
}

template <class Callable>
struct negation {
  Callable accepts;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class... Elements>
  __host__ __device__ bool operator()(const Elements&... elements) const {
    return !accepts(elements...);
  }
};

template <class Policy, class Predicate>
auto negated(Predicate predicate) {
  return negation<decltype(detail::checked_predicate<Policy>(predicate))>{detail::checked_predicate<Policy>(predicate)};
}

} // namespace gpuprim::detail
