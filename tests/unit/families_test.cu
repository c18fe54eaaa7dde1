// The thin layers over transform, reduce and scan. thrust_test.cu compares them with Thrust's.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/reduce.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/transform.cuh>

#include <algorithm>
#include <functional>
#include <numeric>

using namespace test;

namespace {

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

struct halved {
  __host__ __device__ double operator()(int x) const { return x / 2.0; }
};

struct by_magnitude {
  __host__ __device__ bool operator()(float a, float b) const { return a * a < b * b; }
};

} // namespace

POLICY_TEST("the extremes are the first on ties") {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{513}, sized(20'001, 9'000'001)}) {
    CAPTURE(size);
    const auto values = generator.integers<float>(size, -size / 20, size / 20);
    const buffer<float> in(where, values, generator.misalignment());
    const auto largest = std::max_element(values.begin(), values.end(), by_magnitude{}) - values.begin();
    CHECK(gpuprim::max_element(policy, in.begin(), in.end(), by_magnitude{}) - in.begin() == largest);
    const auto both = gpuprim::minmax_element(policy, in.begin(), in.end());
    CHECK(both.first - in.begin() == std::min_element(values.begin(), values.end()) - values.begin());
    CHECK(both.second - in.begin() == std::max_element(values.begin(), values.end()) - values.begin());
  }
  const buffer<float> infinite(where, std::vector<float>(10, INFINITY));
  CHECK(gpuprim::min_element(policy, infinite.begin(), infinite.end()) == infinite.begin());
}

POLICY_TEST("count compares without converting the value, and inner_product multiplies in the wider type") {
  test::random generator;
  const auto values = generator.integers<int>(sized(10'001, 1'000'001), 99'998, 100'002);
  const buffer<int> in(where, values, 1);
  CHECK(gpuprim::count(policy, in.begin(), in.end(), 100'000.0) == std::count(values.begin(), values.end(), 100'000));
  CHECK(gpuprim::count(policy, in.begin(), in.end(), 100'000.5) == 0);
  CHECK(gpuprim::inner_product(policy, in.begin(), in.end() - 1, in.begin() + 1, int64_t{7}) ==
        std::inner_product(values.begin(), values.end() - 1, values.begin() + 1, int64_t{7}, std::plus<>{},
                           std::multiplies<int64_t>{}));
  CHECK_REFUSED("first2 is a null pointer",
                gpuprim::inner_product(policy, in.begin(), in.end(), static_cast<int*>(nullptr), int64_t{7}));
}

POLICY_TEST("a transformed scan accumulates in the type of the function's result") {
  const buffer<int> data(where, std::vector<int>{1, 1, 1, 2});
  const buffer<int> out(where, 4);
  CHECK(gpuprim::transform_inclusive_scan(policy, data.begin(), data.end(), out.begin(), halved{}, std::plus<>{}) ==
        out.end());
  CHECK_HOLDS(out, {0, 1, 1, 2});
  gpuprim::transform_inclusive_scan(policy, data.begin(), data.end(), out.begin(), halved{}, 0.5, std::plus<>{});
  CHECK_HOLDS(out, {1, 1, 2, 3});
  gpuprim::transform_exclusive_scan(policy, data.begin(), data.end(), data.begin(), halved{}, 0.5, std::plus<>{});
  CHECK_HOLDS(data, {0, 1, 1, 2});
}

POLICY_TEST("transform_if leaves the other outputs alone") {
  test::random generator;
  const int64_t size = sized(5001, 1'000'001);
  const auto values = generator.integers<int>(size + 1, -99, 99);
  const buffer<int> in(where, values, 1);
  std::vector<double> expected(size, 0.25);
  const buffer<double> out(where, expected);
  CHECK(gpuprim::transform_if(policy, in.begin(), in.end() - 1, in.begin() + 1, out.begin(), halved{}, is_odd{}) ==
        out.end());
  for (int64_t i = 0; i < size; ++i) {
    expected[i] = is_odd{}(values[i + 1]) ? halved{}(values[i]) : expected[i];
  }
  CHECK_HOLDS(out, expected);
  CHECK_REFUSED("overlaps stencil",
                gpuprim::transform_if(policy, in.begin(), in.begin() + 2, reinterpret_cast<int*>(out.begin()),
                                      out.begin(), halved{}, is_odd{}));
}
