// Reduce and scan within each segment of a range.
//
//   gpuprim::segmented_reduce(x, x + rows * cols, gpuprim::equal_segments(cols), row_sums);
//   gpuprim::segmented_inclusive_scan(x, x + n, gpuprim::offset_segments(offsets, offsets + k + 1), x);
//
// - `segments` is equal_segments or offset_segments (segmented/segments.cuh). Elements outside them are not read, and
//   their outputs are not written.
// - Each segment follows the rules of reduce.cuh or scan.cuh, with its own `init`. An empty one reduces to `init`.
// - The work is balanced by elements, so the lengths hardly affect the speed.
// - A scan's `out` may be `first`; any other overlap is refused. Each call returns the end of the output.
//
// The last parameter, `checked`, only carries the warning for an `init` that is narrower than the elements.
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/segmented/front.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// Writes one result for each segment.
template <class Policy, class In, class Segments, class Out, class T = detail::value_t<In>, class Op = detail::plus,
          detail::if_policy<Policy> = 0>
Out segmented_reduce(const Policy& policy, In first, In last, const Segments& segments, Out out,
                     T init = detail::zero<T>(), Op op = {},
                     detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  return detail::segmented_reduce(policy, first, last, segments, out, detail::identity{}, init, op);
}

/// Reduces unary(x[i]) in place of x[i].
template <class Policy, class In, class Segments, class Out, class Unary, class T, class Op,
          detail::if_policy<Policy> = 0>
Out segmented_transform_reduce(const Policy& policy, In first, In last, const Segments& segments, Out out, Unary unary,
                               T init, Op op) {
  return detail::segmented_reduce(policy, first, last, segments, out, unary, init, op);
}

template <class Policy, class In, class Segments, class Out, class Op = detail::plus, detail::if_policy<Policy> = 0>
Out segmented_inclusive_scan(const Policy& policy, In first, In last, const Segments& segments, Out out, Op op = {}) {
  const detail::value_t<In>* const no_init = nullptr;
  return detail::segmented_scan(policy, first, last, segments, out, no_init, detail::scan_kind::inclusive, op);
}

template <class Policy, class In, class Segments, class Out, class T, class Op, detail::if_policy<Policy> = 0>
Out segmented_inclusive_scan(const Policy& policy, In first, In last, const Segments& segments, Out out, T init, Op op,
                             detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  return detail::segmented_scan(policy, first, last, segments, out, detail::address_of(init),
                                detail::scan_kind::inclusive, op);
}

template <class Policy, class In, class Segments, class Out, class T = detail::value_t<In>, class Op = detail::plus,
          detail::if_policy<Policy> = 0>
Out segmented_exclusive_scan(const Policy& policy, In first, In last, const Segments& segments, Out out,
                             T init = detail::zero<T>(), Op op = {},
                             detail::init_check<In, T, detail::value_t<Out>, Op> /*checked*/ = {}) {
  return detail::segmented_scan(policy, first, last, segments, out, detail::address_of(init),
                                detail::scan_kind::exclusive, op);
}

/// From k counts, writes the k + 1 offsets of offset_segments, summed in the offsets' type. `offsets` may be `first`.
template <class Policy, class In, class Out, detail::if_policy<Policy> = 0>
Out offsets_from_counts(const Policy& policy, In first, In last, Out offsets) {
  return detail::offsets_from_counts(policy, first, last, offsets);
}

// The same without a policy, under `tuned`.

template <class In, class Segments, class Out, class T = detail::value_t<In>, class Op = detail::plus>
Out segmented_reduce(In first, In last, const Segments& segments, Out out, T init = detail::zero<T>(), Op op = {},
                     detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  return gpuprim::segmented_reduce(tuned, first, last, segments, out, init, op, checked);
}

template <class In, class Segments, class Out, class Unary, class T, class Op>
Out segmented_transform_reduce(In first, In last, const Segments& segments, Out out, Unary unary, T init, Op op) {
  return gpuprim::segmented_transform_reduce(tuned, first, last, segments, out, unary, init, op);
}

template <class In, class Segments, class Out, class Op = detail::plus>
Out segmented_inclusive_scan(In first, In last, const Segments& segments, Out out, Op op = {}) {
  return gpuprim::segmented_inclusive_scan(tuned, first, last, segments, out, op);
}

template <class In, class Segments, class Out, class T, class Op>
Out segmented_inclusive_scan(In first, In last, const Segments& segments, Out out, T init, Op op,
                             detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  return gpuprim::segmented_inclusive_scan(tuned, first, last, segments, out, init, op, checked);
}

template <class In, class Segments, class Out, class T = detail::value_t<In>, class Op = detail::plus>
Out segmented_exclusive_scan(In first, In last, const Segments& segments, Out out, T init = detail::zero<T>(),
                             Op op = {}, detail::init_check<In, T, detail::value_t<Out>, Op> checked = {}) {
  return gpuprim::segmented_exclusive_scan(tuned, first, last, segments, out, init, op, checked);
}

template <class In, class Out>
Out offsets_from_counts(In first, In last, Out offsets) {
  return gpuprim::offsets_from_counts(tuned, first, last, offsets);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
