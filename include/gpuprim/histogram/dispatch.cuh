// From the public overloads of histogram to a strategy: checks, and contiguous sums with their starting values.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/host.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/naive.cuh>
#include <gpuprim/histogram/shared_memory.cuh>
#include <gpuprim/histogram/starting_sums.cuh>
#include <gpuprim/histogram/tuned.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/operators.cuh>
#include <gpuprim/policy/basic_policy.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/checks.cuh>
#include <gpuprim/runtime/execute.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/strided_view.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/convert.cuh>
#include <gpuprim/up_to.cuh>

#include <vector>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// These two are defined in custom_policy/ and distributed/.
template <class Strategy, class Base, class Job, class Bins>
void run_histogram(custom_strategy<Strategy, Base> strategy, gpu_call& call, const Job& job, const Bins& bins);
template <class Local, class Job, class Bins>
void run_histogram(across_ranks<Local> strategy, gpu_call& call, const Job& job, const Bins& bins);

// The user's bins, for samples that travel boxed.
template <class Bins>
struct unboxing_bins {
  mutable Bins bins;

  template <class Sample>
  __device__ auto operator()(const Sample& sample) const {
    return bins(detail::unboxed(sample));
  }
};

// An output that stores nothing, such as a discard iterator, gets 64-bit counts, or sums of the weights' type.
template <class Weights, class Out>
using sum_t =
    std::conditional_t<is_storable_v<value_t<Out>>, value_t<Out>,
                       std::conditional_t<std::is_same_v<Weights, unit_weights>, std::uint64_t, value_t<Weights>>>;

// Gives whether the strategy had a way to write the totals to `out` with no sums to start from. Only tuned.cuh has one.
template <class Strategy, class Call, class Job, class Bins, class Out>
bool try_straight_to_output(Strategy /*strategy*/, Call& /*call*/, const Job& /*job*/, const Bins& /*bins*/,
                            old_sums /*old*/, Out /*out*/) {
  return false;
}

// Sets the job's sums to `start`, unless they are kept, and runs the strategy. tuned.cuh has an overload.
template <class Strategy, class Job, class Bins>
void add_samples(Strategy strategy, gpu_call& call, const Job& job, const Bins& bins, old_sums old,
                 const typename Job::sum_type& start) {
  starting_sums<Job> sums(call, job);
  const Job& ready = sums.cleared(old, start);
  if (job.size > 0 || spans_ranks_v<Strategy>) {
    detail::run_histogram(strategy, call, ready, bins);
  }
}

template <class Job, class Bins>
void add_samples(host_strategy strategy, host_call& call, const Job& job, const Bins& bins, old_sums old,
                 const typename Job::sum_type& start) {
  detail::fill(call, job.sums, old == old_sums::overwritten ? job.bin_count : 0, start);
  if (job.size > 0) {
    detail::run_histogram(strategy, call, job, bins);
  }
}

// Contiguous sums, for when atomics cannot work on the output itself.
template <class Sum>
scratch<Sum> own_sums(gpu_call& call, index_t count) {
  return {call, count};
}

template <class Sum>
std::vector<Sum> own_sums(host_call& /*call*/, index_t count) {
  return std::vector<Sum>(count, zero<Sum>());
}

template <old_sums Old, class Sum, class Strategy, class Call, class In, class Weights, class Bins, class Out>
void histogram_into(Strategy strategy, Call& call, In samples, Weights weights, const device_size& size,
                    const Bins& bins, index_t bin_count, Out out, const Sum& start) {
  using sum = carried_t<is_host_call_v<Call>, Sum>;
  constexpr bool is_contiguous = std::is_same_v<Out, sum*>;
  auto own = detail::own_sums<sum>(call, is_contiguous ? 0 : bin_count);
  // NOLINTNEXTLINE(misc-const-correctness): it may change below
  histogram_job<In, Weights, sum> job{samples, weights, size.most(), bin_count, own.data(), {}, size};

  if constexpr (is_contiguous) {
    job.sums = out;
  } else if constexpr (Old == old_sums::kept) {
    detail::copy_range(call, job.sums, detail::carried<is_host_call_v<Call>>(out), bin_count);
  }
  const std::conditional_t<is_boxed_v<value_t<In>>, unboxing_bins<Bins>, const Bins&> bins_of_samples{bins};
  if (detail::try_straight_to_output(strategy, call, job, bins_of_samples, Old, out)) {
    return;
  }
  detail::add_samples(strategy, call, job, bins_of_samples, Old, detail::convert<sum>(start));
  if constexpr (!is_contiguous) {
    detail::copy_range(call, out, detail::as_input(job.sums), bin_count, /*overlaps_previous=*/true);
  }
}

