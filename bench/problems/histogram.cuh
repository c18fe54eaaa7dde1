// Even bins with 32-bit counters.
#pragma once

#include "binning.cuh"
#include "sort_and_search.cuh"

#include <gpuprim/histogram.cuh>

#include <cub/device/device_histogram.cuh>

#include <numeric>

namespace bench {

using counter = std::uint32_t;

// A sample outside gets the largest key.
template <class T, class Bins>
struct write_key {
  const T* samples;
  Bins bins;
  void* keys;
  int key_bytes;

  __host__ __device__ void operator()(int64_t i) const {
    const int64_t bin = bins(samples[i]);
    if (key_bytes == 1) {
      static_cast<std::uint8_t*>(keys)[i] = static_cast<std::uint8_t>(bin);
    } else if (key_bytes == 2) {
      static_cast<std::uint16_t*>(keys)[i] = static_cast<std::uint16_t>(bin);
    } else {
      static_cast<std::uint32_t*>(keys)[i] = static_cast<std::uint32_t>(bin);
    }
  }
};

// Sorting needs a copy of the samples anyway, so it gets their bins, in the narrowest type that tells them apart.
template <class T, class Bins>
contender thrust_contender(int64_t size, const Bins& bins, bool has_samples_outside) {
  const int64_t distinct = bins.count() + (has_samples_outside ? 1 : 0);
  const int key_bytes = distinct <= 1 << 8 ? 1 : distinct <= 1 << 16 ? 2 : 4;
  const auto allocator = std::make_shared<reusing_allocator>();
  return {"Thrust", true, default_side(), [=](const operands& at) {
            void* const keys = allocator->allocate(size * key_bytes);
            for_each_index(size, write_key<T, Bins>{at.x<T>(), bins, keys, key_bytes});
            if (key_bytes == 1) {
              sort_and_search(*allocator, static_cast<std::uint8_t*>(keys), size, at.result<counter>(), bins.count());
            } else if (key_bytes == 2) {
              sort_and_search(*allocator, static_cast<std::uint16_t*>(keys), size, at.result<counter>(), bins.count());
            } else {
              sort_and_search(*allocator, static_cast<std::uint32_t*>(keys), size, at.result<counter>(), bins.count());
            }
            allocator->deallocate(static_cast<char*>(keys), size * key_bytes);
          }};
}

template <class T>
contender cub_even(int size, int bins, exact_t<T> lower, exact_t<T> upper) {
  using level = std::conditional_t<std::is_integral_v<T> && sizeof(T) < sizeof(int), int, T>;
  return cub_contender([=](void* scratch, std::size_t& bytes, const operands& at) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, at.x<T>(), at.result<counter>(), bins + 1,
                                               convert<level>(lower), convert<level>(upper), size);
  });
}

template <class T>
contender cub_range(int size, const std::vector<exact_t<T>>& edges) {
  using level = bound_t<T>;
  const memory levels = from_host(std::vector<level>(edges.begin(), edges.end()));
  return cub_contender(
      [=, count = static_cast<int>(edges.size())](void* scratch, std::size_t& bytes, const operands& at) {
        return cub::DeviceHistogram::HistogramRange(scratch, bytes, at.x<T>(), at.result<counter>(), count,
                                                    levels.data<level>(), size);
      });
}

// HistogramEven is the faster, but it rounds, and some ranges overflow it.
template <class T>
void add_cub(problem& task, int size, const std::vector<exact_t<T>>& edges, bool are_even) {
  const auto bins = static_cast<int64_t>(edges.size()) - 1;
  if (bins > most_cub_bins) {
    task.note = "CUB is left out: its copy of the bins for each block does not scale to this many.";
    return;
  }
  if (are_even && add_if_right(task, cub_even<T>(size, static_cast<int>(bins), edges.front(), edges.back()))) {
    return;
  }
  if (add_if_right(task, cub_range<T>(size, edges))) {
    task.note =
        are_even ? "CUB's HistogramEven miscounts this input, so its row is HistogramRange on the exact edges." : "";
  } else {
    task.note = "CUB is left out: both HistogramEven and HistogramRange miscount this input.";
  }
}

template <class T, class Bins>
problem typed_histogram_problem(const workload& work, const sample_range<T>& range, const Bins& bins,
                                const std::vector<exact_t<T>>& edges) {
  const int64_t size = work.size;
  problem task;
  task.first = input_for<T>(work, 0, grid_over(range));
  task.out = array_of<counter>(work.bins);
  task.bound = limit::read;
  const std::vector<counter> expected = reference_counts<T>(task.first, edges);
  task.is_right = [=, out = task.out](side) { return to_host<counter>(out) == expected; };

  add_policies(task, [=](const auto& policy, const operands& at) {
    gpuprim::histogram(policy, at.x<T>(), at.x<T>() + size, bins, at.result<counter>());
  });
  task.contenders.push_back(
      thrust_contender<T>(size, bins, std::accumulate(expected.begin(), expected.end(), int64_t{0}) != size));
  if (suits_cub(work)) {
    add_cub<T>(task, static_cast<int>(size), edges, work.twist != variant::uneven_edges);
  }
  return task;
}

template <class T>
sample_range<T> range_for(const workload& work) {
  constexpr int64_t wide_range = 1'000'000'007;
  return work.data != nullptr && sizeof(T) > 1
             ? range_of<T>(*work.data)
             : generated_range<T>(work.twist == variant::wide_bins ? wide_range : work.bins);
}

// Bound is the type in which gpuprim gets the range.
template <class T, class Bound = bound_t<T>>
problem even_problem(const workload& work) {
  const sample_range<T> range = range_for<T>(work);
  const gpuprim::even_bins bins(work.bins, Bound{range.lower}, Bound{range.upper});
  return typed_histogram_problem<T>(work, range, range.closed ? bins.closed() : bins, edges_of(range, work.bins));
}

} // namespace bench
