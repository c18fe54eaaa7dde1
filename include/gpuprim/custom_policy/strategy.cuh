// A user's strategy behind the same run_ overloads as the built-in ones. What it lacks goes to its base.
#pragma once

#include <gpuprim/custom_policy/call.cuh>
#include <gpuprim/custom_policy/operands.cuh>
#include <gpuprim/histogram/front.cuh>
#include <gpuprim/reduce/front.cuh>
#include <gpuprim/scan/front.cuh>
#include <gpuprim/transform/front.cuh>
#include <gpuprim/transpose/front.cuh>

namespace gpuprim::detail {

// Members are found by name alone, so that a wrong signature is an error rather than a silent turn to the base.
// In a class derived from both, a name that the strategy has too is ambiguous.
template <class Strategy>
class members_of {
  struct all_names {
    int transform, reduce, scan, histogram, transpose;
  };
  struct both : Strategy, all_names {};

#define GPUPRIM_FIND_MEMBER(member)                                                                                    \
  template <class Candidate>                                                                                           \
  static std::false_type finds_##member(decltype(Candidate::member)*);                                                 \
  template <class Candidate>                                                                                           \
  static std::true_type finds_##member(...);                                                                           \
  static constexpr bool has_##member = decltype(finds_##member<both>(nullptr))::value

public:
  GPUPRIM_FIND_MEMBER(transform);
  GPUPRIM_FIND_MEMBER(reduce);
  GPUPRIM_FIND_MEMBER(scan);
  GPUPRIM_FIND_MEMBER(histogram);
  GPUPRIM_FIND_MEMBER(transpose);
#undef GPUPRIM_FIND_MEMBER

  static constexpr bool any = has_transform || has_reduce || has_scan || has_histogram || has_transpose;
};

template <class Strategy, class Base>
struct custom_strategy {
  static constexpr const char* name = Strategy::name;
  using built_in = typename Base::built_in;
  using scanner = std::conditional_t<members_of<Strategy>::has_scan, custom_strategy, typename Base::scanner>;
  using transposer =
      std::conditional_t<members_of<Strategy>::has_transpose, custom_strategy, typename Base::transposer>;
};

inline namespace GPUPRIM_ABI {

template <class Strategy, class Base, class Out, class Op, class... Ins>
void run_transform(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, index_t size, Out out, Op op,
                   Ins... ins) {
  if constexpr (members_of<Strategy>::has_transform) {
    Strategy::transform(strategy_call(call), size, detail::indexable_output<value_t<Out>>(out), op,
                        detail::indexable_input(detail::source_of<value_t<Ins>>(ins))...);
  } else {
    detail::run_transform(Base{}, call, size, out, op, ins...);
  }
}

template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_reduce(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, Source source, index_t size, Out out,
                const T& init, Op op) {
  if constexpr (members_of<Strategy>::has_reduce) {
    Strategy::reduce(strategy_call(call), detail::indexable_input(source), size, detail::indexable_output<T>(out),
                     detail::convert<unboxed_t<T>>(init), detail::on_unboxed(op));
  } else {
    detail::run_reduce(Base{}, call, source, size, out, init, op);
  }
}

template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_scan(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, Source source, index_t size, Out out,
              const T* init, scan_kind kind, Op op) {
  if constexpr (members_of<Strategy>::has_scan) {
    Strategy::scan(strategy_call(call), detail::indexable_input(source), size, detail::indexable_output<T>(out),
                   converted_init<unboxed_t<T>>(init).get(), kind == scan_kind::exclusive, detail::on_unboxed(op));
  } else {
    detail::run_scan(Base{}, call, source, size, out, init, kind, op);
  }
}

template <class Strategy, class Base, class Job, class Bins>
void run_histogram(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  if constexpr (members_of<Strategy>::has_histogram) {
    const bin_or_none<decltype(job.samples), Bins> bin_of{job.samples, {bins}, job.bin_count};
    Strategy::histogram(strategy_call(call), detail::computed_by<index_t>(bin_of),
                        detail::indexable_input(detail::source_of<typename Job::sum_type>(job.weights)), job.size,
                        reinterpret_cast<unboxed_t<typename Job::sum_type>*>(job.sums), job.bin_count);
  } else {
    detail::run_histogram(Base{}, call, job, bins);
  }
}

template <class Strategy, class Base, class In, class Out>
void run_transpose(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, In in, Out out, matrix_shape shape) {
  if constexpr (members_of<Strategy>::has_transpose) {
    if (shape.batches == 1 && shape.is_dense()) {
      Strategy::transpose(strategy_call(call), detail::indexable_input(detail::source_of<value_t<In>>(in)),
                          detail::indexable_output<value_t<In>>(out), shape.rows, shape.cols);
      return;
    }
  }
  detail::run_transpose(Base{}, call, in, out, shape);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
