// Filling and copying the few elements that a call needs around its main kernel.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/for_each.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Out, class T>
struct store_value {
  Out out;
  T value;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t index) const { detail::store(out, index, value); }
};

template <class Call, class Out, class T>
void fill(Call& call, Out out, index_t size, const T& value) {
  detail::for_each_index(call, size, store_value<Out, T>{out, value});
}

template <class Out>
struct store_if_no_element {
  device_size size;
  Out count_out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t /*index*/) const {
    if (size.now() == 0) {
      detail::store(count_out, 0, index_t{0});
    }
  }
};

// For a count that the last element writes, should there turn out to be none.
template <class Call, class Out>
void store_zero_if_empty(Call& call, const device_size& size, Out count_out) {
  detail::for_each_index(call, size.is_known() ? 0 : 1, store_if_no_element<Out>{size, count_out});
}

template <class Out, class In>
struct copy_element {
  Out out;
  In in;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t index) const { detail::store(out, index, detail::load(in, index)); }
};

template <class Call, class Out, class In>
void copy_range(Call& call, Out out, In in, index_t size, bool overlaps_previous = false) {
  detail::for_each_index(call, size, copy_element<Out, In>{out, in}, overlaps_previous);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
