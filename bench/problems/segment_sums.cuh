// The segments of a workload, and the reference for them: a serial sum that restarts, worked out in chunks.
#pragma once

#include "../algorithm.hpp"
#include "samples.cuh"
#include "sums.cuh"

namespace bench {

// A mixed length is above x with a probability of about 1 / x. Keys cannot make an empty run.
inline std::vector<int> draw_offsets(const workload& work) {
  std::vector<int> offsets{0};
  for (int64_t end = 0; end < work.size; offsets.push_back(static_cast<int>(end))) {
    const double mixed =
        1 / std::max(random_fraction(distribution::uniform, ~offsets.size()), 1e-9) - (work.kind->has_keys ? 0 : 1);
    end = std::min(end + (work.cut == segmentation::mixed ? static_cast<int64_t>(mixed) : work.length), work.size);
  }
  return offsets;
}

struct segmented_elements {
  chunked_elements<float> input;
  const int* offsets;
  int count;

  [[nodiscard]] __host__ __device__ int segment_at(int64_t index) const {
    int low = 0;
    for (int high = count; high - low > 1;) {
      const int middle = low + (high - low) / 2;
      (offsets[middle] <= index ? low : high) = middle;
    }
    return low;
  }
};

struct chunk_tail {
  running_sum<float> sum; // since the last head
  bool has_head = false;
};

// With `results`, checks them; otherwise finds the chunks' tails.
struct walk_chunk {
  segmented_elements segments;
  chunk_tail* tails; // before each chunk when checking
  const float* results = nullptr;
  bool are_prefixes = false;
  double rounding_rate = 0;

  __host__ __device__ bool operator()(int64_t chunk) const {
    chunk_tail tail = results != nullptr ? tails[chunk] : chunk_tail{};
    bool right = true;
    int segment = segments.segment_at(chunk * chunk_size);
    for (int64_t i = chunk * chunk_size; i < segments.input.end_of(chunk); ++i) {
      while (segments.offsets[segment + 1] <= i) {
        ++segment;
      }
      tail = segments.offsets[segment] == i ? chunk_tail{{}, true} : tail;
      tail.sum.add(segments.input.elements[i]);
      if (results != nullptr && (are_prefixes || segments.offsets[segment + 1] == i + 1)) {
        right &= tail.sum.allows(results[are_prefixes ? i : segment], rounding_rate);
      }
    }
    if (results == nullptr) {
      tails[chunk] = tail;
    }
    return right;
  }
};

inline memory tails_before_chunks(const segmented_elements& segments) {
  const memory own = array_of<chunk_tail>(segments.input.chunk_count());
  for_each_index(segments.input.chunk_count(), walk_chunk{segments, own.data<chunk_tail>()});
  std::vector<chunk_tail> before(1);
  for (const chunk_tail& tail : to_host<chunk_tail>(own)) {
    before.push_back(tail.has_head ? chunk_tail{} : before.back());
    before.back().sum.add(tail.sum);
  }
  return from_host(before);
}

} // namespace bench
