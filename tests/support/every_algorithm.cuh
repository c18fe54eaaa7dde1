// Each algorithm once on an element type of the caller's, against the same work on plain numbers.
//
// An element is made from a number, gives it back as get_number(), and has +, == and <. Sums are modulo 256, so that a
// byte can hold them. All calls here are qualified, since one caller's namespace is full of traps.
#pragma once

#include "operands.cuh"
#include "test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <cuda/std/mdspan>

#include <algorithm>
#include <functional>
#include <numeric>

namespace test {

using numbers = std::vector<std::uint8_t>;

template <class T>
struct element_buffer : buffer<T> {
  element_buffer(place where, const numbers& values) : buffer<T>(where, made_from(values)) {}

  // An output, whose elements have been constructed.
  element_buffer(place where, std::size_t size) : element_buffer(where, numbers(size, 77)) {}

  void expect(const numbers& expected) const {
    const std::vector<T> elements = this->read();
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (elements[i].get_number() != expected[i]) {
        FAIL("element ", i, " of ", expected.size(), " differs");
      }
    }
  }

private:
  static std::vector<T> made_from(const numbers& values) {
    std::vector<T> elements;
    elements.reserve(values.size());
    for (const int value : values) {
      elements.emplace_back(value);
    }
    return elements;
  }
};

template <class T>
struct twice {
  __host__ __device__ T operator()(const T& x) const { return x + x; }
};

template <class T>
struct add_elements {
  __host__ __device__ T operator()(const T& a, const T& b) const { return a + b; }
};

template <class T>
struct has_odd_number {
  __host__ __device__ bool operator()(const T& x) const { return x.get_number() % 2 != 0; }
};

template <class T>
struct bins_by_number {
  [[nodiscard]] static int count() { return 7; }
  __host__ __device__ int operator()(const T& x) const { return x.get_number() % 8; }
};

// Where each run of equal keys, or each segment, starts.
using heads = std::vector<bool>;

inline numbers scan_from_heads(const numbers& values, const heads& starts) {
  numbers prefixes = values;
  for (std::size_t i = 1; i < values.size(); ++i) {
    prefixes[i] += starts[i] ? 0 : prefixes[i - 1];
  }
  return prefixes;
}

inline numbers before_each_head(const numbers& values, const heads& starts) {
  numbers lasts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i + 1 == values.size() || starts[i + 1]) {
      lasts.push_back(values[i]);
    }
  }
  return lasts;
}

template <class T, class Key = T, class Policy>
void check_by_key(const Policy& policy, place where, int64_t size) {
  INFO("keys of ", sizeof(Key), " bytes, values of ", sizeof(T));
  test::random generator;
  const numbers values = generator.integers<std::uint8_t>(size, 0, 255);
  numbers keys(size, 1);
  heads starts(size, true);
  for (int64_t i = 1; i < size; ++i) {
    starts[i] = generator.between(0, i < size / 2 ? 9 : size / 4) == 0;
    keys[i] = keys[i - 1] + (starts[i] ? 1 : 0);
  }
  const numbers prefixes = test::scan_from_heads(values, starts);
  const element_buffer<T> in(where, values);
  const element_buffer<Key> in_keys(where, keys);
  const element_buffer<T> out(where, size);
  const element_buffer<Key> out_keys(where, size);

  const auto ends =
      gpuprim::reduce_by_key(policy, in_keys.begin(), in_keys.end(), in.begin(), out_keys.begin(), out.begin());
  CHECK(ends.second - out.begin() == std::count(starts.begin(), starts.end(), true));
  out_keys.expect(test::before_each_head(keys, starts));
  out.expect(test::before_each_head(prefixes, starts));
  gpuprim::inclusive_scan_by_key(policy, in_keys.begin(), in_keys.end(), in.begin(), out.begin());
  out.expect(prefixes);
}

template <class T, class Policy>
class algorithm_checks {
public:
  static constexpr int64_t cols = 37;

  algorithm_checks(const Policy& policy, place where, int64_t rows)
      : policy_(policy), where_(where), rows_(rows),
        values_(test::random().integers<std::uint8_t>(rows * cols, 0, 255)), in_(where, values_),
        out_(where, values_.size()) {}

