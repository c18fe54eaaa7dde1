// The survey's segments, and keys that form the same runs.
#pragma once

#include "../problems/segment_sums.cuh"
#include "prefixes.cuh"

#include <gpuprim/segmented.cuh>

namespace bench {

inline constexpr variation mostly_empty{"three in four empty"};

// Unequal segments each start anywhere within their own stretch of `length` elements.
struct segment_start {
  int64_t size;
  int64_t length;
  bool is_equal;
  int repeats; // of each offset

  [[nodiscard]] __host__ __device__ int64_t count() const { return ((size - 1) / length + 1) * repeats; }

  __host__ __device__ int operator()(int64_t segment) const {
    const int64_t first = segment / repeats * length;
    const int64_t room = size - first < length ? size - first : length;
    if (room <= 0) {
      return static_cast<int>(size);
    }
    return static_cast<int>(first + (is_equal || first == 0 ? 0 : random_bits(first) % room));
  }
};

inline memory survey_offsets(const workload& work) {
  if (work.cut == segmentation::mixed) {
    return from_host(draw_offsets(work));
  }
  const segment_start start{work.size, work.length, work.cut == segmentation::equal,
                            work.twist == mostly_empty ? 4 : 1};
  return array_from<int>(start.count() + 1, start);
}

inline void draw_segments(workload& work, const survey_case& /*chosen*/, dice& random) {
  const int64_t kind = random.below(10);
  work.cut = kind == 0                              ? segmentation::mixed
             : kind <= 4 && work.kind->has_segments ? segmentation::equal
                                                    : segmentation::offsets;
  if (work.cut != segmentation::mixed) {
    work.length =
        random.between(2, std::max<int64_t>(2, random.below(2) == 0 ? std::min<int64_t>(256, work.size) : work.size));
  }
  if (work.cut == segmentation::equal && work.size >= work.length) { // whole segments, which CUB has a call for
    work.size -= work.size % work.length;
  }
  work.twist = kind == 9 && work.kind->has_segments ? mostly_empty : work.twist;
}

// Calls run(gpuprim's segments, policy, operands). The offsets count as input unless the segments are equal.
template <class Run>
void add_policies_on(problem& task, const workload& work, Run run) {
  const segment_list segments = segments_in(task.description);
  task.second = work.cut == segmentation::equal ? memory() : task.description;
  add_policies(task, [=](const auto& policy, const operands& at) {
    if (work.cut == segmentation::equal) {
      run(gpuprim::equal_segments(work.length), policy, at);
    } else {
      run(gpuprim::offset_segments(segments.offsets, segments.offsets + segments.count + 1), policy, at);
    }
  });
}

// A run's key is its number, which wraps in a narrow type.
template <class Key>
memory keys_of(const problem& task, const workload& work) {
  return array_from<Key>(work.size, segments_in(task.description), 2 * input_offset(work));
}

template <class Key, class Input, class Op>
survey_case keyed_case(problem (*make)(const workload&)) {
  survey_case chosen = case_of<Input, Op>(make, type_name<Key>::get() + " keys");
  chosen.element_bytes += sizeof(Key);
  return chosen;
}

} // namespace bench
