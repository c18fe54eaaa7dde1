// Histogram: how many samples, or how much weight, falls in each bin.
//
//   gpuprim::histogram(pixels.begin(), pixels.end(), gpuprim::even_bins(256, 0, 256), counts.begin());
//   gpuprim::weighted_histogram_add(gpuprim::tuned.on(stream), x, x + n, mass, gpuprim::edge_bins(e, e + k + 1), sums);
//
// - `bins` is even_bins, edge_bins or index_bins (histogram/bins.cuh), or your own object with count() and a call
//   operator from a sample to an integer. Samples whose result is outside [0, count()) are not counted.
// - Counters are 32- or 64-bit integers. Weights are added in no fixed order, in the type of the sums, or in
//   float if that is a narrow float.
// - The plain forms overwrite all bins.count() outputs; the _add forms add to them. Each returns the end of the output,
//   which must not overlap an input.
//
// Each policy has a file in histogram/, which shows its strategy:
//
//   naive.cuh           one global atomic for each sample
//   shared_memory.cuh   private bins for each block
//   warp_shuffle.cuh    equal bins merged across the warp
//   tuned.cuh           one of several ways, by sample type and bin count
//   host.cuh            one loop on the CPU
#pragma once

#include <gpuprim/base/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/nvtx.cuh>
#include <gpuprim/histogram/bins.cuh>
#include <gpuprim/histogram/by_bin.cuh>
#include <gpuprim/histogram/dispatch.cuh>
#include <gpuprim/histogram/host.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/naive.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/starting_sums.cuh>
#include <gpuprim/histogram/tuned.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/policy.cuh>
#include <gpuprim/traits.cuh>
#include <gpuprim/up_to.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

/// counts[b] = the number of samples in bin b.
template <class Policy, class In, class Bins, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out histogram(const Policy& policy, In first, last_t<In> last, const Bins& bins, Out counts) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_histogram<detail::old_sums::overwritten>(policy, first, last, detail::unit_weights{}, bins,
                                                                   counts);
}

/// counts[b] += the number of samples in bin b.
template <class Policy, class In, class Bins, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out histogram_add(const Policy& policy, In first, last_t<In> last, const Bins& bins, Out counts) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_histogram<detail::old_sums::kept>(policy, first, last, detail::unit_weights{}, bins, counts);
}

/// Counts an mdspan of (rows, cols), or of (rows, cols, channels), with any strides. Each channel gets its own
/// bins.count() counters, one channel after the other, and all are counted in one pass.
template <class Policy, class Image, class Bins, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>&& is_mdspan_v<Image>)>
Out histogram(const Policy& policy, const Image& image, const Bins& bins, Out counts) {
  GPUPRIM_NVTX_RANGE();
  return detail::image_histogram<detail::old_sums::overwritten>(policy, image, bins, counts);
}

/// Counts an image in the same way, but adds to the counters.
template <class Policy, class Image, class Bins, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>&& is_mdspan_v<Image>)>
Out histogram_add(const Policy& policy, const Image& image, const Bins& bins, Out counts) {
  GPUPRIM_NVTX_RANGE();
  return detail::image_histogram<detail::old_sums::kept>(policy, image, bins, counts);
}

/// sums[b] = the sum of weights[i] over the samples x[i] in bin b.
template <class Policy, class In, class Weights, class Bins, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out weighted_histogram(const Policy& policy, In first, last_t<In> last, Weights weights, const Bins& bins, Out sums) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_histogram<detail::old_sums::overwritten>(policy, first, last, weights, bins, sums);
}

/// sums[b] += the sum of weights[i] over the samples x[i] in bin b.
template <class Policy, class In, class Weights, class Bins, class Out, GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out weighted_histogram_add(const Policy& policy, In first, last_t<In> last, Weights weights, const Bins& bins,
                           Out sums) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_histogram<detail::old_sums::kept>(policy, first, last, weights, bins, sums);
}

/// out[b] = init op each values[i] whose sample x[i] is in bin b, in any order. So `op` must be a standard operator, or
/// be marked with commutative(). An empty bin gives `init`.
template <class Policy, class In, class Values, class Bins, class Out, class T, class Op,
          GPUPRIM_REQUIRES(is_policy_v<Policy>)>
Out reduce_by_bin(const Policy& policy, In first, last_t<In> last, Values values, const Bins& bins, Out out, T init,
                  Op op) {
  GPUPRIM_NVTX_RANGE();
  return detail::dispatch_reduce_by_bin(policy, first, last, values, bins, out, init, op);
}

/// As histogram(tuned, first, last, bins, counts).
template <class In, class Bins, class Out>
Out histogram(In first, last_t<In> last, const Bins& bins, Out counts) {
  return gpuprim::histogram(tuned, first, last, bins, counts);
}

/// As histogram_add(tuned, first, last, bins, counts).
template <class In, class Bins, class Out>
Out histogram_add(In first, last_t<In> last, const Bins& bins, Out counts) {
  return gpuprim::histogram_add(tuned, first, last, bins, counts);
}

/// As histogram(tuned, image, bins, counts).
template <class Image, class Bins, class Out, GPUPRIM_REQUIRES(is_mdspan_v<Image>)>
Out histogram(const Image& image, const Bins& bins, Out counts) {
  return gpuprim::histogram(tuned, image, bins, counts);
}

/// As histogram_add(tuned, image, bins, counts).
template <class Image, class Bins, class Out, GPUPRIM_REQUIRES(is_mdspan_v<Image>)>
Out histogram_add(const Image& image, const Bins& bins, Out counts) {
  return gpuprim::histogram_add(tuned, image, bins, counts);
}

/// As weighted_histogram(tuned, first, last, weights, bins, sums).
template <class In, class Weights, class Bins, class Out>
Out weighted_histogram(In first, last_t<In> last, Weights weights, const Bins& bins, Out sums) {
  return gpuprim::weighted_histogram(tuned, first, last, weights, bins, sums);
}

/// As weighted_histogram_add(tuned, first, last, weights, bins, sums).
template <class In, class Weights, class Bins, class Out>
Out weighted_histogram_add(In first, last_t<In> last, Weights weights, const Bins& bins, Out sums) {
  return gpuprim::weighted_histogram_add(tuned, first, last, weights, bins, sums);
}

/// As reduce_by_bin(tuned, first, last, values, bins, out, init, op).
template <class In, class Values, class Bins, class Out, class T, class Op>
Out reduce_by_bin(In first, last_t<In> last, Values values, const Bins& bins, Out out, T init, Op op) {
  return gpuprim::reduce_by_bin(tuned, first, last, values, bins, out, init, op);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
