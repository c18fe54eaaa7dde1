// The rules of a call that only wants totals, and so may take exact_plus: its accumulator, and how a total leaves it.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/narrowing.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/types/exact_rounding.cuh>
#include <gpuprim/types/exact_sum.cuh>

namespace gpuprim::detail {

// The elements come from In and pass through Unary. The others are as for `accumulation`.
template <bool OnHost, class In, class Unary, class Init, class Output, class Op, bool IsExact = is_exact_plus_v<Op>>
struct reduction : accumulation<OnHost, Init, Output, Op> {
  static void warn() { detail::warn_if_init_is_narrow<In, Init, Output, Op, Unary>(); }

  template <class Out>
  static auto output_for(Out out) {
    return detail::as_output(out);
  }

  template <class Total>
  static Init result_of(const Total& total) {
    return detail::convert<Init>(total);
  }
};

template <class To, class Out>
struct store_rounded {
  Out out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Wide>
  __host__ __device__ void operator()(index_t index, const exact_sum<Wide>& total) const {
    detail::store(out, index, detail::rounded<To>(total));
  }
};

template <bool OnHost, class In, class Unary, class Init, class Output, class Op>
struct reduction<OnHost, In, Unary, Init, Output, Op, true> {
  using element = std::conditional_t<std::is_same_v<Unary, identity>, value_t<In>, Init>;
  using type = exact_sum<std::conditional_t<sizeof(element) == 8 || sizeof(Init) == 8, double, float>>;

  static void warn() {}
  static combiner<type, plus, true> combiner_for(Op /*op*/) { return {}; }

  template <class Out>
  static auto output_for(Out out) {
    using to = std::conditional_t<is_ieee_v<Output>, Output, Init>;
    return detail::sink_into(store_rounded<to, decltype(detail::as_output(out))>{detail::as_output(out)});
  }

  static Init result_of(const type& total) { return detail::rounded<Init>(total); }
};

} // namespace gpuprim::detail
