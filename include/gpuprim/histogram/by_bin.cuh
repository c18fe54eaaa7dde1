// reduce_by_bin is a weighted histogram of sums whose + is the user's operator. So it has every kernel of that. A last
// step then puts `init` before each bin's total, unless the output itself can start from `init`.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/private_bins.cuh>
#include <gpuprim/functions/callable.cuh>
#include <gpuprim/functions/reduction.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/dispatch.cuh>
#include <gpuprim/histogram/flagged_cells.cuh> // exported
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/operator_sums.cuh>
#include <gpuprim/histogram/starting_sums.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/misuse.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_sum.cuh>
#include <gpuprim/up_to.cuh>

#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Sum, class Out, class T, class Op>
struct store_with_init {
  Out out;
  T init;
  Sum empty;
  Op op;

  __device__ void operator()(index_t bin, const Sum& sum) const {
    if constexpr (std::is_same_v<Sum, T>) {
      detail::store(out, bin, detail::have_same_bits(sum, empty) ? init : op(init, sum));
    } else {
      detail::store(out, bin, sum.is_empty() ? init : op(init, sum.value));
    }
  }
};

template <class Sum, class Values, class Op>
struct with_operator {
  Values values;
  Op op;

  __device__ Sum operator()(index_t i) const { return Sum(detail::load(values, i), op); }
};

// Whether atomics on `init` give what they would from an empty bin, with `init` put first. A large float would swallow
// small ones, and a NaN may have the sign with which it loses.
template <operation Kind, class T>
bool may_start_from([[maybe_unused]] const T& init) {
  if constexpr (std::is_floating_point_v<T>) {
    return Kind == operation::plus ? detail::has_no_bit_set(init) : init == init; // NOLINT(misc-redundant-expression)
  } else {
    return true;
  }
}

template <class Strategy, class In, class Values, class Bins, class Out, class T, class Op>
void run_reduce_by_bin(Strategy strategy, gpu_call& call, In samples, Values values, const device_size& size,
                       const Bins& bins, index_t bin_count, Out out, const T& init, Op op) {
  using sum = sum_for_t<Op>;
  const auto weights = [&] { // NOLINT(readability-qualified-auto): not always a pointer
    if constexpr (carries_operator_v<sum>) {
      return detail::computed_by<sum>(with_operator<sum, Values, Op>{values, op});
    } else {
      return values;
    }
  }();
  const auto add_up = [&](auto totals, const sum& start) {
    detail::histogram_into<old_sums::overwritten, sum>(strategy, call, samples, weights, size, bins, bin_count, totals,
                                                       start);
  };
  // Across ranks, each would bring its own `init`.
  if constexpr (std::is_same_v<Out, T*> && std::is_arithmetic_v<T> && atomic_adder<sum>::in_hardware &&
                !spans_ranks_v<Strategy>) {
    if (detail::may_start_from<Op::kind>(init)) {
      add_up(reinterpret_cast<sum*>(out), sum(init));
      return;
    }
  }
  add_up(detail::sink_into(store_with_init<sum, Out, T, Op>{out, init, zero<sum>(), op}), zero<sum>());
}

template <class In, class Values, class Bins, class Out, class T, class Op>
void run_reduce_by_bin(host_strategy /*strategy*/, host_call& /*call*/, In samples, Values values,
                       const device_size& size, const Bins& bins, index_t bin_count, Out out, const T& init, Op op) {
  struct cell { // not a vector of bool
    T total;
  };
  std::vector<cell> cells(bin_count, cell{init});
  const callable<true, bin_t, Bins> bin_of{bins};
  for (index_t i = 0, end = size.now(); i < end; ++i) {
    if (const bin_t bin = detail::bin_at(samples, bin_of, i); bin < static_cast<bin_t>(bin_count)) {
      T& total = cells[bin].total;
      if constexpr (is_exact_sum_v<T>) {
        total.add(detail::load(values, i));
      } else {
        const auto value = detail::convert<T>(detail::load(values, i));
        total = detail::convert<T>(op.op(std::as_const(total), value));
      }
    }
  }
  for (index_t bin = 0; bin < bin_count; ++bin) {
    detail::store(out, bin, cells[bin].total);
  }
}

template <class Op>
constexpr bool is_known_to_commute() {
  constexpr bool commutes = operation_v<Op> != operation::unknown || is_marked_v<Op> || is_exact_plus_v<Op>;
  static_assert(commutes, "gpuprim: reduce_by_bin takes its values in any order, so it needs a standard operator, or "
                          "one that is marked as gpuprim::commutative(op)");
  return commutes;
}

template <class Policy, class In, class Values, class Bins, class Out, class Init, class Op>
Out dispatch_reduce_by_bin(const Policy& policy, In first, const range_end<In>& last, Values values, Bins bins, Out out,
                           const Init& init, Op op) {
  const device_size size = detail::checked_range<Policy>(first, last);
  const index_t bin_count = detail::checked_bin_count(bins, INT64_MAX);
  if constexpr (has_count_v<Bins> && is_valid_reduce<Policy, Values, Init, identity, Op>()) {
    if constexpr (is_known_to_commute<Op>()) {
      constexpr bool on_host = is_host_policy_v<Policy>;
      using rules = reduction<on_host, Values, identity, Init, value_t<Out>, Op>;
      rules::warn();
      detail::execute_histogram(
          policy, detail::region_of("first", first, size), detail::region_of("values", values, size), bins,
          detail::region_of("out", out, bin_count), [&](auto strategy, auto& call) {
            detail::run_reduce_by_bin(strategy, call, detail::carried_input<on_host>(first),
                                      detail::carried_input<on_host>(values), size, bins, bin_count,
                                      rules::output_for(out), detail::convert<typename rules::type>(init),
                                      rules::combiner_for(op));
          });
    }
  }
  return out + bin_count;
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