  void transforms() const {
    numbers doubled = values_;
    numbers where_odd = values_;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      doubled[i] *= 2;
      where_odd[i] *= values_[i] % 2 + 1;
    }
    gpuprim::transform(policy_, in_.begin(), in_.end(), in_.begin(), out_.begin(), add_elements<T>{});
    out_.expect(doubled);
    const element_buffer<T> data(where_, values_);
    gpuprim::transform_if(policy_, data.begin(), data.end(), data.begin(), twice<T>{}, has_odd_number<T>{});
    data.expect(where_odd);
  }

  void reduces() const {
    const auto sum = test::serial_fold<std::uint8_t>(values_, 0, std::plus<>{});
    CHECK(gpuprim::reduce(policy_, in_.begin(), in_.end()).get_number() == sum);
    gpuprim::transform_reduce_into(policy_, in_.begin(), in_.end(), out_.begin(), twice<T>{}, T(5), add_elements<T>{});
    out_.expect({static_cast<std::uint8_t>(5 + 2 * sum)});
    CHECK(gpuprim::count(policy_, in_.begin(), in_.end(), T(9)) == std::count(values_.begin(), values_.end(), 9));
    const auto extremes = gpuprim::minmax_element(policy_, in_.begin(), in_.end());
    CHECK(extremes.first - in_.begin() == std::min_element(values_.begin(), values_.end()) - values_.begin());
    CHECK(extremes.second - in_.begin() == std::max_element(values_.begin(), values_.end()) - values_.begin());
  }

  void scans() const {
    gpuprim::inclusive_scan(policy_, in_.begin(), in_.end(), out_.begin());
    out_.expect(test::serial_inclusive_scan<std::uint8_t>(values_, std::plus<>{}));
    numbers from_five = test::serial_prefixes<std::uint8_t>(values_, 5, std::plus<>{});
    from_five.pop_back();
    gpuprim::exclusive_scan(policy_, in_.begin(), in_.end(), out_.begin(), T(5));
    out_.expect(from_five);
  }

  void segments() const {
    const auto size = static_cast<int>(values_.size());
    const std::vector<int> offsets{0, 1, 40, size / 3 + 41, size};
    heads starts(size + 1);
    for (const int offset : offsets) {
      starts[offset] = true;
    }
    const buffer<int> bounds(where_, offsets);
    const gpuprim::offset_segments cuts(bounds.begin(), bounds.end());
    gpuprim::segmented_inclusive_scan(policy_, in_.begin(), in_.end(), cuts, out_.begin());
    out_.expect(test::scan_from_heads(values_, starts));
    gpuprim::segmented_reduce(policy_, in_.begin(), in_.end(), cuts, out_.begin());
    out_.expect(test::before_each_head(test::scan_from_heads(values_, starts), starts));
  }

  void selections() const {
    numbers odd;
    std::copy_if(values_.begin(), values_.end(), std::back_inserter(odd), [](int x) { return x % 2 != 0; });
    const auto kept = static_cast<int64_t>(odd.size());
    CHECK(gpuprim::copy_if(policy_, in_.begin(), in_.end(), out_.begin(), has_odd_number<T>{}) - out_.begin() == kept);
    out_.expect(odd);
    T* const end = gpuprim::unordered_copy_if(policy_, in_.begin(), in_.end(), out_.begin(), has_odd_number<T>{});
    CHECK(end - out_.begin() == kept);
    CHECK(gpuprim::reduce(policy_, out_.begin(), end).get_number() ==
          test::serial_fold<std::uint8_t>(odd, 0, std::plus<>{}));
  }

  void histograms() const {
    std::vector<int> counts(8);
    numbers sums(8);
    for (const std::uint8_t value : values_) {
      ++counts[value % 8];
      sums[value % 8] += value;
    }
    counts.pop_back();
    sums.pop_back();
    const buffer<int> counted(where_, 7);
    gpuprim::histogram(policy_, matrix(in_.begin(), rows_, cols), bins_by_number<T>{}, counted.begin());
    CHECK_HOLDS(counted, counts);
    gpuprim::weighted_histogram(policy_, in_.begin(), in_.end(), in_.begin(), bins_by_number<T>{}, out_.begin());
    out_.expect(sums);
  }

  void transposes() const {
    const numbers turned = test::serial_transpose(values_, rows_, cols);
    gpuprim::transpose(policy_, matrix(in_.begin(), rows_, cols), matrix(out_.begin(), cols, rows_));
    out_.expect(turned);
    gpuprim::transpose_in_place(policy_, out_.begin(), cols, rows_);
    out_.expect(values_);
    gpuprim::transpose_in_place(policy_, out_.begin(), cols, cols);
    out_.expect(test::serial_transpose(numbers(values_.begin(), values_.begin() + cols * cols), cols, cols));
  }

  void axes() const {
    numbers sums(cols, 5);
    numbers prefixes = values_;
    std::vector<int> largest(cols);
    for (int64_t i = 0; i < rows_ * cols; ++i) {
      sums[i % cols] += values_[i];
      prefixes[i] += i < cols ? 0 : prefixes[i - cols];
      int& best = largest[i % cols];
      best = values_[i] > values_[best * cols + i % cols] ? static_cast<int>(i / cols) : best;
    }
    const matrix in(in_.begin(), rows_, cols);
    gpuprim::reduce_along(policy_, in, gpuprim::axes{0}, out_.begin(), T(5));
    out_.expect(sums);
    gpuprim::inclusive_scan_along(policy_, in, 0, matrix(out_.begin(), rows_, cols));
    out_.expect(prefixes);
    gpuprim::permute(policy_, in, matrix(out_.begin(), cols, rows_), gpuprim::axes{1, 0});
    out_.expect(test::serial_transpose(values_, rows_, cols));
    const buffer<int> found(where_, cols);
    gpuprim::max_element_along(policy_, in, 0, found.begin());
    CHECK_HOLDS(found, largest);
  }

  void bins() const {
    numbers sums(8, 5);
    for (const std::uint8_t value : values_) {
      sums[value % 8] += value;
    }
    sums.pop_back();
    gpuprim::reduce_by_bin(policy_, in_.begin(), in_.end(), in_.begin(), bins_by_number<T>{}, out_.begin(), T(5),
                           gpuprim::commutative(add_elements<T>{}));
    out_.expect(sums);
  }

