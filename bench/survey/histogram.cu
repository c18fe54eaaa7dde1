// The survey's histograms. A sample is drawn from its bin, so the counts are known without any rule for edges.
#include "inputs.cuh"

#include <gpuprim/histogram.cuh>

#include <cub/device/device_histogram.cuh>

namespace bench {
namespace {

enum class spacing : std::uint8_t { even, squares, logarithmic };

struct edge_of {
  spacing kind;
  double bins;

  __host__ __device__ double operator()(int64_t i) const {
    const auto place = static_cast<double>(i);
    return kind == spacing::even ? place : kind == spacing::squares ? place * place : exp2(24 * place / bins);
  }
};

template <class T>
struct middle_of_bin {
  random_bin bin_of;
  edge_of edge;

  __host__ __device__ T operator()(int64_t i) const { return convert<T>((edge(bin_of(i)) + edge(bin_of(i) + 1)) / 2); }
};

template <class Input, spacing Kind = spacing::even>
survey_case histogram_case(int64_t most_bins) {
  constexpr std::array names{"", "edges at squares", "edges spaced by logarithm"};
  const auto make = [](const workload& work) {
    using stored = typename Input::stored;
    using T = typename Input::value;
    using level = std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int), int, T>;
    const auto size = static_cast<int>(work.size);
    const auto bins = static_cast<int>(work.bins);
    const edge_of edge{Kind, static_cast<double>(bins)};
    problem task;
    task.first = array_from<stored>(size, middle_of_bin<stored>{random_bin(work), edge}, input_offset(work));
    task.out = array_of<unsigned>(bins);
    task.bound = limit::read;
    task.description = array_from<float>(Kind == spacing::even ? 0 : bins + 1, edge);
    const float* const edges = task.description.data<float>();
    const memory expected = expected_sums<unsigned>(work, always<unsigned>{1});
    task.is_right = [=, out = task.out.data<unsigned>()](side) {
      return all_indices(bins, are_equal<unsigned>{out, expected.data<unsigned>()});
    };

    add_policies(task, [=](const auto& policy, const operands& at) {
      const auto first = start_of<Input>(at, size);
      const auto count_in = [&](const auto& cuts) {
        gpuprim::histogram(policy, first, first + size, cuts, at.result<unsigned>());
      };
      if constexpr (Kind == spacing::even) {
        count_in(gpuprim::even_bins(bins, convert<level>(0), convert<level>(bins)));
      } else {
        count_in(gpuprim::edge_bins(edges, edges + bins + 1));
      }
    });
    if (has_bin_above(expected, longest_queue)) {
      leave_out(task, {"naive"});
    }
    if (bins > most_cub_bins) {
      leave_out(task, {"shared_memory"}); // each of dozens of windows would read every sample
      return task;
    }
    add_if_right(task, cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
                   const auto first = start_of<Input>(at, size);
                   if constexpr (Kind == spacing::even) {
                     return cub::DeviceHistogram::HistogramEven(scratch, bytes, first, at.result<unsigned>(), bins + 1,
                                                                convert<level>(0), convert<level>(bins), size);
                   } else {
                     return cub::DeviceHistogram::HistogramRange(scratch, bytes, first, at.result<unsigned>(), bins + 1,
                                                                 edges, size);
                   }
                 }));
    return task;
  };
  survey_case chosen = case_of<Input>(make, names.at(static_cast<std::size_t>(Kind)));
  chosen.most_bins = most_bins;
  return chosen;
}

std::vector<survey_case> histogram_cases() {
  return {histogram_case<direct<u8>>(256),
          histogram_case<direct<u16>>(1 << 16),
          histogram_case<direct<int>>(1 << 24),
          histogram_case<direct<__half>>(1024),
          histogram_case<direct<float>>(1 << 22),
          histogram_case<direct<double>>(1 << 24),
          histogram_case<transformed<u16, float>>(1 << 16),
          histogram_case<direct<float>, spacing::squares>(1 << 17),
          histogram_case<direct<float>, spacing::logarithmic>(1 << 17)};
}

void draw_histogram(workload& work, const survey_case& chosen, dice& random) {
  work.spread = random.keys();
  work.bins = random.between(2, chosen.most_bins);
}

const family histogram_family("histogram", histogram_cases, draw_histogram);

} // namespace
} // namespace bench
