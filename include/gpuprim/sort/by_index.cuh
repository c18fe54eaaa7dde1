// Large keys or values would leave few elements in a tile, and be moved again in every pass. So their indices are
// sorted in their place, and they are moved only at the end.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct by_index_tuning {
  static constexpr int largest_moved_value = 32; // bytes
  static constexpr int largest_moved_key = 64;
  static constexpr int threads = 256;
  static constexpr int words_at_once = 4;
};

// Bad offsets may leave anything in place of an index.
__device__ inline index_t within(const interval& range, index_t index) {
  return min_of(max_of(index, range.begin), range.end - 1);
}

template <class Keys, class Order>
struct order_of_indices {
  static constexpr bool is_by_bits = false;

  Keys keys;
  device_size size;
  Order order;

  __device__ bool operator()(index_t a, index_t b) const {
    const interval all{0, size.now()};
    return order(detail::load(keys, detail::within(all, a)), detail::load(keys, detail::within(all, b)));
  }
};

template <std::size_t Bytes>
struct __attribute__((may_alias)) element_word {
  alignas(Bytes) small_word_t<Bytes> parts[Bytes / sizeof(small_word_t<Bytes>)];
};

// out[i] = in[indices[i]] for all i in a segment, or in[i] if there are no indices. Each element is Words words, so
// that neighbouring threads move neighbouring bytes.
template <int Words, class In, class Out, class Bounds>
__global__ void __launch_bounds__(by_index_tuning::threads)
    gather_kernel(In in, const index_t* indices, Out out, Bounds segments) {
  constexpr int at_once = Words > 1 ? by_index_tuning::words_at_once : 1;
  const auto now = segments.now();
  const interval all = detail::interval_between(now, 0, now.count);
  const index_t end = all.end * Words;
  for (index_t first = all.begin * Words + index_t{block_index()} * block_size() * at_once + thread_index();
       first < end; first += grid_size() * at_once) {
    raw_array<value_t<In>, at_once> loaded;
#pragma unroll
    for (int i = 0; i < at_once; ++i) {
      const index_t word = min_of(first + i * by_index_tuning::threads, end - 1);
      loaded[i] = detail::load(
          in, indices == nullptr ? word : detail::within(all, indices[word / Words]) * Words + word % Words);
    }
#pragma unroll
    for (int i = 0; i < at_once && first + i * by_index_tuning::threads < end; ++i) {
      detail::store(out, first + i * by_index_tuning::threads, loaded[i]);
    }
  }
}

template <int Words = 1, class In, class Out, class Bounds>
void gather_by_index(const gpu_call& call, In in, const index_t* indices, Out out, const Bounds& segments) {
  using element = value_t<In>;
  if constexpr (Words == 1 && std::is_pointer_v<In> && std::is_pointer_v<Out> && sizeof(element) > widest_access) {
    using word = element_word<min_of<std::size_t>(alignof(element), widest_access)>;
    detail::gather_by_index<sizeof(element) / sizeof(word)>(call, reinterpret_cast<const word*>(in), indices,
                                                            reinterpret_cast<word*>(out), segments);
  } else {
    constexpr int per_block = by_index_tuning::threads * (Words > 1 ? by_index_tuning::words_at_once : 1);
    const index_t blocks = detail::blocks_for(segments.limit, divide_up(segments.size * Words, per_block));
    detail::launch(call, gather_kernel<Words, In, Out, Bounds>, {blocks, by_index_tuning::threads}, in, indices, out,
                   segments);
  }
}

// `spare` has room for a copy of the column, if that is in place.
template <class Column, class Bounds>
void reorder_column(const gpu_call& call, const Column& elements, const index_t* indices, void* spare,
                    const Bounds& segments) {
  if constexpr (Column::exists) {
    auto* const copy = static_cast<typename Column::value_type*>(spare);
    if (elements.is_in_place) {
      detail::gather_by_index(call, elements.input, indices, copy, segments);
      detail::gather_by_index(call, detail::as_input(copy), nullptr, elements.home, segments);
    } else {
      detail::gather_by_index(call, elements.input, indices, elements.home, segments);
    }
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
