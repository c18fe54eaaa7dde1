// Segments and keys under any GPU policy: mark each element, and run the policy's own scan with an operator that
// restarts at the heads. The marks are made first, so the output may overwrite the keys.
//
// Cost: a byte of scratch for each element, and a scan of wider accumulators. The lengths hardly matter.
#pragma once

#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/scan/front.cuh>
#include <gpuprim/segmented/segments.cuh>
#include <gpuprim/segmented/total.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// There is one more mark than there are elements. It is never `inside`, so that it ends the last segment.
enum class mark : std::uint8_t { inside, head, outside };

__device__ inline bool ends_segment(const mark* marks, index_t index) {
  return marks[index] != mark::outside && marks[index + 1] != mark::inside;
}

template <class Layout>
struct mark_outside {
  Layout segments;
  mark* marks;

  __device__ void operator()(index_t i) const {
    const bool covered =
        i >= detail::clamped_offset(segments, 0) && i < detail::clamped_offset(segments, segments.count);
    marks[i] = covered ? mark::inside : mark::outside;
  }
};

template <class Layout>
struct mark_head {
  Layout segments;
  mark* marks;

  __device__ void operator()(index_t segment) const {
    if (const index_t begin = detail::clamped_offset(segments, segment);
        begin < detail::clamped_offset(segments, segment + 1)) {
      marks[begin] = mark::head;
    }
  }
};

template <class Layout>
void write_marks(gpu_call& call, const Layout& segments, mark* marks) {
  detail::for_each_index(call, segments.size + 1, mark_outside<Layout>{segments, marks});
  detail::for_each_index(call, segments.count, mark_head<Layout>{segments, marks});
}

// In by_key/marks.cuh.
template <class Keys, class Equal>
struct key_runs;
template <class Keys, class Equal>
void write_marks(gpu_call& call, const key_runs<Keys, Equal>& runs, mark* marks);

// Each head takes in the init, if there is one.
template <class In, class T, class Op>
struct marked_element {
  In in;
  const mark* marks;
  maybe<T> init;
  Op op;

  __device__ segment_total<T, index_t> operator()(index_t i) const {
    if (marks[i] == mark::outside) { // as a segment of its own, it never reaches the operator
      return {blank<T>(), 1};
    }
    const T element = detail::convert<T>(detail::load(in, i));
    const bool is_head = marks[i] == mark::head;
    return {is_head && init.present ? op(init.value, element) : element, is_head ? 1 : 0};
  }
};

// Calls take(i, the scan's segment_total at i).
template <class Strategy, class In, class T, class Op, class Take>
void scan_marked(Strategy strategy, gpu_call& call, In in, const mark* marks, index_t size, const T* init,
                 scan_kind kind, Op op, Take take) {
  using total = segment_total<T, index_t>;

  const auto elements = detail::computed_by<total>(marked_element<In, T, Op>{in, marks, detail::maybe_from(init), op});
  const total nothing{blank<T>(), 0};
  detail::run_scan(strategy, call, detail::source_of<total>(elements), size, detail::sink_into(take),
                   kind == scan_kind::exclusive ? &nothing : nullptr, kind,
                   combiner<total, restart_at_heads<Op>, false>{{op}});
}

template <class Out, class T>
struct store_prefix {
  Out out;
  const mark* marks;
  maybe<T> at_heads; // the init of an exclusive scan

  __device__ void operator()(index_t i, const segment_total<T, index_t>& prefix) const {
    if (marks[i] == mark::head && at_heads.present) {
      detail::store(out, i, at_heads.value);
    } else if (marks[i] != mark::outside) {
      detail::store(out, i, prefix.value);
    }
  }
};

// Cuts is a layout of segments, or keys.
template <class Strategy, class In, class Cuts, class Out, class T, class Op>
void run_segmented_scan(Strategy strategy, gpu_call& call, In in, const Cuts& cuts, Out out, const T* init,
                        scan_kind kind, Op op) {
  const scratch<mark> marks(call, cuts.size + 1);
  detail::write_marks(call, cuts, marks.data());
  detail::scan_marked(
      strategy, call, in, marks.data(), cuts.size, init, kind, op,
      store_prefix<Out, T>{out, marks.data(), detail::maybe_from(kind == scan_kind::exclusive ? init : nullptr)});
}

template <class Layout, class Out, class T>
struct store_segment {
  Layout segments;
  Out out;
  const mark* marks;

  __device__ void operator()(index_t i, const segment_total<T, index_t>& prefix) const {
    if (detail::ends_segment(marks, i)) {
      detail::store(out, segments.segment_at(i), prefix.value);
    }
  }
};

template <class Layout, class Out, class T>
struct store_if_empty {
  Layout segments;
  Out out;
  T init;

  __device__ void operator()(index_t segment) const {
    if (segments.offset(segment) >= segments.offset(segment + 1)) {
      detail::store(out, segment, init);
    }
  }
};

template <class Strategy, class In, class Layout, class Out, class T, class Op>
void run_segmented_reduce(Strategy strategy, gpu_call& call, In in, const Layout& segments, Out out, const T& init,
                          Op op) {
  const scratch<mark> marks(call, segments.size + 1);
  detail::write_marks(call, segments, marks.data());
  detail::scan_marked(strategy, call, in, marks.data(), segments.size, &init, scan_kind::inclusive, op,
                      store_segment<Layout, Out, T>{segments, out, marks.data()});
  if constexpr (Layout::may_be_empty) {
    detail::for_each_index(call, segments.count, store_if_empty<Layout, Out, T>{segments, out, init});
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
