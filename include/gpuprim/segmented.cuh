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
// The named policies use their own scan (segmented/by_scan.cuh), and `tuned` has kernels of its own.
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/runtime/segments.cuh>
#include <gpuprim/segmented/by_scan.cuh>
#include <gpuprim/segmented/dispatch.cuh>
#include <gpuprim/segmented/host.cuh>
#include <gpuprim/segmented/tuned_reduce.cuh>
#include <gpuprim/segmented/tuned_scan.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// out[s] = init op the elements of segment s.
template <class Policy, class In, class Segments, class Out, class T = value_type_t<In>, class Op = default_plus,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out segmented_reduce(const Policy& policy, In first, last_t<In> last, const Segments& segments, Out out,
                     T init = default_init<T>(), Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_segmented_reduce(policy, first, last, segments, out, detail::identity{}, init, op);
}

/// out[s] = init op unary(each element of segment s).
template <class Policy, class In, class Segments, class Out, class Unary, class T, class Op,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out segmented_transform_reduce(const Policy& policy, In first, last_t<In> last, const Segments& segments, Out out,
                               Unary unary, T init, Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_segmented_reduce(policy, first, last, segments, out, unary, init, op);
}

/// out[i] = x[begin] op ... op x[i], where `begin` is the start of i's segment.
template <class Policy, class In, class Segments, class Out, class Op = default_plus,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out segmented_inclusive_scan(const Policy& policy, In first, last_t<In> last, const Segments& segments, Out out,
                             Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  const value_type_t<In>* const no_init = nullptr;
  return detail::segmented_scan(policy, first, last, segments, out, no_init, detail::scan_kind::inclusive, op);
}

/// out[i] = init op x[begin] op ... op x[i], where `begin` is the start of i's segment.
template <class Policy, class In, class Segments, class Out, class T, class Op, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out segmented_inclusive_scan(const Policy& policy, In first, last_t<In> last, const Segments& segments, Out out, T init,
                             Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::segmented_scan(policy, first, last, segments, out, detail::address_of(init),
                                detail::scan_kind::inclusive, op);
}

/// out[i] = init op x[begin] op ... op x[i - 1], where `begin` is the start of i's segment.
template <class Policy, class In, class Segments, class Out, class T = value_type_t<In>, class Op = default_plus,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out segmented_exclusive_scan(const Policy& policy, In first, last_t<In> last, const Segments& segments, Out out,
                             T init = default_init<T>(), Op op = {}) {
  GPUPRIM_NVTX_RANGE();
  return detail::segmented_scan(policy, first, last, segments, out, detail::address_of(init),
                                detail::scan_kind::exclusive, op);
}

/// From k counts, writes the k + 1 offsets that offset_segments takes, summed in the offsets' type. `offsets` may be
/// `first`.
template <class Policy, class In, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out offsets_from_counts(const Policy& policy, In first, last_t<In> last, Out offsets) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_offsets_from_counts(policy, first, last, offsets);
}

/// As segmented_reduce(tuned, first, last, segments, out, init, op).
template <class In, class Segments, class Out, class T = value_type_t<In>, class Op = default_plus>
Out segmented_reduce(In first, last_t<In> last, const Segments& segments, Out out, T init = default_init<T>(),
                     Op op = {}) {
  return gpuprim::segmented_reduce(tuned, first, last, segments, out, init, op);
}

/// As segmented_transform_reduce(tuned, first, last, segments, out, unary, init, op).
template <class In, class Segments, class Out, class Unary, class T, class Op>
Out segmented_transform_reduce(In first, last_t<In> last, const Segments& segments, Out out, Unary unary, T init,
                               Op op) {
  return gpuprim::segmented_transform_reduce(tuned, first, last, segments, out, unary, init, op);
}

/// As segmented_inclusive_scan(tuned, first, last, segments, out, op).
template <class In, class Segments, class Out, class Op = default_plus>
Out segmented_inclusive_scan(In first, last_t<In> last, const Segments& segments, Out out, Op op = {}) {
  return gpuprim::segmented_inclusive_scan(tuned, first, last, segments, out, op);
}

/// As segmented_inclusive_scan(tuned, first, last, segments, out, init, op).
template <class In, class Segments, class Out, class T, class Op>
Out segmented_inclusive_scan(In first, last_t<In> last, const Segments& segments, Out out, T init, Op op) {
  return gpuprim::segmented_inclusive_scan(tuned, first, last, segments, out, init, op);
}

/// As segmented_exclusive_scan(tuned, first, last, segments, out, init, op).
template <class In, class Segments, class Out, class T = value_type_t<In>, class Op = default_plus>
Out segmented_exclusive_scan(In first, last_t<In> last, const Segments& segments, Out out, T init = default_init<T>(),
                             Op op = {}) {
  return gpuprim::segmented_exclusive_scan(tuned, first, last, segments, out, init, op);
}

/// As offsets_from_counts(tuned, first, last, offsets).
template <class In, class Out>
Out offsets_from_counts(In first, last_t<In> last, Out offsets) {
  return gpuprim::offsets_from_counts(tuned, first, last, offsets);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
