// Writing one value to a range.
#pragma once

#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/support/iterator.cuh>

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

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
