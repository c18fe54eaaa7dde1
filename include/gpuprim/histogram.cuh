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
#pragma once

#include <gpuprim/support/compiler.cuh>
#ifdef GPUPRIM_COMPILER_SUITS

#include <gpuprim/histogram/bins.cuh>
#include <gpuprim/histogram/front.cuh>

namespace gpuprim {
inline namespace GPUPRIM_ABI {

template <class Policy, class In, class Bins, class Out, detail::if_policy<Policy> = 0>
Out histogram(const Policy& policy, In first, In last, const Bins& bins, Out counts) {
  return detail::histogram<detail::old_sums::overwritten>(policy, first, last, detail::unit_weights{}, bins, counts);
}

template <class Policy, class In, class Bins, class Out, detail::if_policy<Policy> = 0>
Out histogram_add(const Policy& policy, In first, In last, const Bins& bins, Out counts) {
  return detail::histogram<detail::old_sums::kept>(policy, first, last, detail::unit_weights{}, bins, counts);
}

/// Of an mdspan of (rows, cols), or of (rows, cols, channels), with any strides. Each channel gets its own bins.count()
/// counters, one channel after the other, and all are counted in one pass.
template <class Policy, class Image, class Bins, class Out, detail::if_policy<Policy> = 0, detail::if_mdspan<Image> = 0>
Out histogram(const Policy& policy, const Image& image, const Bins& bins, Out counts) {
  return detail::image_histogram<detail::old_sums::overwritten>(policy, image, bins, counts);
}

template <class Policy, class Image, class Bins, class Out, detail::if_policy<Policy> = 0, detail::if_mdspan<Image> = 0>
Out histogram_add(const Policy& policy, const Image& image, const Bins& bins, Out counts) {
  return detail::image_histogram<detail::old_sums::kept>(policy, image, bins, counts);
}

template <class Policy, class In, class Weights, class Bins, class Out, detail::if_policy<Policy> = 0>
Out weighted_histogram(const Policy& policy, In first, In last, Weights weights, const Bins& bins, Out sums) {
  return detail::histogram<detail::old_sums::overwritten>(policy, first, last, weights, bins, sums);
}

template <class Policy, class In, class Weights, class Bins, class Out, detail::if_policy<Policy> = 0>
Out weighted_histogram_add(const Policy& policy, In first, In last, Weights weights, const Bins& bins, Out sums) {
  return detail::histogram<detail::old_sums::kept>(policy, first, last, weights, bins, sums);
}

// The same without a policy, under `tuned`.

template <class In, class Bins, class Out>
Out histogram(In first, In last, const Bins& bins, Out counts) {
  return gpuprim::histogram(tuned, first, last, bins, counts);
}

template <class In, class Bins, class Out>
Out histogram_add(In first, In last, const Bins& bins, Out counts) {
  return gpuprim::histogram_add(tuned, first, last, bins, counts);
}

template <class Image, class Bins, class Out, detail::if_mdspan<Image> = 0>
Out histogram(const Image& image, const Bins& bins, Out counts) {
  return gpuprim::histogram(tuned, image, bins, counts);
}

template <class Image, class Bins, class Out, detail::if_mdspan<Image> = 0>
Out histogram_add(const Image& image, const Bins& bins, Out counts) {
  return gpuprim::histogram_add(tuned, image, bins, counts);
}

template <class In, class Weights, class Bins, class Out>
Out weighted_histogram(In first, In last, Weights weights, const Bins& bins, Out sums) {
  return gpuprim::weighted_histogram(tuned, first, last, weights, bins, sums);
}

template <class In, class Weights, class Bins, class Out>
Out weighted_histogram_add(In first, In last, Weights weights, const Bins& bins, Out sums) {
  return gpuprim::weighted_histogram_add(tuned, first, last, weights, bins, sums);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim

#endif
