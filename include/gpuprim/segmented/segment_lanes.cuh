// A few neighbouring lanes reducing one short segment. Each folds a piece of it, and shuffles join the pieces.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/maybe.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

struct segment_lanes {
  template <class T>
  static constexpr int batch = sizeof(T) <= 32 ? 4 : 2; // of loads that are in flight together

  int bits; // there are 2^bits lanes
  int each;

  __host__ __device__ static segment_lanes with_bits(int bits, int length) {
    return {bits, (length + (1 << bits) - 1) >> bits};
  }

  static segment_lanes with_about(int each, int length) {
    int bits = 0;
    while (1 << bits < warp_size && each << bits < length) {
      ++bits;
    }
    return with_bits(bits, length);
  }

  // The whole warp calls this. The first lane of each segment calls take(its total), unless it is empty. A padded
  // segment lies in shared memory, where a word before it and after it may be read.
  template <class T, bool IsPadded = false, class In, class Op, class Take>
  __device__ void reduce(In segment, int length, const Op& op, Take take) const {
    const int rank = lane_index() & ((1 << bits) - 1);
    const int end = min_of((rank + 1) * each, length);
    int first = rank * each;
    maybe<T> mine;
    if constexpr (IsPadded && sizeof(value_t<In>) <= 2 && sizeof(T) <= 8) {
      first += fold_words(mine, segment + first, end - first, op);
    }
#pragma unroll 1
    for (; first < end; first += batch<T>) {
      const auto loaded = detail::load_tile<tile_layout<1, batch<T>, 1>>(segment + first, 0, end - first);
#pragma unroll
      for (int i = 0; i < batch<T>; ++i) {
        if (i == 0 || first + i < end) {
          mine.append(detail::convert<T>(loaded.get(i)), op);
        }
      }
    }
#pragma unroll 1
    for (int distance = 1; distance < 1 << bits; distance *= 2) {
      const T right = detail::shuffle(mine.value, lane_index() + distance);
      if (rank + distance < 1 << bits && (rank + distance) * each < length) {
        mine.value = op(mine.value, right);
      }
    }
    if (rank == 0 && length > 0) {
      take(mine.value);
    }
  }

private:
  // Folds narrow elements a word at a time, wherever they start, and gives how many that were.
  template <class T, class Element, class Op>
  __device__ static int fold_words(maybe<T>& total, const Element* elements, int count, const Op& op) {
    constexpr int per_word = 4 / size_of<Element>;
    const int words = max_of(count, 0) / per_word;
    const auto skew = static_cast<int>(reinterpret_cast<std::uintptr_t>(elements) % 4);
    const auto* const aligned = reinterpret_cast<const memory_word<4>*>(reinterpret_cast<const char*>(elements) - skew);
    unsigned low = words > 0 ? aligned[0].parts[0] : 0;
#pragma unroll 1
    for (int word = 1; word <= words; ++word) {
      const unsigned high = aligned[word].parts[0];
      const packed<Element, per_word> loaded{{__funnelshift_r(low, high, 8 * skew)}};
#pragma unroll
      for (int i = 0; i < per_word; ++i) {
        total.append(detail::convert<T>(loaded.get(i)), op);
      }
      low = high;
    }
    return words * per_word;
  }
};

} // namespace gpuprim::detail
