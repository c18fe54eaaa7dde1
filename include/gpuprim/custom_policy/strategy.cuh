// A user's strategy behind the same run_ overloads as the built-in ones. What it lacks goes to its base, and so do
// sizes that the host does not know.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/custom_policy/functions.cuh>
#include <gpuprim/custom_policy/operands.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/matrix_shape.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/transpose.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

template <class Strategy, class Base>
struct custom_strategy {
  static constexpr const char* name = Strategy::name;
  using built_in = typename Base::built_in;
  using transformer = std::conditional_t<has_transform_v<Strategy>, custom_strategy, typename Base::transformer>;
  using reducer = std::conditional_t<has_reduce_v<Strategy>, custom_strategy, typename Base::reducer>;
  using scanner = std::conditional_t<has_scan_v<Strategy>, custom_strategy, typename Base::scanner>;
  using transposer = std::conditional_t<has_transpose_v<Strategy>, custom_strategy, typename Base::transposer>;
  using sorter = std::conditional_t<has_histogram_v<Strategy> || has_scan_v<Strategy> || has_transform_v<Strategy>,
                                    custom_strategy, typename Base::sorter>;

  static std::uint64_t own_calls() { return own_call_count<Strategy>; }
};

inline namespace GPUPRIM_ABI {

template <class Strategy, class Base, class Out, class Op, class... Ins>
void run_transform(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, const device_size& size, Out out,
                   Op op, Ins... ins) {
  if constexpr (has_transform_v<Strategy>) {
    if (size.is_known()) {
      detail::call_transform<Strategy>(call, size.most(), detail::indexable_output<value_t<Out>>(out), op,
                                       detail::indexable_input(detail::source_of<value_t<Ins>>(ins))...);
      return;
    }
  }
  detail::run_transform(Base{}, call, size, out, op, ins...);
}

template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_reduce(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, Source source, const device_size& size,
                Out out, const T& init, Op op) {
  if constexpr (has_reduce_v<Strategy>) {
    if (size.is_known()) {
      detail::call_reduce<Strategy>(call, detail::indexable_input(source), size.most(),
                                    detail::indexable_output<T>(out), detail::convert<unboxed_t<T>>(init),
                                    detail::on_unboxed(op));
      return;
    }
  }
  detail::run_reduce(Base{}, call, source, size, out, init, op);
}

template <class Strategy, class Base, class Source, class Out, class T, class Op>
void run_scan(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, Source source, const device_size& size,
              Out out, const T* init, scan_kind kind, Op op) {
  if constexpr (has_scan_v<Strategy>) {
    if (size.is_known()) {
      detail::call_scan<Strategy>(call, detail::indexable_input(source), size.most(), detail::indexable_output<T>(out),
                                  converted_init<unboxed_t<T>>(init).get(), kind == scan_kind::exclusive,
                                  detail::on_unboxed(op));
      return;
    }
  }
  detail::run_scan(Base{}, call, source, size, out, init, kind, op);
}

template <class Strategy, class Base, class Job, class Bins>
void run_histogram(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, const Job& job, const Bins& bins) {
  if constexpr (has_histogram_v<Strategy> && !starts_empty_v<typename Job::sum_type>) { // not those of reduce_by_bin
    if (job.limit.is_known()) {
      const bin_or_none<decltype(job.samples), Bins> bin_of{job.samples, {bins}, job.bin_count};
      detail::call_histogram<Strategy>(call, detail::computed_by<index_t>(bin_of),
                                       detail::indexable_input(detail::source_of<typename Job::sum_type>(job.weights)),
                                       job.size, reinterpret_cast<unboxed_t<typename Job::sum_type>*>(job.sums),
                                       job.bin_count);
      return;
    }
  }
  detail::run_histogram(Base{}, call, job, bins);
}

template <class Strategy, class Base, class In, class Out>
void run_transpose(custom_strategy<Strategy, Base> /*strategy*/, gpu_call& call, In in, Out out, matrix_shape shape) {
  if constexpr (has_transpose_v<Strategy>) {
    if (shape.batches == 1 && shape.is_dense()) {
      detail::call_transpose<Strategy>(call, detail::indexable_input(detail::source_of<value_t<In>>(in)),
                                       detail::indexable_output<value_t<In>>(out), shape.rows, shape.cols);
      return;
    }
  }
  detail::run_transpose(Base{}, call, in, out, shape);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
