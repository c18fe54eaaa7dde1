// From the public overloads for segments to a strategy: checks and the accumulator's type.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/functions/reduction.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/segmented/by_scan.cuh>
#include <gpuprim/segmented/host.cuh>
#include <gpuprim/segmented/tuned_reduce.cuh>
#include <gpuprim/segmented/tuned_scan.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Segments, class Out, class Unary, class Init, class Op>
Out dispatch_segmented_reduce(const Policy& policy, In first, const range_end<In>& last, const Segments& segments,
                              Out out, Unary unary, const Init& init, Op op) {
  if constexpr (are_segments<Segments>() && is_valid_reduce<Policy, In, Init, Unary, Op>()) {
    using rules = reduction<is_host_policy_v<Policy>, In, Unary, Init, value_t<Out>, Op>;
    rules::warn();
    using accumulator = typename rules::type;
    const auto bounds = segments_access::bounds_of(segments, detail::checked_range<Policy>(first, last));
    if (bounds.count == 0) {
      return out;
    }
    const region input = detail::region_of("first", first, bounds.limit);
    const region output = detail::region_of("out", out, bounds.count);
    detail::require_apart(output, input);
    detail::require_apart(output, detail::memory_of(bounds));

    detail::execute(policy, {input, detail::memory_of(bounds), output}, [&](auto strategy, auto& call) {
      if constexpr (is_host_policy_v<Policy>) {
        detail::require_rising_offsets(bounds.now());
      }
      if (bounds.size == 0) {
        detail::fill(call, rules::output_for(out), bounds.count, detail::convert<accumulator>(init));
      } else {
        detail::run_segmented_reduce(detail::scanner_of(strategy), call,
                                     detail::transformed<is_host_policy_v<Policy>, accumulator>(first, unary), bounds,
                                     rules::output_for(out), detail::convert<accumulator>(init),
                                     rules::combiner_for(op));
      }
    });
    return out + bounds.count;
  } else {
    return out;
  }
}

// Without an init, `init` is a null pointer to the elements' type.
template <class Policy, class In, class Segments, class Out, class Init, class Op>
Out segmented_scan(const Policy& policy, In first, const range_end<In>& last, const Segments& segments, Out out,
                   const Init* init, scan_kind kind, Op op) {
  const device_size size = detail::checked_range<Policy>(first, last);
  if constexpr (are_segments<Segments>() && is_valid_scan<Policy, In, Init, Op>()) {
    detail::warn_if_init_is_narrow<In, Init, value_t<Out>, Op>();
    using rules = accumulation<is_host_policy_v<Policy>, Init, value_t<Out>, Op>;
    if (size.most() == 0) {
      return out;
    }
    const auto bounds = segments_access::bounds_of(segments, size);
    const region input = detail::region_of("first", first, size);
    const region output = detail::region_of("out", out, size);
    detail::require_apart_or_in_place(output, input);
    detail::require_apart(output, detail::memory_of(bounds));

    detail::execute(policy, {input, detail::memory_of(bounds), output}, [&](auto strategy, auto& call) {
      if constexpr (is_host_policy_v<Policy>) {
        detail::require_rising_offsets(bounds.now());
      }
      detail::run_segmented_scan(detail::scanner_of(strategy), call,
                                 detail::carried_input<is_host_policy_v<Policy>>(first), bounds, detail::as_output(out),
                                 converted_init<typename rules::type>(init).get(), kind, rules::combiner_for(op));
    });
  }
  return out + size.most();
}

// An exclusive scan of k + 1 elements gives the k + 1 offsets. The last element affects no output, so it is made up.
template <class In, class T>
struct count_or_zero {
  In counts;
  index_t size;
  const index_t* size_in_memory; // which stands in for it, unless that is null

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ T operator()(index_t i) const {
    return i < (size_in_memory != nullptr ? *size_in_memory : size) ? detail::convert<T>(detail::load(counts, i))
                                                                    : T{0};
  }
};

// A copy is simpler for the scan's kernel to read, which does so for each element.
struct copy_size {
  device_size size;
  index_t* copy;

  __host__ __device__ void operator()(index_t /*index*/) const { *copy = size.now(); }
};

template <class Policy, class In, class Out>
Out dispatch_offsets_from_counts(const Policy& policy, In first, const range_end<In>& last, Out offsets) {
  static_assert(std::is_integral_v<value_t<In>>, "gpuprim: offsets_from_counts takes counts that are integers");
  using offset = std::conditional_t<std::is_integral_v<value_t<Out>>, value_t<Out>, index_t>;
  const device_size size = detail::checked_range<Policy>(first, last);
  const region input = detail::region_of("first", first, size);
  const region output = detail::region_of("offsets", offsets, size.most() + 1);
  detail::require_apart_or_in_place(output, input);

  detail::execute(policy, {input, output}, [&](auto strategy, auto& call) {
    const index_t copies = size.is_known() ? 0 : 1;
    const scratch<index_t, std::decay_t<decltype(call)>> copied(call, copies);
    detail::for_each_index(call, copies, copy_size{size, copied.data()});
    const auto counts = detail::computed_by<offset>(
        count_or_zero<input_t<In>, offset>{detail::as_input(first), size.most(), copied.data()});
    const offset start = 0;
    detail::run_scan(strategy, call, detail::source_of<offset>(counts), size.after(-1), detail::as_output(offsets),
                     &start, scan_kind::exclusive, combiner<offset, plus, true>{});
  });
  return offsets + (size.most() + 1);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
