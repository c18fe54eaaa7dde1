// From an element's number in row-major order to its offset in memory. The rank is a value and not a type, so one
// kernel serves all ranks.
#pragma once

#include <gpuprim/axes/axes.cuh>
#include <gpuprim/base/common.cuh>
#include <gpuprim/device/divisor.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/strided_view.cuh>

namespace gpuprim::detail {

using any_axes = axis_list<most_axes>; // those that are not used have one element

// Steps along the innermost axis would give the offset, but for a jump each time that an axis starts again. So an axis
// costs one division and no remainder, and axes that merge cost nothing.
class index_map {
public:
  explicit index_map(any_axes list)
      : jump_count_(max_of(static_cast<int>(detail::merge_axes(list)) - 1, 0)), stride_(list.back().stride) {
    index_t period = 1;
    for (int i = 0; i < jump_count_; ++i) {
      const axis inner = list[most_axes - 1 - i];
      period *= inner.extent;
      jumps_[i] = {long_divisor(period),
                   list[most_axes - 2 - i].stride - std::uint64_t{1} * inner.extent * inner.stride};
    }
  }

  [[nodiscard]] __host__ __device__ index_t operator()(index_t index) const {
    std::uint64_t offset = index * stride_;
    // With constant indices, a copy of the map need not be in memory.
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int i = 0; i < most_jumps; ++i) {
      if (i >= jump_count_) {
        break;
      }
      offset += jumps_[i].period.divide(index) * jumps_[i].length;
    }
    return static_cast<index_t>(offset);
  }

  // The same for first, first + step and so on, in far less code. The map must be a kernel's parameter.
  template <int Count>
  __device__ void offsets_from(index_t first, int step, index_t (&offsets)[Count]) const {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      offsets[k] = static_cast<index_t>(first * stride_ + k * (step * stride_));
    }
#pragma unroll 1
    for (int i = 0; i < jump_count_; ++i) {
#pragma unroll
      for (int k = 0; k < Count; ++k) {
        offsets[k] = static_cast<index_t>(offsets[k] + jumps_[i].period.divide(first + k * step) * jumps_[i].length);
      }
    }
  }

  [[nodiscard]] __device__ index_t offset_of(index_t index) const {
    index_t offset[1];
    offsets_from(index, 0, offset);
    return offset[0];
  }

private:
  static constexpr int most_jumps = most_axes - 1;

  // Offsets are unsigned, as they may wrap around on the way.
  struct jump {
    long_divisor period{2};
    std::uint64_t length = 0;
  };

  int jump_count_;
  std::uint64_t stride_;
  jump jumps_[most_jumps];
};

template <class In>
struct mapped_load {
  In in;
  index_map map;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ value_t<In> operator()(index_t index) const { return detail::load(in, map(index)); }
};

template <class Out>
struct mapped_store {
  Out out;
  index_map map;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ void operator()(index_t index, const T& value) const {
    detail::store(out, map(index), value);
  }
};

// An input over strided elements, in row-major order.
template <class In>
auto mapped_input(In in, const any_axes& list) {
  return detail::computed_by<value_t<In>>(mapped_load<In>{in, index_map(list)});
}

template <class Out>
auto mapped_output(Out out, const any_axes& list) {
  return detail::sink_into(mapped_store<Out>{out, index_map(list)});
}

} // namespace gpuprim::detail
