// Adjacent differences. Between two arrays they are a transform of the input and itself, shifted by one.
//
// In place, an element's neighbour may already be overwritten. A scan solves that: under the operator that keeps its
// later operand, the total before each element is its neighbour. A fancy iterator may hide an overlap, so it takes the
// scan too.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/single_pass/flags.cuh>
#include <gpuprim/single_pass/kernel.cuh>
#include <gpuprim/single_pass/outputs.cuh>
#include <gpuprim/single_pass/staged_tile.cuh>
#include <gpuprim/single_pass/steps.cuh>
#include <gpuprim/single_pass/tuning.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct later_operand {
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class T>
  __host__ __device__ T operator()(const T& /*earlier*/, const T& later) const {
    return later;
  }
};

template <class T>
using keep_later = combiner<T, later_operand, false>;

// The scan's init is only a placeholder, on which no member of the user's type may run. So a box is sealed, and the
// scan then never opens it.
template <class T>
struct sealed {
  T element;
};

template <class In>
struct sealed_at {
  In in;

  __host__ __device__ sealed<value_t<In>> operator()(index_t i) const { return {detail::load(in, i)}; }
};

template <class In, class Out, class Op>
struct store_difference {
  In in;
  Out out;
  Op subtract;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Previous>
  __host__ __device__ void operator()(index_t i, const Previous& previous) const {
    if (i == 0) {
      detail::store(out, 0, detail::load(in, 0));
    } else if constexpr (is_boxed_v<value_t<In>>) {
      detail::store(out, i, subtract(detail::load(in, i), previous.element));
    } else {
      detail::store(out, i, subtract(detail::load(in, i), previous));
    }
  }
};

struct differences_tuning : single_pass_tuning {
  static constexpr int staggered_blocks = 4;
};

// The same as an output of the single pass, which finds each element in its tile.
template <class T, class Out, class Op>
struct differences_output {
  using element = T;
  using total = T;
  static constexpr bool compacts = false;

  Out out;
  Op subtract;
  keep_later<T> op = {};

  __device__ static maybe<T> init() { return {}; }

  template <class Tile>
  __device__ void write(const Tile& tile, typename Tile::flags /*none*/, const within_tile<T>& own,
                        const before_tile<T>& earlier) const {
    maybe<T> previous = own.running_from(earlier.carry, op);
    tile.rewrite([&](int /*item*/, const T& current) {
      T difference = current;
      if (previous.present) {
        difference = detail::convert<T>(subtract(current, previous.value));
      }
      previous = {current, true};
      return difference;
    });
    tile.store_in_order(out);
  }
};

template <class T, class Out, class Op>
inline constexpr bool keeps_later_v<differences_output<T, Out, Op>> = true;

template <class Strategy, class Call, class In, class Out, class Op>
void scan_differences([[maybe_unused]] Strategy strategy, Call& call, In in, const device_size& size, Out out,
                      Op subtract) {
  using T = value_t<In>;
  if constexpr (is_tuned_v<Strategy> && std::is_same_v<value_t<Out>, unboxed_t<T>> &&
                sizeof(T) <= largest_staged_bytes) {
    using output = differences_output<T, Out, Op>;
    detail::with_single_pass<differences_tuning, no_flags, output>(
        call, size, [&](const auto& pass) { pass.launch(in, size, {}, output{out, subtract}); });
  } else {
    using total = std::conditional_t<is_boxed_v<T>, sealed<T>, T>;
    const auto scan_from = [&](auto elements, const total& placeholder) {
      detail::run_scan(strategy, call, detail::source_of<total>(elements), size,
                       detail::sink_into(store_difference<In, Out, Op>{in, out, subtract}),
                       detail::address_of(placeholder), scan_kind::exclusive, keep_later<total>{});
    };
    if constexpr (is_boxed_v<T>) {
      scan_from(detail::computed_by<total>(sealed_at<In>{in}), blank<total>());
    } else if constexpr (!is_host_call_v<Call>) {
      scan_from(in, blank<total>());
    } else if (size.now() > 0) {
      scan_from(in, detail::load(in, 0));
    }
  }
}

template <class Policy, class In, class Out, class Op>
Out dispatch_adjacent_difference(const Policy& policy, In first, const device_size& size, Out out, Op op) {
  const region input = detail::region_of("first", first, size);
  const region output = detail::region_of("out", out, size);
  detail::require_apart_or_in_place(output, input);
  detail::execute_on_range<Op>(policy, size, {input, output}, [&](auto strategy, auto& call) {
    const user_function<is_host_policy_v<Policy>, Op> subtract{op};
    auto in = detail::carried_input<is_host_policy_v<Policy>>(first);
    auto to = detail::as_output(out);
    if constexpr (std::is_pointer_v<decltype(in)> && std::is_pointer_v<decltype(to)>) {
      if (input.start != output.start && size.most() > 1) {
        detail::run_transform(strategy, call, size.after(1), to + 1, subtract, in + 1, in);
        detail::for_each_index(call, size.at_most(1), copy_element<decltype(to), decltype(in)>{to, in}, true);
        return;
      }
    }
    detail::scan_differences(detail::scanner_of(strategy), call, in, size, to, subtract);
  });
  return out + size.most();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
