// reduce_by_bin, against a serial loop.
#include "../support/test.cuh"

#include <gpuprim/histogram.cuh>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

using namespace test;

namespace {

struct sum_and_count {
  unsigned sum;
  unsigned count = 1;

  __host__ __device__ explicit sum_and_count(unsigned value) : sum(value) {}
};

// It has no identity that a kernel could know, and refuses what no element could have made.
struct add_counted {
  __host__ __device__ sum_and_count operator()(sum_and_count a, const sum_and_count& b) const {
    a.sum += a.count == 0 || b.count == 0 ? 0xbad : b.sum;
    a.count += b.count;
    return a;
  }
};

struct add_modulo {
  unsigned modulus;

  __host__ __device__ unsigned operator()(unsigned a, unsigned b) const { return (a + b) % modulus; }
};

struct toggle_bits {
  __host__ __device__ std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return a ^ b; }
};

template <class Value, class T, class Policy, class Op>
void check_by_bin(const Policy& policy, T init, Op op) {
  test::random generator;
  for (const auto& shape : std::vector<std::pair<int64_t, int64_t>>{{0, 3},
                                                                    {1, 1},
                                                                    {300, 1000},
                                                                    {sized(3000, 30'000), 2},
                                                                    {sized(14'000, 1'000'000), 300},
                                                                    {sized(14'000, 2'000'000), sized(9000, 200'000)}}) {
    const int64_t size = shape.first;
    const int64_t bins = shape.second;
    INFO(size, " values in ", bins, " bins");
    const std::vector<int> keys = generator.integers<int>(size, -1, bins);
    const std::vector<Value> values = generator.integers<Value>(size, 1, 1000);
    std::vector<T> expected(bins, init);
    for (int64_t i = 0; i < size; ++i) {
      if (keys[i] >= 0 && keys[i] < bins) {
        expected[keys[i]] = op(expected[keys[i]], T(values[i]));
      }
    }
    const buffer<int> samples(place_of(policy), keys, generator.misalignment());
    const buffer<Value> in(place_of(policy), values, generator.misalignment());
    const buffer<T> out(place_of(policy), bins);
    CHECK(gpuprim::reduce_by_bin(policy, samples.begin(), samples.end(), in.begin(), gpuprim::index_bins(bins),
                                 out.begin(), init, op) == out.end());
    CHECK_HOLDS(out, expected);
  }
}

// Bin b has negative numbers if b % 3 > 0, and positive ones if b % 3 < 2. A few bins also get a special value.
template <class T, class Policy, class Op>
void check_extremes_by_bin(const Policy& policy, Op op) {
  constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  constexpr T infinity = std::numeric_limits<T>::infinity();
  test::random generator;
  for (const int64_t size : {int64_t{200}, sized(9000, 3'000'000)}) {
    const int64_t bins = generator.between(12, size / 8);
    const std::vector<int> keys = generator.integers<int>(size, 0, bins - 2);
    std::vector<T> values = generator.integers<T>(size, 1, 100'000);
    for (int64_t i = 0; i < size; ++i) {
      values[i] *= keys[i] % 3 + i % 2 >= 2 ? -1 : 1;
    }
    for (const T special : {nan, -nan, infinity, -infinity}) {
      values[generator.between(0, size - 1)] = special;
    }
    const buffer<int> samples(place_of(policy), keys);
    const buffer<T> in(place_of(policy), values);
    for (const T init : {T{-50'000}, T{50'000}, nan, -nan}) {
      INFO(size, " values in ", bins, " bins, from ", init);
      std::vector<T> expected(bins, init);
      for (int64_t i = 0; i < size; ++i) {
        expected[keys[i]] = op(expected[keys[i]], values[i]);
      }
      const buffer<T> out(place_of(policy), bins);
      gpuprim::reduce_by_bin(policy, samples.begin(), samples.end(), in.begin(), gpuprim::index_bins(bins), out.begin(),
                             init, op);
      const std::vector<T> found = out.read();
      CHECK(std::equal(found.begin(), found.end(), expected.begin(),
                       [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); }));
    }
  }
}

// Enough values for copies of the bins in shared memory. No total is 0, which is not these operators' identity.
template <class T, class Op>
void check_runs_by_bin(int64_t least, int64_t most, T init, Op op) {
  test::random generator;
  const int64_t size = sized(200'000, 8'000'000);
  const std::vector<T> values = generator.integers<T>(size, least, most);
  const buffer<T> in(place::device, values);
  for (const int64_t bins : {2, 300}) {
    INFO(bins, " bins");
    std::vector<int> keys = generator.integers<int>(size, 0, bins - 1);
    std::vector<T> expected(bins, init);
    for (int64_t i = 0; i < size; ++i) {
      keys[i] = keys[i - i % 3];
      expected[keys[i]] = op(expected[keys[i]], values[i]);
    }
    const buffer<int> samples(place::device, keys);
    const buffer<T> out(place::device, bins);
    gpuprim::reduce_by_bin(samples.begin(), samples.end(), in.begin(), gpuprim::index_bins(bins), out.begin(), init,
                           op);
    CHECK_HOLDS(out, expected);
  }
}

void check_lambdas_by_bin(int limit) {
  const buffer<int> keys(place::device, std::vector<int>{0, 1, 0, 1, 0, 1});
  const buffer<int> values(place::device, std::vector<int>{1, 20, 3, 40, 5, 60});
  const buffer<int> out(place::device, 2);
  const auto check = [&](auto saturating) {
    gpuprim::reduce_by_bin(keys.begin(), keys.end(), values.begin(), gpuprim::index_bins(2), out.begin(), 1,
                           gpuprim::commutative(saturating));
    CHECK_HOLDS(out, {10, 100});
  };
  check([limit] __device__(int a, int b) { return a + b < limit ? a + b : limit; });
  check([limit] __host__ __device__(int a, int b) { return a + b < limit ? a + b : limit; });
}

} // namespace

POLICY_TEST("reduce_by_bin applies a standard operator, and an empty bin gives init") {
  check_by_bin<float>(policy, 900.F, gpuprim::minimum{});
  check_by_bin<float>(policy, -0.F, std::plus<>{});
  check_by_bin<float>(policy, 0.F, std::plus<>{});
  check_by_bin<unsigned>(policy, 0x505U, std::bit_xor<>{});
}

POLICY_TEST("reduce_by_bin compares numbers of either sign, and passes NaN on") {
  check_extremes_by_bin<float>(policy, gpuprim::minimum{});
  check_extremes_by_bin<double>(policy, gpuprim::maximum{});
}

GPU_TEST("reduce_by_bin starts each run of one bin from its first value") {
  check_runs_by_bin(1, 1'000'000, 2e6F, gpuprim::minimum{});
  check_runs_by_bin(-1'000'000, -1, -2'000'000, gpuprim::maximum{});
  check_runs_by_bin(0xf00, 0xfff, ~0U, std::bit_and<>{});
}

POLICY_TEST("reduce_by_bin gives a user's operator only values, and init once") {
  check_by_bin<unsigned>(policy, sum_and_count(5), gpuprim::commutative(add_counted{}));
}

GPU_TEST("values that are smaller than their totals reach very many bins, in order or not") {
  test::random generator;
  const int64_t size = sized(51'003, 2'250'000);
  const int64_t bins = sized(6000, 250'000);
  std::vector<int> keys = generator.integers<int>(size, 0, bins - 1);
  const std::vector<unsigned> values = generator.integers<unsigned>(size, 1, 1000);
  const buffer<unsigned> in(place::device, values, 1);
  for (const bool is_sorted : {false, true}) {
    CAPTURE(is_sorted);
    if (is_sorted) {
      std::sort(keys.begin(), keys.end());
    }
    std::vector<sum_and_count> expected(bins, sum_and_count(5));
    for (int64_t i = 0; i < size; ++i) {
      expected[keys[i]] = add_counted{}(expected[keys[i]], sum_and_count(values[i]));
    }
    const buffer<int> samples(place::device, keys);
    const buffer<sum_and_count> out(place::device, bins);
    gpuprim::reduce_by_bin(samples.begin(), samples.end(), in.begin(), gpuprim::index_bins(bins), out.begin(),
                           sum_and_count(5), gpuprim::commutative(add_counted{}));
    CHECK_HOLDS(out, expected);
  }
}

GPU_TEST("reduce_by_bin keeps totals with the bits that mark an empty cell") {
  constexpr std::uint64_t mark = gpuprim::detail::unlikely_bits;
  test::random generator;
  const int64_t size = sized(70'000, 8'000'000);
  for (const int64_t bins : {2, 300, 3000, 100'000}) {
    INFO(bins, " bins");
    std::vector<int> keys = generator.integers<int>(size, 0, bins - 2);
    std::vector<std::uint64_t> values(size);
    std::vector<std::uint64_t> expected(bins, 4);
    for (int64_t i = 0; i < size; ++i) {
      keys[i] = i % 3 == 0 ? keys[i] % 5 : keys[i];
      values[i] = (generator.bits() % 2) ^ (generator.bits() % 2 * mark);
      expected[keys[i]] ^= values[i];
    }
    const buffer<int> samples(place::device, keys);
    const buffer<std::uint64_t> in(place::device, values);
    const buffer<std::uint64_t> out(place::device, bins);
    gpuprim::reduce_by_bin(samples.begin(), samples.end(), in.begin(), gpuprim::index_bins(bins), out.begin(),
                           std::uint64_t{4}, gpuprim::commutative(toggle_bits{}));
    CHECK_HOLDS(out, expected);
  }
}

POLICY_TEST("reduce_by_bin keeps an operator's state") {
  check_by_bin<unsigned>(policy, 5U, gpuprim::commutative(add_modulo{1009}));
}

GPU_TEST("reduce_by_bin keeps what a lambda captures") { check_lambdas_by_bin(100); }

POLICY_TEST("reduce_by_bin refuses an output that overlaps its values") {
  const buffer<int> samples(where, std::vector<int>{0, 1, 2});
  const buffer<float> values(where, 3);
  CHECK_REFUSED("overlaps values",
                gpuprim::reduce_by_bin(policy, samples.begin(), samples.end(), values.begin(), gpuprim::index_bins(3),
                                       values.begin(), 900.F, gpuprim::minimum{}));
  CHECK(values.is_untouched());
}
