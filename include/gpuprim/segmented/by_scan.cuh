// Segments under any GPU policy: mark the first element of each, and run the policy's own scan on the marked elements.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/scan_step.cuh>
#include <gpuprim/device/segment_total.cuh>
#include <gpuprim/heads/marked_scan.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/runtime/segments.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Bounds>
struct mark_outside {
  Bounds segments;
  mark* marks;

  __device__ void operator()(index_t i) const {
    const bool covered =
        i >= detail::clamped_offset(segments, 0) && i < detail::clamped_offset(segments.now(), segments.count);
    marks[i] = covered ? mark::inside : mark::outside;
  }
};

template <class Bounds>
struct mark_head {
  Bounds segments;
  mark* marks;

  __device__ void operator()(index_t segment) const {
    if (const index_t begin = detail::clamped_offset(segments, segment);
        begin < detail::clamped_offset(segments.now(), segment + 1)) {
      marks[begin] = mark::head;
    }
  }
};

template <class Bounds>
void write_marks(gpu_call& call, const Bounds& segments, mark* marks) {
  detail::for_each_index(call, detail::elements_in_range(segments).after(-1), mark_outside<Bounds>{segments, marks});
  detail::for_each_index(call, segments.count, mark_head<Bounds>{segments, marks});
}

template <class Strategy, class In, class Bounds, class Out, class T, class Op>
void run_segmented_scan(Strategy strategy, gpu_call& call, In in, const Bounds& segments, Out out, const T* init,
                        scan_kind kind, Op op) {
  const scratch<mark> marks(call, segments.size + 1);
  detail::write_marks(call, segments, marks.data());
  detail::scan_marked_into(strategy, call, in, marks.data(), detail::elements_in_range(segments), out, init, kind, op);
}

template <class Bounds, class Out, class T>
struct store_segment {
  Bounds segments;
  Out out;
  const mark* marks;

  __device__ void operator()(index_t i, const segment_total<T, index_t>& prefix) const {
    if (detail::ends_segment(marks, i)) {
      detail::store(out, segments.segment_at(i), prefix.value);
    }
  }
};

template <class Bounds, class Out, class T>
struct store_if_empty {
  Bounds segments;
  Out out;
  T init;

  __device__ void operator()(index_t segment) const {
    if (segments.offset(segment) >= segments.offset(segment + 1)) {
      detail::store(out, segment, init);
    }
  }
};

template <class Strategy, class In, class Bounds, class Out, class T, class Op>
void run_segmented_reduce(Strategy strategy, gpu_call& call, In in, const Bounds& segments, Out out, const T& init,
                          Op op) {
  const scratch<mark> marks(call, segments.size + 1);
  detail::write_marks(call, segments, marks.data());
  detail::scan_marked(strategy, call, in, marks.data(), detail::elements_in_range(segments), &init,
                      scan_kind::inclusive, op, store_segment<Bounds, Out, T>{segments, out, marks.data()});
  if constexpr (Bounds::may_be_empty) {
    detail::for_each_index(call, segments.count, store_if_empty<Bounds, Out, T>{segments, out, init});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
