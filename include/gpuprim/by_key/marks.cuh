// Keys under any GPU policy: a key that differs from the one before it marks a head, and the rest is marked_scan.cuh.
#pragma once

#include <gpuprim/segmented/marked_scan.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Keys, class Equal>
struct key_runs {
  index_t size;
  Keys keys;
  Equal equal;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ bool is_head(index_t i) const {
    return i == 0 || !equal(detail::load(keys, i - 1), detail::load(keys, i));
  }
};

// Marks every `stride`th key.
template <class Runs>
struct mark_key {
  Runs runs;
  mark* marks;
  index_t stride;

  __device__ void operator()(index_t i) const {
    marks[i] = i * stride >= runs.size ? mark::outside : runs.is_head(i * stride) ? mark::head : mark::inside;
  }
};

template <class Keys, class Equal>
void write_marks(gpu_call& call, const key_runs<Keys, Equal>& runs, mark* marks) {
  detail::for_each_index(call, runs.size + 1, mark_key<key_runs<Keys, Equal>>{runs, marks, 1});
}

template <class KeysOut, class ValuesOut, class CountOut>
struct run_outputs {
  KeysOut keys;
  ValuesOut values;
  CountOut count;
};

template <class Runs, class Outputs, class T>
struct store_run {
  Runs runs;
  Outputs out;
  const mark* marks;

  __device__ void operator()(index_t i, const segment_total<T, index_t>& prefix) const {
    if (marks[i] == mark::head) {
      detail::store(out.keys, prefix.heads - 1, detail::load(runs.keys, i));
    }
    if (detail::ends_segment(marks, i)) {
      detail::store(out.values, prefix.heads - 1, prefix.value);
    }
    if (i == runs.size - 1) {
      detail::store(out.count, 0, prefix.heads);
    }
  }
};

template <class Strategy, class In, class Runs, class Outputs, class Op>
void run_reduce_by_key(Strategy strategy, gpu_call& call, In values, const Runs& runs, const Outputs& out, Op op) {
  using accumulator = typename Op::value_type;
  const accumulator* const no_init = nullptr;
  const scratch<mark> marks(call, runs.size + 1);
  detail::write_marks(call, runs, marks.data());
  detail::scan_marked(strategy, call, values, marks.data(), runs.size, no_init, scan_kind::inclusive, op,
                      store_run<Runs, Outputs, accumulator>{runs, out, marks.data()});
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