private:
  using matrix = cuda::std::mdspan<T, cuda::std::dextents<int64_t, 2>>;

  const Policy& policy_;
  place where_;
  int64_t rows_;
  numbers values_;
  element_buffer<T> in_;
  element_buffer<T> out_;
};

// On at least `size` elements.
template <class T, class Policy>
void check_every_algorithm(const Policy& policy, place where, int64_t size) {
  INFO("elements of ", sizeof(T), " bytes");
  constexpr int64_t cols = algorithm_checks<T, Policy>::cols;
  const algorithm_checks<T, Policy> checks(policy, where, size / cols + cols + 1);
  checks.transforms();
  checks.reduces();
  checks.scans();
  checks.segments();
  checks.selections();
  checks.histograms();
  checks.transposes();
  test::check_by_key<T>(policy, where, size);
}

// These take long to compile, so fewer types get them.
template <class T, class Policy>
void check_axes_and_bins(const Policy& policy, place where, int64_t size) {
  INFO("elements of ", sizeof(T), " bytes");
  const algorithm_checks<T, Policy> checks(policy, where, size / algorithm_checks<T, Policy>::cols + 1);
  checks.axes();
  checks.bins();
}

// As keys, as values, and in top_k.
template <class T, class Policy>
void check_sorts(const Policy& policy, place where, int64_t size) {
  INFO("elements of ", sizeof(T), " bytes");
  const numbers values = test::random().integers<std::uint8_t>(size, 0, 255);
  numbers sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const element_buffer<T> keys(where, values);
  const element_buffer<T> copies(where, values);
  const element_buffer<T> top(where, 3);
  const buffer<int> indices(where, 3);
  gpuprim::top_k(policy, keys.begin(), keys.end(), 3, top.begin(), indices.begin());
  top.expect({sorted.rbegin(), sorted.rbegin() + 3});
  gpuprim::sort_by_key(policy, keys.begin(), keys.end(), copies.begin());
  keys.expect(sorted);
  copies.expect(sorted);
}

// The elementwise calls, the selections in place, the searches and the merges.
template <class T, class Policy>
void check_thrust_algorithms(const Policy& policy, place where, int64_t size) {
  INFO("elements of ", sizeof(T), " bytes");
  numbers values = test::random().integers<std::uint8_t>(size, 0, 255);
  const element_buffer<T> data(where, values);
  const element_buffer<T> other(where, size);
  const auto is_odd = [](int x) { return x % 2 != 0; };

  gpuprim::reverse_copy(policy, data.begin(), data.end(), other.begin());
  gpuprim::reverse(policy, other.begin(), other.end());
  CHECK(gpuprim::equal(policy, data.begin(), data.end(), other.begin()));
  gpuprim::adjacent_difference(policy, other.begin(), other.end(), other.begin(), add_elements<T>{});
  numbers sums(size);
  std::adjacent_difference(values.begin(), values.end(), sums.begin(), std::plus<>{});
  other.expect(sums);

  const int64_t odd = std::stable_partition(values.begin(), values.end(), is_odd) - values.begin();
  CHECK(gpuprim::partition(policy, data.begin(), data.end(), has_odd_number<T>{}) - data.begin() == odd);
  data.expect(values);

  std::sort(values.begin(), values.end());
  const element_buffer<T> sorted(where, values);
  const buffer<int> places(where, size);
  gpuprim::upper_bound(policy, sorted.begin(), sorted.end(), sorted.begin(), sorted.end(), places.begin());
  CHECK(places.read()[0] == std::count(values.begin(), values.end(), values[0]));

  T* const middle = sorted.begin() + size / 2;
  gpuprim::merge(policy, middle, sorted.end(), sorted.begin(), middle, other.begin());
  other.expect(values);
  CHECK(gpuprim::set_union(policy, sorted.begin(), sorted.end(), middle, sorted.end(), data.begin()) == data.end());
  const auto ends = gpuprim::unique_by_key(policy, data.begin(), data.end(), other.begin());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  CHECK(ends.first - data.begin() == static_cast<int64_t>(values.size()));
  data.expect(values);
  other.expect(values);
}

} // namespace test
