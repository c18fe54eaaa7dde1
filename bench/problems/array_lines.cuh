// The lines of a dense array along some of its axes, and the reference for them: a serial sum, worked out in chunks.
#pragma once

#include "../problem.hpp"
#include "sums.cuh"

#include <cuda/std/mdspan>

#include <numeric>

namespace bench {

// From a number in the row-major order of some axes to an offset in the array.
struct offset_along {
  int rank = 0;
  int extents[most_extents] = {};
  int strides[most_extents] = {};
  int64_t size = 1;

  offset_along(const workload& work, const std::vector<int64_t>& axes) {
    for (const int64_t axis : axes) {
      extents[rank] = static_cast<int>(work.extents[axis]);
      strides[rank++] = static_cast<int>(
          std::accumulate(work.extents.begin() + axis + 1, work.extents.end(), int64_t{1}, std::multiplies<>{}));
      size *= work.extents[axis];
    }
  }

  __host__ __device__ int operator()(int64_t number) const {
    auto index = static_cast<int>(number);
    int offset = 0;
    for (int i = most_extents - 1; i > 0; --i) {
      if (i < rank) {
        offset += index % extents[i] * strides[i];
        index /= extents[i];
      }
    }
    return offset + index * strides[0];
  }
};

inline std::vector<int64_t> axes_of(const workload& work, bool chosen) {
  std::vector<int64_t> axes;
  for (int64_t axis = 0; axis < static_cast<int64_t>(work.extents.size()); ++axis) {
    if ((std::count(work.axes.begin(), work.axes.end(), axis) > 0) == chosen) {
      axes.push_back(axis);
    }
  }
  return axes;
}

// Further axes have one element.
template <class T>
auto as_array(T* data, const std::vector<int64_t>& extents) {
  cuda::std::array<int64_t, most_extents> all{};
  all.fill(1);
  std::copy(extents.begin(), extents.end(), all.begin());
  return cuda::std::mdspan<T, cuda::std::dextents<int64_t, most_extents>>(data, all);
}

struct array_lines {
  offset_along across;
  offset_along along;

  explicit array_lines(const workload& work) : across(work, axes_of(work, false)), along(work, axes_of(work, true)) {}

  [[nodiscard]] __host__ __device__ int64_t chunks() const { return (along.size + chunk_size - 1) / chunk_size; }

  // The offset of an element, if they are numbered line by line.
  __host__ __device__ int operator()(int index) const {
    return across(index / static_cast<int>(along.size)) + along(index % static_cast<int>(along.size));
  }
};

// Chunk c of a line has the number c * lines + line. Without `results`, finds its total. With them, checks them.
template <class T, class Result, class Sum = running_sum<Result>>
struct walk_line_chunk {
  array_lines lines;
  const T* elements;
  Sum* before; // each chunk but the first
  const Result* results = nullptr;
  bool are_prefixes = false;
  double rounding_rate = 0;

  __host__ __device__ bool operator()(int64_t chunk) const {
    const int64_t count = lines.across.size;
    const int start = lines.across(chunk % count);
    const int64_t first = chunk / count * chunk_size;
    Sum total = results != nullptr && first > 0 ? before[chunk - count] : Sum{};
    bool right = true;
    for (int64_t i = first; i < first + chunk_size && i < lines.along.size; ++i) {
      const int offset = start + lines.along(i);
      total.add(convert<Result>(elements[offset]));
      if (results != nullptr && (are_prefixes || i + 1 == lines.along.size)) {
        right &= total.allows(results[are_prefixes ? offset : chunk % count], rounding_rate);
      }
    }
    if (results == nullptr) {
      before[chunk] = total;
    }
    return right;
  }
};

template <class Sum>
struct add_up_chunks {
  Sum* totals;
  int64_t lines;
  int64_t chunks;

  __host__ __device__ void operator()(int64_t line) const {
    Sum total;
    for (int64_t chunk = 0; chunk < chunks; ++chunk) {
      total.add(totals[chunk * lines + line]);
      totals[chunk * lines + line] = total;
    }
  }
};

// Random input, an output and its check, but no contenders yet.
template <class T, class Result>
problem line_sums_problem(const workload& work, const memory& input, bool are_prefixes) {
  using sum = running_sum<Result>;
  const array_lines lines(work);
  const int64_t count = lines.across.size;
  const int64_t earlier_chunks = std::max<int64_t>(lines.chunks() - 1, 0);
  problem task;
  task.first = input;
  task.out = array_of<Result>(are_prefixes ? work.size : count);
  task.description = array_of<sum>(count * earlier_chunks);
  task.bound = are_prefixes ? limit::copy : limit::read;
  task.has_small_output = false;
  const walk_line_chunk<T, Result> walk{lines, input.data<T>(), task.description.data<sum>()};
  for_each_index(count * earlier_chunks, walk);
  for_each_index(count, add_up_chunks<sum>{walk.before, count, earlier_chunks});
  task.is_right = [=, out = task.out.data<Result>()](side where) {
    return all_indices(
        count * (earlier_chunks + 1),
        walk_line_chunk<T, Result>{lines, walk.elements, walk.before, out, are_prefixes, rounding_rate(work, where)});
  };
  return task;
}

} // namespace bench
