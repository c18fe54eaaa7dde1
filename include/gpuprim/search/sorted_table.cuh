// Binary search in a sorted table. Under any policy, many searches are its transform of the values.
//
// Cost: log2(size) loads for each value, each of which waits for the one before.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/transform.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

enum class sought : std::uint8_t { lower, upper, presence };

template <sought What, class In, class Order>
struct sorted_table {
  using element = value_t<In>;

  In elements;
  device_size size;
  Order order;

  // Whether the bound lies after this element. A comparator may take its two types in only this one order.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Value>
  [[nodiscard]] __host__ __device__ bool passes(const element& probed, const Value& value) const {
    if constexpr (What == sought::upper) {
      return !order(value, probed);
    } else {
      return order(probed, value);
    }
  }

  // Each value's bound is at most `length` after its place, and the place moves there. All take the same steps, so
  // their loads are in flight together.
  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <int Count, class From, class Index, class Value>
  __host__ __device__ void narrow(From from, Index length, Index* places, const Value* values) const {
    while (length > 0) {
      const Index half = length - (length >> 1);
      const From probes = from + (half - 1);
      for (int i = 0; i < Count; ++i) {
        places[i] += passes(detail::load(probes, places[i]), values[i]) ? half : 0;
      }
      length -= half;
    }
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Value>
  [[nodiscard]] __host__ __device__ auto answer(index_t bound, [[maybe_unused]] index_t end,
                                                [[maybe_unused]] const Value& value) const {
    if constexpr (What == sought::presence) {
      return bound < end && !order(value, detail::load(elements, bound));
    } else {
      return bound;
    }
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  template <class Value>
  __host__ __device__ auto operator()(const Value& value) const {
    const index_t end = size.now();
    index_t place = 0;
    narrow<1>(elements, end, &place, detail::address_of(value));
    return answer(place, end, value);
  }
};

template <class Strategy, class Call, class Table, class Values, class Out>
void run_search(Strategy strategy, Call& call, const Table& table, Values values, const device_size& count, Out out) {
  detail::run_transform(strategy, call, count, out, table, values);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
