// The input of a selection, as a strategy gets it. Each kind has `size`, `in` and keeps(i).
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/heads/runs.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Element i is kept if the predicate accepts stencil[i], or in[i] if the stencil is `absent`.
template <class In, class Stencil, class Predicate>
struct selection {
  using element = value_t<In>;
  static constexpr bool has_stencil = !std::is_same_v<Stencil, absent>;

  device_size size;
  In in;
  Stencil stencil;
  Predicate predicate;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ bool keeps(index_t i) const {
    if constexpr (has_stencil) {
      return predicate(detail::load(stencil, i));
    } else {
      return predicate(detail::load(in, i));
    }
  }
};

// The first element of each run of equal ones is kept.
template <class In, class Equal>
struct head_selection {
  using element = value_t<In>;

  device_size size;
  In in;
  Equal equal;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ bool keeps(index_t i) const {
    return key_runs<const In&, const Equal&>{size, in, equal}.is_head(i);
  }
};

// Either kind, as a function.
template <class Selection>
struct is_kept {
  Selection selected;

  __host__ __device__ bool operator()(index_t i) const { return selected.keeps(i); }
};

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
