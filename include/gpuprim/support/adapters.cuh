// What the derived algorithms are made of: iterators over functions of an index, and the default comparisons.
#pragma once

#include <gpuprim/support/accumulator.cuh>
#include <gpuprim/support/callable.cuh>

namespace gpuprim::detail {

// Stands for an iterator that this form of a call does not have.
struct absent {};

// An input whose element i is function(i).
template <class T, class Function>
struct computed {
  using value_type = T;

  Function function;
  index_t index;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ computed operator+(index_t offset) const { return {function, index + offset}; }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator*() const { return function(index); }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator[](index_t offset) const { return function(index + offset); }

  __host__ __device__ index_t operator-(const computed& other) const { return index - other.index; }
};

template <class T, class Function>
computed<T, Function> computed_by(Function function) {
  return {function, 0};
}

// An output that calls function(i, value) for each value written to its element i.
template <class Function>
struct sink {
  Function function;
  index_t index;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ sink operator+(index_t offset) const { return {function, index + offset}; }

  __host__ __device__ const sink& operator*() const { return *this; }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ sink operator[](index_t offset) const { return {function, index + offset}; }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ void operator=(const T& value) const { // NOLINT(misc-unconventional-assign-operator): a proxy
    function(index, value);
  }
};

template <class Function>
sink<Function> sink_into(Function function) {
  return {function, 0};
}

template <class T, class In, class Function>
struct transformed_element {
  In in;
  Function function;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(index_t index) const { return detail::to_accumulator<T>(function.at(index, in)); }
};

// What a strategy gets for unary(x[i]) as T, or for x[i] if there is no function.
template <bool OnHost, class T, class In, class Unary>
auto transformed(In in, [[maybe_unused]] Unary unary) {
  if constexpr (std::is_same_v<Unary, identity>) {
    return detail::carried_input<OnHost>(in);
  } else {
    return detail::computed_by<T>(
        transformed_element<T, input_t<In>, user_function<OnHost, Unary>>{detail::as_input(in), {unary}});
  }
}

struct own_index {
  __host__ __device__ index_t operator()(index_t index) const { return index; }
};

// 0, 1, 2, ...: the input of a function that reads its own elements.
inline computed<index_t, own_index> indices() { return {{}, 0}; }

// The default comparisons. Narrow floats may have had their own switched off.
struct equal_to {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    return detail::convert<promoted_t<A>>(a) == detail::convert<promoted_t<B>>(b);
  }
};

struct less {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    return detail::convert<promoted_t<T>>(a) < detail::convert<promoted_t<T>>(b);
  }
};

} // namespace gpuprim::detail
