// What the derived algorithms are made of: iterators over functions of an index, and wrappers for the user's functions.
#pragma once

#include <gpuprim/support/accumulator.cuh>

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

// Code for both processors has to switch nvcc's checks off. A user's function is therefore called through one of these
// two, so that giving a kernel a host function is still an error. Both pass copies, which the function may change.
template <bool OnHost, class Result, class Function>
struct callable {
  mutable Function function;

  template <class... Arguments>
  __device__ Result operator()(Arguments... arguments) const {
    return convert<Result>(function(arguments...));
  }

  // For a result whose type the host cannot know.
  template <class Out, class... Arguments>
  __device__ void store_result(Out out, index_t index, Arguments... arguments) const {
    store(out, index, function(arguments...));
  }
};

template <class Result, class Function>
struct callable<true, Result, Function> {
  mutable Function function;

  template <class... Arguments>
  Result operator()(Arguments... arguments) const {
    return convert<Result>(function(arguments...));
  }

  template <class Out, class... Arguments>
  void store_result(Out out, index_t index, Arguments... arguments) const {
    store(out, index, function(arguments...));
  }
};

template <bool OnHost, class Source>
struct lifted_element {
  Source source;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ typename Source::value_type operator()(index_t index) const {
    if constexpr (OnHost) {
      return source.on_host(index);
    } else {
      return source[index];
    }
  }
};

// An input over unary(x[i]) as T, or `in` itself if there is no function.
template <bool OnHost, class T, class In, class Unary>
auto transformed(In in, [[maybe_unused]] Unary unary) {
  if constexpr (std::is_same_v<Unary, identity>) {
    return in;
  } else {
    return computed_by<T>(lifted_element<OnHost, source<T, In, Unary>>{{in, unary}});
  }
}

// The default comparisons. Halves may have had their own switched off.
template <class T>
using comparable_t = std::conditional_t<is_half_v<T>, float, T>;

struct equal_to {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class A, class B>
  __host__ __device__ bool operator()(const A& a, const B& b) const {
    return convert<comparable_t<A>>(a) == convert<comparable_t<B>>(b);
  }
};

struct less {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ bool operator()(const T& a, const T& b) const {
    return convert<comparable_t<T>>(a) < convert<comparable_t<T>>(b);
  }
};

} // namespace gpuprim::detail
