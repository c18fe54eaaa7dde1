// The reference for every reduce and scan of the survey: a serial scan that restarts with each segment, worked out in
// chunks. A total is the last prefix of its segment.
#pragma once

#include "inputs.cuh"

namespace bench {

struct segment_list {
  const int* offsets;
  int count;

  [[nodiscard]] __host__ __device__ int operator()(int64_t index) const {
    int low = 0;
    for (int high = count; high - low > 1;) {
      const int middle = low + (high - low) / 2;
      (offsets[middle] <= index ? low : high) = middle;
    }
    return low;
  }
};

inline segment_list segments_in(const memory& offsets) {
  return {offsets.data<int>(), static_cast<int>(offsets.bytes() / sizeof(int)) - 1};
}

inline memory one_segment(int64_t size) { return from_host(std::vector<int>{0, static_cast<int>(size)}); }

template <class T>
struct since_head {
  T total{};
  bool has_head = false;
};

// Without `prefixes`, finds each chunk's tail. With them, `tails` holds what comes before each chunk.
template <class T, class In>
struct scan_chunk {
  static constexpr int64_t length = 1024;

  In in;
  int64_t size;
  segment_list segments;
  since_head<T>* tails;
  T* prefixes;

  __host__ __device__ void operator()(int64_t chunk) const {
    since_head<T> tail = prefixes != nullptr ? tails[chunk] : since_head<T>{};
    int segment = segments(chunk * length);
    for (int64_t i = chunk * length; i < size && i < (chunk + 1) * length; ++i) {
      while (segments.offsets[segment + 1] <= i) {
        ++segment;
      }
      tail = segments.offsets[segment] == i ? since_head<T>{T{}, true} : tail;
      tail.total = users_plus{}(tail.total, T(in[i]));
      if (prefixes != nullptr) {
        prefixes[i] = tail.total;
      }
    }
    tails[chunk] = tail;
  }
};

template <class T, class In>
memory expected_prefixes(In in, int64_t size, const memory& offsets) {
  const int64_t chunks = (size - 1) / scan_chunk<T, In>::length + 1;
  const memory tails = array_of<since_head<T>>(chunks);
  for_each_index(chunks, scan_chunk<T, In>{in, size, segments_in(offsets), tails.data<since_head<T>>(), nullptr});

  // Groups of chunks keep the rounding of a long serial sum away.
  constexpr std::size_t group = 512;
  std::vector<since_head<T>> before;
  T earlier_groups{};
  T this_group{};
  for (const since_head<T>& tail : to_host<since_head<T>>(tails)) {
    before.push_back({users_plus{}(earlier_groups, this_group), false});
    earlier_groups = tail.has_head ? T{} : earlier_groups;
    this_group = tail.has_head ? tail.total : users_plus{}(this_group, tail.total);
    if (before.size() % group == 0) {
      earlier_groups = users_plus{}(earlier_groups, std::exchange(this_group, T{}));
    }
  }
  tails.copy_from(before.data());

  memory prefixes = array_of<T>(size);
  for_each_index(chunks,
                 scan_chunk<T, In>{in, size, segments_in(offsets), tails.data<since_head<T>>(), prefixes.data<T>()});
  return prefixes;
}

template <class T>
struct is_total {
  segment_list segments;
  const T* prefixes;
  const T* totals;

  __host__ __device__ bool operator()(int64_t s) const {
    const int end = segments.offsets[s + 1];
    return totals[s] == (segments.offsets[s] < end ? prefixes[end - 1] : T{});
  }
};

enum class results : std::uint8_t { totals, prefixes };

// Random input, an output and its check, but no contenders yet. `description` holds the offsets.
template <class Input>
problem folding_problem(const workload& work, const memory& offsets, results wanted) {
  using T = typename Input::value;
  const segment_list segments = segments_in(offsets);
  problem task;
  task.first = random_input<Input>(work);
  task.description = offsets;
  task.out = wanted == results::totals ? array_of<T>(segments.count) : output_for<T>(work);
  task.bound = wanted == results::totals ? limit::read : limit::copy;
  task.has_small_output = false;
  const memory prefixes = expected_prefixes<T>(start_of<Input>(task.addresses(), work.size), work.size, offsets);
  task.is_right = [=, size = work.size, out = task.out.data<T>()](side) {
    return wanted == results::totals ? all_indices(segments.count, is_total<T>{segments, prefixes.data<T>(), out})
                                     : all_indices(size, are_equal<T>{prefixes.data<T>(), out});
  };
  return task;
}

} // namespace bench
