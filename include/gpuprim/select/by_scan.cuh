// Selection under any policy: flag each element, and let the policy's own scan of the flags give it its place.
//
// Cost: a byte of scratch for each element, so that the predicate is asked only once, and a scan of 64-bit counts.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Selection>
struct flag_element {
  Selection selected;
  bool* flags;

  __host__ __device__ void operator()(index_t i) const { flags[i] = selected.keeps(i); }
};

template <class In, class Out, class Rest, class CountOut>
struct store_flagged {
  In in;
  device_size size;
  const bool* flags;
  Out out;
  Rest rest;
  CountOut count_out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t i, index_t kept_so_far) const {
    if (flags[i]) {
      detail::store(out, kept_so_far - 1, detail::load(in, i));
    } else if constexpr (!std::is_same_v<Rest, absent>) {
      detail::store(rest, i - kept_so_far, detail::load(in, i));
    }
    if (i == size.now() - 1) {
      detail::store(count_out, 0, kept_so_far);
    }
  }
};

// All flags are known before anything is written. The elements then come from `in`.
template <class Strategy, class Call, class Selection, class In, class Out, class Rest, class CountOut>
void select_by_scan(Strategy strategy, Call& call, const Selection& selected, In in, Out out, Rest rest,
                    CountOut count_out) {
  const index_t* const no_init = nullptr;
  const scratch<bool, Call> flags(call, selected.size.most());
  detail::for_each_index(call, selected.size, flag_element<Selection>{selected, flags.data()});
  const store_flagged<In, Out, Rest, CountOut> take{in, selected.size, flags.data(), out, rest, count_out};
  detail::run_scan(strategy, call, detail::source_of<index_t>(detail::as_input(flags.data())), selected.size,
                   detail::sink_into(take), no_init, scan_kind::inclusive, combiner<index_t, plus, true>{});
  detail::store_zero_if_empty(call, selected.size, count_out);
}

// What is not kept goes to `rest`, unless that is absent.
template <class Strategy, class Call, class Selection, class Out, class Rest, class CountOut>
void run_copy_if(Strategy strategy, Call& call, const Selection& selected, Out out, Rest rest, CountOut count_out) {
  detail::select_by_scan(strategy, call, selected, selected.in, out, rest, count_out);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
