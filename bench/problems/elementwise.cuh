// The elementwise calls. Those that work in place find their input in the output, where it is put back before each.
#pragma once

#include "../algorithms/elementwise.hpp"
#include "ported.cuh"

#include <gpuprim/elementwise.cuh>

#include <thrust/adjacent_difference.h>
#include <thrust/copy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/swap.h>

namespace bench {

// A permutation that moves each element by less than `reach`.
struct nearby_place {
  int64_t size;
  int64_t reach;

  __host__ __device__ int operator()(int64_t i) const {
    constexpr int64_t prime = 2'654'435'761;
    const int64_t start = i / reach * reach;
    return static_cast<int>(start + (i - start) * prime % (start + reach < size ? reach : size - start));
  }
};

struct double_in_place {
  template <class T>
  __host__ __device__ void operator()(T& element) const {
    element = static_cast<T>(element + element);
  }
};

template <class T>
problem elementwise_problem(const workload& work, std::string_view name) {
  const int64_t size = work.size;
  const key_below<T> is_small{50};
  const T one = keyed<T>::of(1);
  problem task;
  task.out = output_for<T>(work);
  if (name != "fill" && name != "sequence") {
    task.first = array_from<T>(size, drawn_key<T>{distribution::uniform, size, 100}, input_offset(work));
  }
  if (name.substr(0, 6) == "gather" || name.substr(0, 7) == "scatter") {
    const bool is_far = name.find("anywhere") != std::string_view::npos;
    task.second = array_from<int>(size, nearby_place{size, is_far ? size : 256});
  }
  if (name.find("in place") != std::string_view::npos) {
    task.restore = [in = task.first](const memory& out) { in.copy_to(out.data()); };
  }
  const auto add = [&](std::string_view call, auto run) {
    if (name.substr(0, name.find(' ')) == call) {
      add_ported(task, run);
    }
  };
  const auto x = [is_in_place = static_cast<bool>(task.restore)](const operands& at) {
    return is_in_place ? at.result<T>() : at.x<T>();
  };
  const auto out = [](const operands& at) { return at.result<T>(); };
  const auto map = [](const operands& at) { return at.y<int>(); };

  add("copy", BENCH_IN_BOTH(copy(policy, x(at), x(at) + size, out(at))));
  add("fill", BENCH_IN_BOTH(fill(policy, out(at), out(at) + size, one)));
  add("for_each", BENCH_IN_BOTH(for_each(policy, out(at), out(at) + size, double_in_place{})));
  add("gather", BENCH_IN_BOTH(gather(policy, map(at), map(at) + size, x(at), out(at))));
  add("scatter", BENCH_IN_BOTH(scatter(policy, x(at), x(at) + size, map(at), out(at))));
  add("replace_if", BENCH_IN_BOTH(replace_if(policy, out(at), out(at) + size, is_small, one)));
  add("reverse", BENCH_IN_BOTH(reverse(policy, out(at), out(at) + size)));
  add("reverse_copy", BENCH_IN_BOTH(reverse_copy(policy, x(at), x(at) + size, out(at))));
  if constexpr (std::is_same_v<T, int>) { // the rest are much like these, and slow to build
    add("sequence", BENCH_IN_BOTH(sequence(policy, out(at), out(at) + size)));
    add("gather_if", BENCH_IN_BOTH(gather_if(policy, map(at), map(at) + size, x(at), x(at), out(at), is_small)));
    add("scatter_if", BENCH_IN_BOTH(scatter_if(policy, x(at), x(at) + size, map(at), x(at), out(at), is_small)));
    add("replace_copy_if", BENCH_IN_BOTH(replace_copy_if(policy, x(at), x(at) + size, out(at), is_small, one)));
    add("swap_ranges", BENCH_IN_BOTH(swap_ranges(policy, out(at), out(at) + size / 2, out(at) + size / 2)));
    add("adjacent_difference", BENCH_IN_BOTH(adjacent_difference(policy, x(at), x(at) + size, out(at))));
  }
  return task;
}

} // namespace bench
