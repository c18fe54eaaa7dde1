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
template <class Index, class Divisor>
class basic_index_map {
  using step_t = std::make_unsigned_t<Index>; // as offsets may wrap around on the way

public:
  explicit basic_index_map(any_axes list)
      : jump_count_(max_of(static_cast<int>(detail::merge_axes(list)) - 1, 0)),
        stride_(static_cast<step_t>(list.back().stride)) {
    Index period = 1;
    for (int i = 0; i < jump_count_; ++i) {
      const axis inner = list[most_axes - 1 - i];
      period *= static_cast<Index>(inner.extent);
      jumps_[i] = {Divisor(period), static_cast<step_t>(list[most_axes - 2 - i].stride -
                                                        std::uint64_t{1} * inner.extent * inner.stride)};
    }
  }

  [[nodiscard]] __host__ __device__ Index operator()(Index index) const {
    step_t offset = index * stride_;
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
    return static_cast<Index>(offset);
  }

  // The same for first, first + step and so on, in far less code. The map must be a kernel's parameter.
  template <int Count>
  __device__ void offsets_from(Index first, int step, Index (&offsets)[Count]) const {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      offsets[k] = static_cast<Index>(first * stride_ + k * (step * stride_));
    }
#pragma unroll 1
    for (int i = 0; i < jump_count_; ++i) {
#pragma unroll
      for (int k = 0; k < Count; ++k) {
        offsets[k] = static_cast<Index>(offsets[k] + jumps_[i].period.divide(first + k * step) * jumps_[i].length);
      }
    }
  }

  [[nodiscard]] __device__ Index offset_of(Index index) const {
    Index offset[1];
    offsets_from(index, 0, offset);
    return offset[0];
  }

private:
  static constexpr int most_jumps = most_axes - 1;

  struct jump {
    Divisor period{2};
    step_t length = 0;
  };

  int jump_count_;
  step_t stride_;
  jump jumps_[most_jumps];
};

using index_map = basic_index_map<index_t, long_divisor>;

// Its code is shorter, which counts in a call of a few microseconds. The axes must be near.
using near_index_map = basic_index_map<int, divisor>;

// Whether numbers and offsets fit an int, with room for a few blocks that go past the end.
inline bool is_near(const any_axes& list) {
  constexpr index_t most = INT32_MAX / 2;
  index_t size = 1;
  index_t reach = 0;
  for (const axis& each : list) {
    if (each.extent > most / size || each.stride > most) {
      return false;
    }
    size *= each.extent;
    reach += (each.extent - 1) * each.stride;
  }
  return reach <= most;
}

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
