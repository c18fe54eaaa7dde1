// The bins of a histogram workload, and the reference counts: a search of explicit edges, worked out on the host.
#pragma once

#include "samples.cuh"

#include <cmath>
#include <cstring>
#include <limits>

namespace bench {

template <class T>
using bound_t = std::conditional_t<is_floating_v<T>, std::conditional_t<sizeof(T) == 8, double, float>,
                                   std::conditional_t<std::is_same_v<T, std::uint64_t>, std::uint64_t, int64_t>>;

// Holds every sample and every edge.
template <class T>
using exact_t = std::conditional_t<is_floating_v<T>, double, __int128_t>;

template <class T>
struct sample_range {
  bound_t<T> lower;
  bound_t<T> upper;
  bool closed;
};

// Bytes span their whole type, other integers one value for each bin if they can, and floats 0 to 1.
template <class T>
sample_range<T> generated_range(int64_t bins) {
  using limits = std::numeric_limits<T>;
  if constexpr (is_floating_v<T>) {
    return {0, 1, false};
  } else if constexpr (sizeof(T) == 1) {
    return {limits::min(), limits::max() + 1, false};
  } else {
    return {0, static_cast<bound_t<T>>(std::min<__int128_t>(bins, __int128_t{limits::max()} + 1)), false};
  }
}

// Every float of the grid is exact, so none rounds up to the top edge.
template <class T>
value_grid grid_over(const sample_range<T>& range) {
  const int digits = !is_floating_v<T> ? 0 : sizeof(T) == 2 ? 11 : sizeof(T) == 4 ? 24 : 53;
  return {static_cast<double>(range.lower), std::ldexp(1, -digits),
          std::ldexp(static_cast<double>(range.upper - range.lower), digits)};
}

// From the least to the greatest finite sample.
template <class T>
sample_range<T> range_of(const user_data& data) {
  using bound = bound_t<T>;
  using limits = std::numeric_limits<bound>;
  bound least = limits::max();
  bound greatest = limits::lowest();
  for (std::size_t offset = 0; offset < data.bytes.size(); offset += sizeof(T)) {
    T sample;
    std::memcpy(static_cast<void*>(&sample), &data.bytes[offset], sizeof(T));
    if (const auto value = convert<bound>(sample); std::isfinite(static_cast<double>(value))) {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
  }
  if (least > greatest) {
    return {0, 1, false};
  }
  if (!is_floating_v<T> && greatest < limits::max()) {
    return {least, greatest + 1, false};
  }
  if (least == greatest) { // one value: reach from zero to it
    return least > 0 ? sample_range<T>{0, greatest, true} : sample_range<T>{least, 1, true};
  }
  return {least, greatest, true};
}

// Bin i holds edges[i] <= x < edges[i + 1], even when the range is closed.
template <class T>
std::vector<exact_t<T>> edges_of(const sample_range<T>& range, int64_t bins) {
  using exact = exact_t<T>;
  const exact width = exact{range.upper} - range.lower;
  std::vector<exact> edges(bins + 1);
  for (int64_t i = 0; i < bins; ++i) {
    if constexpr (is_floating_v<T>) {
      const volatile double distance = static_cast<double>(i) * (width / static_cast<double>(bins));
      edges[i] = static_cast<bound_t<T>>(range.lower + distance);
    } else {
      edges[i] = range.lower + (i * width + bins - 1) / bins;
    }
  }
  if constexpr (is_floating_v<T>) {
    edges[bins] = range.closed ? std::nextafter(range.upper, bound_t<T>{INFINITY}) : range.upper;
  } else {
    edges[bins] = exact{range.upper} + (range.closed ? 1 : 0);
  }
  return edges;
}

template <class T>
struct count_sample {
  const T* samples;
  const exact_t<T>* edges;
  int64_t bins;
  int64_t channels;
  std::uint32_t* counts;

  __host__ __device__ void operator()(int64_t i) const {
    const auto x = convert<exact_t<T>>(samples[i]);
    if (!(x >= edges[0] && x < edges[bins])) {
      return;
    }
    int64_t low = 0;
    for (int64_t high = bins; high - low > 1;) {
      const int64_t middle = (low + high) / 2;
      (x >= edges[middle] ? low : high) = middle;
    }
    low += i % channels * bins;
#ifdef __CUDA_ARCH__
    atomicAdd(counts + low, 1U);
#else
    ++counts[low];
#endif
  }
};

template <class T>
std::vector<std::uint32_t> reference_counts(const memory& samples, const std::vector<exact_t<T>>& edges,
                                            int64_t channels = 1) {
  const auto bins = static_cast<int64_t>(edges.size()) - 1;
  const memory stored_edges = from_host(edges);
  const memory counts = from_host(std::vector<std::uint32_t>(bins * channels));
  for_each_index(samples.bytes() / static_cast<int64_t>(sizeof(T)),
                 count_sample<T>{samples.data<T>(), stored_edges.data<exact_t<T>>(), bins, channels,
                                 counts.data<std::uint32_t>()});
  return to_host<std::uint32_t>(counts);
}

} // namespace bench
