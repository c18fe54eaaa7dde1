// Histograms with uneven edges or wider bounds, and of images.
#include "histogram.cuh"

#include <cuda/std/mdspan>

namespace bench {
namespace {

// Edges from 0 to 1 that grow with the square of their number.
problem uneven_problem(const workload& work) {
  std::vector<float> edges(work.bins + 1);
  for (int64_t i = 0; i <= work.bins; ++i) {
    edges[i] = static_cast<float>(std::pow(static_cast<double>(i) / static_cast<double>(work.bins), 2));
  }
  const memory stored = from_host(edges);
  const gpuprim::edge_bins bins(stored.data<float>(), stored.data<float>() + edges.size());
  problem task =
      typed_histogram_problem<float>(work, generated_range<float>(work.bins), bins, {edges.begin(), edges.end()});
  task.description = stored;
  // The edges are on the GPU.
  task.contenders.erase(std::find_if(task.contenders.begin(), task.contenders.end(),
                                     [](const contender& entrant) { return entrant.where == side::host; }));
  return task;
}

template <class T, int Channels>
using per_channel = std::conditional_t<CUB_MAJOR_VERSION >= 3, cuda::std::array<T, Channels>, T[Channels]>;

template <class T, int Channels>
contender cub_channels(int pixels, int bins, const sample_range<T>& range) {
  using level = std::conditional_t<std::is_integral_v<T>, int, T>;
  return cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
    per_channel<counter*, Channels> counts;
    per_channel<int, Channels> levels;
    per_channel<level, Channels> lower;
    per_channel<level, Channels> upper;
    for (int channel = 0; channel < Channels; ++channel) {
      counts[channel] = at.result<counter>() + channel * bins;
      levels[channel] = bins + 1;
      lower[channel] = static_cast<level>(range.lower);
      upper[channel] = static_cast<level>(range.upper);
    }
    return cub::DeviceHistogram::MultiHistogramEven<Channels, Channels>(scratch, bytes, at.x<T>(), counts, levels,
                                                                        lower, upper, pixels);
  });
}

template <class T>
problem image_problem(const workload& work) {
  const sample_range<T> range = range_for<T>(work);
  const gpuprim::even_bins bins(work.bins, range.lower, range.upper);
  const int64_t pixels = work.size / work.channels;
  problem task;
  task.first = input_for<T>(work, 0, grid_over(range));
  task.out = array_of<counter>(work.bins * work.channels);
  task.bound = limit::read;
  task.is_right = [out = task.out,
                   expected = reference_counts<T>(task.first, edges_of(range, work.bins), work.channels)](side) {
    return to_host<counter>(out) == expected;
  };

  add_policies(task, [=](const auto& policy, const operands& at) {
    const cuda::std::mdspan<const T, cuda::std::dextents<int64_t, 3>> image(at.x<T>(), 1, pixels, work.channels);
    gpuprim::histogram(policy, image, range.closed ? bins.closed() : bins, at.result<counter>());
  });
  if (suits_cub(work) && (work.channels == 3 || work.channels == 4) && work.bins * work.channels <= most_cub_bins) {
    const auto make = work.channels == 3 ? cub_channels<T, 3> : cub_channels<T, 4>;
    if (!add_if_right(task, make(static_cast<int>(pixels), static_cast<int>(work.bins), range))) {
      task.note = "CUB is left out: MultiHistogramEven miscounts this input.";
    }
  }
  return task;
}

problem histogram_variant_problem(const workload& work) {
  if (work.twist == variant::uneven_edges) {
    return uneven_problem(work);
  }
  if (work.twist == variant::double_bounds) {
    return even_problem<float, double>(work);
  }
  return work.type == element::u8 ? image_problem<std::uint8_t>(work) : image_problem<float>(work);
}

const unit histogram_variants_unit("histogram_variants", {}, histogram_variant_problem);

} // namespace
} // namespace bench
