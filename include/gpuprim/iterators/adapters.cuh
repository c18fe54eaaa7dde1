// Iterators that call a function in place of reading or writing memory. They turn a primitive into other algorithms.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

// Stands in for an iterator, or another part, that this form of a call does not have.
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

// The base of a sink's function if the values decide where they go.
struct scattering {};

template <class Out>
inline constexpr bool scatters_v = false;
template <class Function>
inline constexpr bool scatters_v<sink<Function>> = std::is_base_of_v<scattering, Function>;

struct own_index {
  __host__ __device__ index_t operator()(index_t index) const { return index; }
};

// The input 0, 1, 2, ..., for a function that takes an index and reads the elements itself.
inline computed<index_t, own_index> indices() { return {{}, 0}; }

// The same, for a function that works on the elements of one array. A transform then fits its tiles to that.
template <class T>
struct index_into : own_index {
  T* array;
};

template <class Iterator>
auto indices_into([[maybe_unused]] Iterator first) {
  if constexpr (std::is_pointer_v<Iterator>) {
    return detail::computed_by<index_t>(index_into<std::remove_pointer_t<Iterator>>{{}, first});
  } else {
    return detail::indices();
  }
}

// The same, for a function that makes its result from the index. A transform then fits its tiles to the output alone.
struct output_index : own_index {};
using output_indices = computed<index_t, output_index>;

} // namespace gpuprim::detail