// A plain histogram, for the algorithms that are built on it.
template <class Strategy, class Call, class In, class Bins>
void run_count(Strategy strategy, Call& call, In samples, const device_size& size, const Bins& bins, index_t* counts) {
  detail::histogram_into<old_sums::overwritten, index_t>(strategy, call, samples, unit_weights{}, size, bins,
                                                         bins.count(), counts, 0);
}

template <class Weights, class Out>
constexpr bool has_valid_sums() {
  using sum = sum_t<Weights, Out>;
  constexpr bool valid =
      !std::is_same_v<Weights, unit_weights> || (std::is_integral_v<sum> && (sizeof(sum) == 4 || sizeof(sum) == 8));
  static_assert(valid,
                "gpuprim: a histogram's counters must be 32- or 64-bit integers; weighted_histogram takes other types");
  return valid;
}

template <class Bins, class = void>
inline constexpr bool has_count_v = false;
template <class Bins>
inline constexpr bool has_count_v<Bins, std::void_t<decltype(std::declval<Bins&>().count())>> = true;

template <class Bins>
index_t checked_bin_count([[maybe_unused]] Bins& bins, [[maybe_unused]] index_t most) {
  static_assert(has_count_v<Bins>,
                "gpuprim: a histogram takes bins, and not a number or an array: write index_bins(count), "
                "even_bins(count, lower, upper) or edge_bins(first, last)");
  if constexpr (has_count_v<Bins>) {
    return detail::checked_count("bins.count()", bins.count(), 1, most);
  } else {
    return 0;
  }
}

// Checks the memory, and calls work(strategy, call).
template <class Policy, class Bins, class Work>
void execute_histogram(const Policy& policy, const region& samples, const region& weights, const Bins& bins,
                       const region& output, Work work) {
  const region edges = bins_access::memory_of(bins);
  for (const region& input : {samples, weights, edges}) {
    detail::require_apart(output, input);
  }
  detail::execute(policy, {samples, weights, edges, output}, [&](auto strategy, auto& call) {
    if constexpr (is_host_policy_v<Policy>) {
      bins_access::require_rising_edges(bins);
    }
    work(strategy, call);
  });
}

// There are `size` samples, which lie in `sample_memory`.
template <old_sums Old, class Policy, class In, class Weights, class Bins, class Out>
Out histogram_of(const Policy& policy, In samples, const device_size& size, const region& sample_memory,
                 Weights weights, const Bins& bins, index_t bin_count, Out out) {
  if constexpr (has_count_v<Bins> && has_valid_sums<Weights, Out>()) {
    using sum = accumulator_type_t<sum_t<Weights, Out>>; // narrow floats add up in float, as they do in reduce
    const region output = detail::region_of(std::is_same_v<Weights, unit_weights> ? "counts" : "sums", out, bin_count);
    detail::execute_histogram(policy, sample_memory, detail::region_of("weights", weights, size), bins, output,
                              [&](auto strategy, auto& call) {
                                detail::histogram_into<Old, sum>(
                                    strategy, call, samples, detail::carried_input<is_host_policy_v<Policy>>(weights),
                                    size, bins, bin_count, detail::as_output(out), zero<sum>());
                              });
  }
  return out + bin_count;
}

template <old_sums Old, class Policy, class In, class Weights, class Bins, class Out>
Out dispatch_histogram(const Policy& policy, In first, const range_end<In>& last, Weights weights, Bins bins, Out out) {
  const device_size size = detail::checked_range<Policy>(first, last);
  const index_t bin_count = detail::checked_bin_count(bins, INT64_MAX);
  return detail::histogram_of<Old>(policy, detail::carried_input<is_host_policy_v<Policy>>(first), size,
                                   detail::region_of("first", first, size), weights, bins, bin_count, out);
}

template <old_sums Old, class Policy, class Span, class Bins, class Out>
Out image_histogram(const Policy& policy, const Span& span, Bins bins, Out counts) {
  static_assert(Span::rank() == 2 || Span::rank() == 3, "gpuprim: an image is an mdspan of two or three dimensions");
  const strided_view<3> image = detail::checked_view<3>("image", span);
  const index_t channels = image.axes[2].extent;
  const index_t bin_count = detail::checked_bin_count(bins, INT64_MAX / max_of<index_t>(channels, 1));
  if (channels == 0) {
    return counts;
  }
  const auto pixels =
      detail::carried<is_host_policy_v<Policy>>(static_cast<const typename Span::value_type*>(span.data_handle()));
  const image_samples samples(pixels, image.axes, bin_count);
  const index_t size = image.size() > 0 ? samples.line_count() * samples.line_length : 0;
  return detail::histogram_of<Old>(policy, samples, size, image.memory, unit_weights{}, bins, channels * bin_count,
                                   counts);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
