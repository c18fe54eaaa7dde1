// Transpose: a row-major matrix of rows x cols becomes one of cols x rows.
//
//   gpuprim::transpose(in.begin(), out.begin(), rows, cols);   // out[c * rows + r] = in[r * cols + c]
//
// The two matrices must not overlap. The calls that take iterators return the end of the output.
//
// Each policy has a file in transpose/, which shows its strategy:
//
//   naive.cuh           coalesced reads and strided writes
//   shared_memory.cuh   a padded tile in shared memory
//   warp_shuffle.cuh    a tile turned in registers
//   tuned.cuh           one of several ways, by element size and shape
//   host.cuh            small tiles on the CPU
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/transpose/dispatch.cuh>
#include <gpuprim/transpose/host.cuh>
#include <gpuprim/transpose/naive.cuh>
#include <gpuprim/transpose/shared_memory.cuh>
#include <gpuprim/transpose/tuned.cuh>
#include <gpuprim/transpose/warp_shuffle.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// out[c * rows + r] = in[r * cols + c].
template <class Policy, class In, class Out, class Rows, class Cols, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out transpose(const Policy& policy, In in, Out out, Rows rows, Cols cols) {
  GPUPRIM_NVTX_RANGE();
  return detail::transpose_matrix(policy, in, out, detail::checked_shape(rows, cols));
}

/// Transposes an mdspan of (R, C) to one of (C, R), or a batch from (B, R, C) to (B, C, R). Any strides will do, and
/// padding is left as it is.
template <class Policy, class InSpan, class OutSpan, GPUPRIM_REQUIRES(is_policy_v<Policy>&& is_mdspan_v<InSpan>)>
void transpose(const Policy& policy, const InSpan& in, const OutSpan& out) {
  GPUPRIM_NVTX_RANGE();
  detail::transpose_spans(policy, in, out);
}

/// Transposes a matrix of any shape within its own memory. That takes scratch for about a sixteenth of a large matrix,
/// and none for a square one under `tuned`.
template <class Policy, class Data, class Rows, class Cols, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Data transpose_in_place(const Policy& policy, Data data, Rows rows, Cols cols) {
  GPUPRIM_NVTX_RANGE();
  return detail::transpose_matrix_in_place(policy, data, detail::checked_shape(rows, cols));
}

/// As transpose(tuned, in, out, rows, cols).
template <class In, class Out, class Rows, class Cols>
Out transpose(In in, Out out, Rows rows, Cols cols) {
  return gpuprim::transpose(tuned, in, out, rows, cols);
}

/// As transpose(tuned, in, out).
template <class InSpan, class OutSpan, GPUPRIM_REQUIRES(is_mdspan_v<InSpan>)>
void transpose(const InSpan& in, const OutSpan& out) {
  gpuprim::transpose(tuned, in, out);
}

/// As transpose_in_place(tuned, data, rows, cols).
template <class Data, class Rows, class Cols>
Data transpose_in_place(Data data, Rows rows, Cols cols) {
  return gpuprim::transpose_in_place(tuned, data, rows, cols);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
