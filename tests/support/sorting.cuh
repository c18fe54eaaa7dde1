// The serial references for the sorts, and keys that take their different paths.
#pragma once

#include "operands.cuh"
#include "random.hpp"
#include "test.cuh"

#include <gpuprim/sort.cuh>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace test {

// NumPy's order: every NaN is greater than every number.
struct nan_last {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    if constexpr (std::is_integral_v<T>) {
      return a < b;
    } else {
      const auto [x, y] = std::pair{gpuprim::detail::convert<double>(a), gpuprim::detail::convert<double>(b)};
      return !std::isnan(x) && (std::isnan(y) || x < y);
    }
  }
};

template <class Less>
auto reverse_of(Less less) {
  return [=](const auto& a, const auto& b) { return less(b, a); };
}

// Many keys are equal under it, which shows whether a sort is stable.
struct by_hundreds {
  __host__ __device__ bool operator()(int a, int b) const { return a / 100 < b / 100; }
};

// Says yes or no by a hash of both keys.
struct no_order {
  __host__ __device__ bool operator()(int a, int b) const { return ((a * 2654435761U ^ b * 40503U) >> 15U) % 2 != 0; }
};

inline std::vector<int> ascending(int64_t size) {
  std::vector<int> numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

template <int Parts>
std::vector<record<int, Parts>> numbered_records(const std::vector<int>& firsts) {
  std::vector<record<int, Parts>> records(firsts.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    records[i].parts[0] = firsts[i];
    records[i].parts[Parts - 1] = static_cast<int>(i);
  }
  return records;
}

// The indices of the keys, sorted within each segment.
template <class T, class Less>
std::vector<int> serial_order(const std::vector<T>& keys, Less less, std::vector<int64_t> offsets = {}) {
  std::vector<int> order = ascending(static_cast<int64_t>(keys.size()));
  if (offsets.empty()) {
    offsets = {0, static_cast<int64_t>(keys.size())};
  }
  // One instantiation for all keys, which saves much of the build.
  const std::function<bool(int, int)> by_key = [&](int a, int b) { return less(keys[a], keys[b]); };
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::stable_sort(order.begin() + offsets[s], order.begin() + offsets[s + 1], std::cref(by_key));
  }
  return order;
}

template <class T>
std::vector<T> in_order(const std::vector<T>& values, const std::vector<int>& order) {
  std::vector<T> ordered;
  ordered.reserve(order.size());
  for (const int index : order) {
    ordered.push_back(values[index]);
  }
  return ordered;
}

template <class Policy, class T, class Less = gpuprim::default_less, class Reference = nan_last>
void check_sort(const Policy& policy, place where, const std::vector<T>& keys, Less less = {},
                Reference reference = {}) {
  INFO("size ", keys.size());
  const buffer<T> sorted(where, keys, static_cast<int>(keys.size() % 5));
  gpuprim::sort(policy, sorted.begin(), sorted.end(), less);
  CHECK_HOLDS(sorted, in_order(keys, serial_order(keys, reference)));
}

template <class Policy, class T, class Less = gpuprim::default_less, class Reference = nan_last>
void check_sort_by_key(const Policy& policy, place where, const std::vector<T>& keys, Less less = {},
                       Reference reference = {}) {
  INFO("size ", keys.size());
  const buffer<T> sorted(where, keys);
  const buffer<int> values(where, ascending(static_cast<int64_t>(keys.size())), 1);
  gpuprim::sort_by_key(policy, sorted.begin(), sorted.end(), values.begin(), less);
  const std::vector<int> order = serial_order(keys, reference);
  CHECK_HOLDS(values, order);
  CHECK_HOLDS(sorted, in_order(keys, order));
}

// The tuned sort ranks up to this many integers: in segments that are not short, and as one range.
inline int64_t most_ranked_in_segments() {
  return int64_t{gpuprim::detail::rank_tuning::most_keys} * multiprocessor_count();
}
inline int64_t most_ranked() {
  constexpr int64_t pairs = gpuprim::detail::rank_tuning::most_pairs<gpuprim::detail::number_order<int, false>>();
  return std::min(static_cast<int64_t>(std::sqrt(pairs * multiprocessor_count())), most_ranked_in_segments());
}

// It turns to digits at about this size, and to long tiles at the second.
inline int64_t enough_for_digits() { return std::max(sized(56'001, 1'200'001), most_ranked() + 1); }
inline int64_t enough_for_long_tiles() { return int64_t{76'001} * multiprocessor_count(); }

// Calls check(keys) for integers whose digits differ in many ways.
template <class T, class Check>
void for_many_integers(random& generator, int64_t size, Check check) {
  const std::vector<T> any = generator.any_bits<T>(size);
  std::vector<T> rising = any;
  std::sort(rising.begin(), rising.end());
  std::vector<T> nearly = rising;
  std::swap(nearly[size - 2], nearly[size - 1]);
  check(any);
  check(rising);
  check(nearly);
  check(generator.integers<T>(size, -500, 500));
  check(generator.integers<T>(size, 0, 200));
  check(generator.vector_of(size, [&] { return any[generator.size_up_to(size) - 1]; }));
}

} // namespace test
