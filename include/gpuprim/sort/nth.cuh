// The n-th of an order. For numbers it is found digit by digit, from the top: a histogram of the keys that have the
// digits so far, and a scan of it, show which value the next digit has. Other keys are sorted in scratch.
//
//   counts of the top digit    4  3  6  2       n = 9 lies in the third bin, where it is number 9 - (4 + 3) = 2
//
// Cost: a read of the keys for each digit. Many keys under tuned take digits of 16 bits.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/planned_bins.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/fill.cuh>
#include <gpuprim/runtime/for_each.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/sort/by_digits.cuh>
#include <gpuprim/sort/by_primitives.cuh>
#include <gpuprim/sort/intervals.cuh>
#include <gpuprim/sort/tuned.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// The key sought is number `rank` of those whose bits start with `prefix`.
struct nth_search {
  std::uint64_t prefix;
  index_t rank; // negative if there are too few keys
  index_t keys_to_read_again;
};

template <class Order>
struct next_digit {
  typename Order::bits start; // the digits so far, and a zero
  int shift;

  // Keys that start otherwise fall outside the bins.
  __host__ __device__ typename Order::bits operator()(const typename Order::key_type& key) const {
    return (Order::bits_of(key) >> shift) ^ start;
  }
};

template <class Order>
struct next_digit_plan {
  const nth_search* search;
  int shift;
  int width;

  [[nodiscard]] __host__ __device__ index_t count() const { return index_t{1} << width; }

  [[nodiscard]] __host__ __device__ next_digit<Order> now() const {
    return {static_cast<typename Order::bits>(search->prefix << width), shift};
  }
};

struct choose_digit {
  const nth_search* search;
  nth_search* narrowed;
  const index_t* counts;
  int width;

  __host__ __device__ void operator()(index_t digit, index_t before) const {
    if (before <= search->rank && search->rank < before + counts[digit]) {
      *narrowed = {search->prefix << width | static_cast<std::uint64_t>(digit), search->rank - before, 0};
    }
  }
};

struct start_nth_searches {
  nth_search* searches;
  index_t n;

  __host__ __device__ void operator()(index_t step) const { searches[step] = {0, step == 0 ? n : -1, 0}; }
};

// The bits say which key it is, unless it is a zero or a NaN. Then one more scan counts those, to find the very one.
template <class In, class Order, class Out>
struct found_nth {
  In in;
  device_size size;
  nth_search* search;
  Out out;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t /*once*/) const {
    const auto bits = static_cast<typename Order::bits>(search->prefix);
    if (search->rank >= 0 && Order::is_shared(bits)) {
      search->keys_to_read_again = size.now();
    } else if (search->rank >= 0) {
      detail::store(out, 0, Order::key_of(bits));
    }
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t i, index_t equal_before) const {
    if (equal_before == search->rank && Order::bits_of(detail::load(in, i)) == search->prefix) {
      detail::store(out, 0, detail::load(in, i));
    }
  }
};

template <class In, class Order>
struct has_found_bits {
  In in;
  const nth_search* search;

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ bool operator()(index_t i) const { return Order::bits_of(detail::load(in, i)) == search->prefix; }
};

template <class Strategy>
int nth_digit_bits(Strategy /*strategy*/, index_t /*size*/) {
  return 8;
}

template <class Config>
int nth_digit_bits(tuned_strategy<Config> /*strategy*/, index_t size) {
  return size >= 1 << 25 ? 16 : 11;
}

template <class Order, class Strategy, class Call, class In, class Out>
void find_nth_by_digits(Strategy strategy, Call& call, In in, const device_size& size, index_t n, Out out) {
  const int width = min_of(detail::nth_digit_bits(strategy, size.most()), +Order::bit_count);
  const int steps = divide_up(Order::bit_count, width);
  const scratch<index_t, Call> counts(call, index_t{1} << width);
  const scratch<nth_search, Call> searches(call, steps + 1);
  detail::for_each_index(call, steps + 1, start_nth_searches{searches.data(), n});

  nth_search* search = searches.data();
  for (int rest = Order::bit_count; rest > 0; rest -= width, ++search) {
    const planned_bins<next_digit_plan<Order>> bins{{search, max_of(rest - width, 0), min_of(rest, width)}};
    detail::run_count(strategy, call, in, size, bins, counts.data());
    detail::scan_counts(strategy, call, counts.data(), bins.count(),
                        detail::sink_into(choose_digit{search, search + 1, counts.data(), bins.plan.width}));
  }
  const found_nth<In, Order, Out> found{in, size, search, out};
  detail::for_each_index(call, 1, found);
  if constexpr (is_floating_v<value_t<In>>) {
    detail::scan_counts(strategy, call, detail::computed_by<bool>(has_found_bits<In, Order>{in, search}),
                        device_size(size.most(), &search->keys_to_read_again), detail::sink_into(found));
  }
}

// Writes nothing if there turn out to be no more than n keys.
template <class Strategy, class Call, class In, class Order, class Out>
void run_nth_value(Strategy strategy, Call& call, In in, const device_size& size, index_t n,
                   [[maybe_unused]] const Order& order, Out out) {
  if constexpr (Order::is_by_bits) {
    detail::find_nth_by_digits<Order>(strategy, call, in, size, n, out);
  } else {
    const scratch<value_t<In>, Call> sorted(call, size.most(), in);
    detail::run_sort(strategy, call, detail::job_of(size, detail::copied_column(in, sorted.data()), no_values{}, order),
                     detail::all_of_size(size));
    const copy_element<Out, const value_t<In>*> copy{out, sorted.data() + n};
    detail::for_each_index(call, size.after(n).at_most(1), copy);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
