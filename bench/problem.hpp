// A workload made ready to run: its memory, the code that competes on it, and the check of a result.
#pragma once

#include "machine.hpp"

namespace bench {

struct operands {
  const void* first;
  const void* second;
  void* out;

  template <class T>
  [[nodiscard]] const T* x() const {
    return static_cast<const T*>(first);
  }
  template <class T>
  [[nodiscard]] const T* y() const {
    return static_cast<const T*>(second);
  }
  template <class T>
  [[nodiscard]] T* result() const {
    return static_cast<T*>(out);
  }
};

using call = std::function<void(const operands&)>;

struct contender {
  std::string name;
  bool is_peer = false;
  side where = side::gpu;
  call run;
  call publish = {}; // untimed: writes a result that `run` returned to the output
};

enum class limit : std::uint8_t { copy, read };

struct problem {
  memory first;
  memory second;
  memory out;
  memory description; // such as edges, which the contenders refer to
  limit bound = limit::copy;
  std::vector<contender> contenders;
  // Whether `out` is right. A serial sum of floats is allowed more rounding than a parallel one.
  std::function<bool(side computed_on)> is_right;
  std::string note;
  bool has_small_output = true; // under a read limit: whether the output is left out of the bytes moved
  bool in_place = false;        // `out` starts as a copy of `first`, and is the input too

  [[nodiscard]] operands addresses() const { return {first.data(), second.data(), out.data()}; }
  [[nodiscard]] int64_t bytes_moved() const {
    return first.bytes() + second.bytes() + (bound == limit::read && has_small_output ? 0 : out.bytes());
  }
};

problem transform_problem(const workload& work);
problem reduce_problem(const workload& work);
problem scan_problem(const workload& work);
problem histogram_problem(const workload& work);
problem transpose_problem(const workload& work);
problem selection_problem(const workload& work);
problem segments_problem(const workload& work);

inline problem set_up(const workload& work) {
  const primitive kind = work.kind;
  if (kind == primitive::transform) {
    return transform_problem(work);
  }
  if (kind == primitive::reduce || kind == primitive::inner_product) {
    return reduce_problem(work);
  }
  if (kind == primitive::scan || kind == primitive::transform_scan || kind == primitive::offsets_from_counts) {
    return scan_problem(work);
  }
  if (has_bins(kind)) {
    return histogram_problem(work);
  }
  if (is_transpose(kind)) {
    return transpose_problem(work);
  }
  return has_segments(kind) || has_keys(kind) ? segments_problem(work) : selection_problem(work);
}

} // namespace bench
