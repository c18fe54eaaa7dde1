// Ways to cut a range, and the serial results for them.
#pragma once

#include "random.hpp"

#include <algorithm>
#include <optional>

namespace test {

// Rising offsets from 0 to `size`, with lengths drawn by `draw`.
template <class Draw>
std::vector<std::int64_t> offsets_by(std::int64_t size, Draw draw) {
  std::vector<std::int64_t> offsets{0};
  while (offsets.back() < size) {
    offsets.push_back(std::min<std::int64_t>(offsets.back() + draw(), size));
  }
  return offsets;
}

// Tiny, middling and huge segments, a mix of those, and ones that end on every tile's edge.
inline std::vector<std::vector<std::int64_t>> ways_to_cut(random& generator, std::int64_t size) {
  return {offsets_by(size, [&] { return generator.between(0, 3); }),
          offsets_by(size, [&] { return generator.between(0, 300); }),
          offsets_by(size, [&] { return generator.size_up_to(size) - 1 + generator.between(0, 1); }),
          offsets_by(size, [&] { return 256; }), offsets_by(size, [&] { return size; })};
}

template <class T>
struct segment_results {
  std::vector<T> totals; // of the segments that have one
  std::vector<T> inclusive;
  std::vector<T> exclusive; // only with an init
};

// Elements outside the segments stay as they are.
template <class T, class Op>
segment_results<T> serial_segments(const std::vector<T>& values, const std::vector<std::int64_t>& offsets,
                                   const std::optional<T>& init, Op op) {
  segment_results<T> results{{}, values, values};
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::optional<T> running = init;
    for (std::int64_t i = offsets[s]; i < offsets[s + 1]; ++i) {
      results.exclusive[i] = running.value_or(values[i]);
      results.inclusive[i] = running ? static_cast<T>(op(*running, values[i])) : values[i];
      running = results.inclusive[i];
    }
    if (running) {
      results.totals.push_back(*running);
    }
  }
  return results;
}

} // namespace test
