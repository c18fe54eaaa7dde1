// The elementwise calls as the policy's own transform, with an input that computes or an output that acts.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/iterators/zip_view.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/predicates.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// As in the standard library, an _n form does nothing if n is negative.
template <class Count>
index_t checked_length(Count n) {
  return max_of<index_t>(detail::checked_count("n", n, INT64_MIN), 0);
}

template <bool OnHost, class In, class Function>
struct call_on_reference {
  In in;
  mutable Function function;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t i) const {
    auto&& element = zip_view_of<OnHost, In, true>::of(*(in + i));
    static_cast<void>(invoker<OnHost>::invoke(function, element));
  }
};

// The function reads a struct field by field, and a wide one is then fastest with a thread to itself.
template <class In, class Strategy, int Bytes = std::is_pointer_v<In> ? size_of<std::remove_pointer_t<In>> : 0>
using visitor_strategy_t =
    std::conditional_t<std::is_same_v<Strategy, tuned_strategy<>> && (Bytes > 8) && Bytes != widest_access,
                       naive_strategy<>, Strategy>;

template <class Policy, class In, class Function>
In dispatch_for_each(const Policy& policy, In first, const device_size& size, Function function) {
  detail::execute_on_range<Function>(
      policy, size, {detail::region_of("first", first, size)}, [&](auto strategy, auto& call) {
        using action = call_on_reference<is_host_policy_v<Policy>, decltype(detail::as_output(first)), Function>;
        detail::run_at_each_index(visitor_strategy_t<input_t<In>, decltype(strategy)>{}, call, size,
                                  action{detail::as_output(first), function}, detail::as_output(first));
      });
  return first + size.most();
}

template <class Function>
struct without_index {
  Function function;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ auto operator()(index_t /*index*/) const { return function(); }
};

// first[i] = function(i), or function().
template <bool TakesIndex, class Policy, class Out, class Function>
Out dispatch_generate(const Policy& policy, Out first, const device_size& size, Function function) {
  const region output = detail::region_of("first", first, size);
  detail::require_apart(output, output.of_count());
  detail::execute_on_range<Function>(policy, size, {output}, [&](auto strategy, auto& call) {
    using plain = user_function<is_host_policy_v<Policy>, Function>;
    detail::run_transform(strategy, call, size, detail::as_output(first),
                          std::conditional_t<TakesIndex, plain, without_index<plain>>{plain{function}},
                          output_indices{});
  });
  return first + size.most();
}

template <class T>
struct arithmetic_series {
  T init;
  T step;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(index_t i) const {
    if constexpr (is_number_v<T>) {
      using number = std::conditional_t<std::is_integral_v<T>, wrapping_t<T>, promoted_t<T>>;
      return detail::convert<T>(detail::convert<number>(init) + detail::convert<number>(step) * static_cast<number>(i));
    } else {
      return init + step * static_cast<std::size_t>(i);
    }
  }
};

// The new value where the predicate accepts, and otherwise the element, both as the output's type.
template <class In, class Out, class Predicate, class New>
struct replacement {
  using result = std::conditional_t<is_storable_v<value_t<Out>>, value_t<Out>, value_t<In>>;

  Predicate accepts;
  New new_value;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Judged>
  __host__ __device__ result operator()(const value_t<In>& element, const Judged& judged) const {
    if (accepts(judged)) {
      return detail::convert<result>(new_value());
    }
    return detail::convert<result>(element);
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ result operator()(const value_t<In>& element) const { return (*this)(element, element); }
};

template <class Policy, class In, class Out, class Predicate, class T>
auto replacing(Predicate predicate, const T& new_value) {
  auto accepts = detail::checked_predicate<Policy>(predicate);
  return replacement<In, Out, decltype(accepts), decltype(detail::always(new_value))>{accepts,
                                                                                      detail::always(new_value)};
}

// An operator for two inputs, whose output then acts on both elements.
template <class A, class B>
struct both {
  A first;
  B second;
};

struct take_both {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ both<A, B> operator()(const A& first, const B& second) const {
    return {first, second};
  }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
