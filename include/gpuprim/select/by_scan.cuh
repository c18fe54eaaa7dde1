// Selection under any policy: flag each element, and let the policy's own scan of the flags give it its place.
//
// Cost: a byte of scratch for each element, so that the predicate is asked only once, and a scan of 64-bit counts.
#pragma once

#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/scan/front.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class In, class Stencil, class Predicate>
struct selection {
  using element = value_t<In>;
  static constexpr bool has_stencil = !std::is_same_v<Stencil, absent>;

  index_t size;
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

template <class Selection>
struct flag_element {
  Selection selected;
  bool* flags;

  __host__ __device__ void operator()(index_t i) const { flags[i] = selected.keeps(i); }
};

template <class In, class Out, class CountOut>
struct store_flagged {
  In in;
  index_t size;
  const bool* flags;
  Out out;
  CountOut count_out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t i, index_t kept_so_far) const {
    if (flags[i]) {
      detail::store(out, kept_so_far - 1, detail::load(in, i));
    }
    if (i == size - 1) {
      detail::store(count_out, 0, kept_so_far);
    }
  }
};

template <class Strategy, class Call, class Selection, class Out, class CountOut>
void run_copy_if(Strategy strategy, Call& call, const Selection& selected, Out out, CountOut count_out) {
  const index_t* const no_init = nullptr;
  const scratch<bool, Call> flags(call, selected.size);
  detail::for_each_index(call, selected.size, flag_element<Selection>{selected, flags.data()});
  const store_flagged<decltype(selected.in), Out, CountOut> take{selected.in, selected.size, flags.data(), out,
                                                                 count_out};
  detail::run_scan(strategy, call, detail::source_of<index_t>(detail::as_input(flags.data())), selected.size,
                   detail::sink_into(take), no_init, scan_kind::inclusive, combiner<index_t, plus, true>{});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
