// What the strategies need of any bins, built in or a user's.
#pragma once

#include <gpuprim/histogram/bins.cuh>

#include <limits>

namespace gpuprim::detail {

// Negative results turn into huge ones, so a single comparison with the count drops everything outside.
using bin_t = std::uint64_t;

// Bins as a function to 32 bits, for kernels with fewer than 2^31 of them.
template <class Bins>
struct small_bins {
  mutable Bins bins; // a user's call operator need not be const

  template <class Sample>
  __device__ unsigned operator()(const Sample& sample) const {
    return static_cast<unsigned>(min_of<bin_t>(static_cast<bin_t>(bins(sample)), UINT32_MAX));
  }
};

template <class Sample>
inline constexpr bool is_narrow_integer_v = std::is_integral_v<Sample> && sizeof(Sample) <= 4;

struct bins_access {
  template <class Sample, class Bins>
  static small_bins<Bins> small(const Bins& bins) {
    return {bins};
  }

  template <class Sample, class Bound,
            class = std::enable_if_t<is_narrow_integer_v<Sample> && std::is_integral_v<Bound>>>
  static rational_edges::narrow_rule small(const even_bins<Bound>& bins) {
    using limits = std::numeric_limits<Sample>;
    return bins.edges_.narrowed(convert<int128_t>(limits::min()), convert<int128_t>(limits::max()), bins.closed_);
  }

  template <class Sample, class = std::enable_if_t<is_narrow_integer_v<Sample>>>
  static rational_edges::narrow_rule small(const index_bins& bins) {
    const even_bins<index_t> unit_bins(bins.count(), 0, bins.count());
    return small<Sample>(bins.closed_ ? unit_bins.closed() : unit_bins);
  }

  template <class Bins>
  static region memory_of(const Bins& /*bins*/) {
    return {};
  }

  template <class Edges>
  static region memory_of(const edge_bins<Edges>& bins) {
    return region_of("edges", bins.edges_, bins.count() + 1);
  }

  // Only the host can check edges without waiting.
  template <class Bins>
  static void require_rising_edges(const Bins& /*bins*/) {}

  template <class Edges>
  static void require_rising_edges(const edge_bins<Edges>& bins) {
    for (index_t i = 0; i <= bins.count(); ++i) {
      const auto edge = load(bins.edges_, i);
      if (is_nan(edge) || (i > 0 && exact_less(edge, load(bins.edges_, i - 1)))) {
        refuse("edges must rise, but edges[" + std::to_string(i) + "] is " +
               (is_nan(edge) ? "NaN" : "below the one before"));
      }
    }
  }
};

} // namespace gpuprim::detail
