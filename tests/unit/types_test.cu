// Unusual element types and functors, compiled as a PyTorch extension is.
// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own switches
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF_CONVERSIONS__
#define __CUDA_NO_BFLOAT16_CONVERSIONS__
// NOLINTEND(bugprone-reserved-identifier)

#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <functional>

using namespace test;

namespace {

class wrapped_int {
public:
  __host__ __device__ explicit wrapped_int(int value) : value_(value) {}
  [[nodiscard]] __host__ __device__ int get() const { return value_; }

private:
  int value_;
};

// Cannot be assigned, and cannot be called when const.
struct awkward_sum {
  const int factor = 1;

  // NOLINTNEXTLINE(readability-make-member-function-const)
  __host__ __device__ wrapped_int operator()(const wrapped_int& a, const wrapped_int& b) {
    return wrapped_int(a.get() + factor * b.get());
  }
};

// Counts in halves, and has no arithmetic of its own.
struct halves {
  std::int8_t count;

  __host__ __device__ explicit halves(float value) : count(static_cast<std::int8_t>(2 * value)) {}
  __host__ __device__ explicit operator float() const { return static_cast<float>(count) / 2; }
};

template <class Policy, class T, class Op>
void check_every_primitive(const Policy& policy, place where, const std::vector<T>& values, Op op) {
  const auto size = static_cast<int64_t>(values.size());
  const buffer<T> in(where, values);
  const buffer<T> out(where, size);
  const buffer<T> total(where, std::vector<T>{gpuprim::reduce(policy, in.begin() + 1, in.end(), values[0], op)});
  const auto prefixes = serial_inclusive_scan<T>(values, op);
  CHECK_HOLDS(total, {prefixes.back()});

  gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin(), op);
  CHECK_HOLDS(out, prefixes);

  std::vector<T> doubled;
  doubled.reserve(values.size());
  for (const T& value : values) {
    doubled.push_back(op(value, value));
  }
  gpuprim::transform(policy, in.begin(), in.end(), in.begin(), out.begin(), op);
  CHECK_HOLDS(out, doubled);

  gpuprim::transpose(policy, in.begin(), out.begin(), 10, size / 10);
  CHECK_HOLDS(out, serial_transpose(values, 10, size / 10));
}

template <class Half>
std::vector<Half> as_halves(const std::vector<float>& values, Half (*round)(float)) {
  std::vector<Half> rounded(values.size());
  std::transform(values.begin(), values.end(), rounded.begin(), round);
  return rounded;
}

} // namespace

template <>
struct gpuprim::accumulator_type<halves> {
  using type = float;
};

POLICY_TEST("types need no default constructor, and functors no assignment or const call") {
  std::vector<wrapped_int> values;
  for (int i = 1; i <= 1000; ++i) {
    values.emplace_back(i);
  }
  const buffer<wrapped_int> in(where, values);
  CHECK(gpuprim::reduce(policy, in.begin(), in.end(), wrapped_int(0), awkward_sum{}).get() == 500500);
  check_every_primitive(policy, where, values, awkward_sum{});
}

POLICY_TEST("elements may be as large as 1 KiB") {
  test::random generator;
  check_every_primitive(policy, where, generator.any_bits<record<std::uint64_t, 128>>(sized(70, 3010)), add_parts{});
}

POLICY_TEST("half precision accumulates in float") {
  test::random generator;
  const auto values =
      generator.integers<float>(sized(20'001, 300'001), -3, 4); // the sum passes 2048, where half stops counting
  const buffer<__half> in(where, as_halves(values, __float2half));
  const auto sum = gpuprim::reduce(policy, in.begin(), in.end());
  static_assert(std::is_same_v<decltype(sum), const float>);
  CHECK(sum == serial_fold(values, 0.F, std::plus<>{}));

  const buffer<__nv_bfloat16> data(where, as_halves(values, __float2bfloat16));
  gpuprim::inclusive_scan(policy, data.begin(), data.end(), data.begin());
  CHECK_HOLDS(data, as_halves(serial_inclusive_scan<float>(values, std::plus<>{}), __float2bfloat16));
}

POLICY_TEST("half precision can be counted and be a weight") {
  const buffer<__half> in(where, as_halves({0.25F, 0.5F, 0.75F, 1.F, NAN}, __float2half));
  const buffer<__half> sums(where, 2);
  gpuprim::weighted_histogram(policy, in.begin(), in.end(), in.begin(), gpuprim::even_bins(2, 0.F, 1.F), sums.begin());
  CHECK_HOLDS(sums, as_halves({0.25F, 1.25F}, __float2half));
}

POLICY_TEST("accumulator_type widens a user's own number") {
  const buffer<halves> in(where, std::vector<halves>(1000, halves(1.5F)));
  CHECK(gpuprim::reduce(policy, in.begin(), in.end()) == 1500.F);
}

GPU_POLICY_TEST("device lambdas need no declared return type") {
  const int offset = 1;
  const auto halve = [offset] __device__(int x) { return 0.5 * (x + offset); };
  const auto add = [] __device__(double a, double b) { return a + b; };
  const buffer<int> in(where, std::vector<int>{0, 1, 2});
  const buffer<double> out(where, 3);

  CHECK(gpuprim::transform_reduce(policy, in.begin(), in.end(), halve, 0.0, gpuprim::commutative(add)) == 3.0);
  gpuprim::transform(policy, in.begin(), in.end(), out.begin(), halve);
  gpuprim::inclusive_scan(policy, out.begin(), out.end(), out.begin(), add);
  CHECK_HOLDS(out, {0.5, 1.5, 3.0});
}

HOST_TEST("host takes types and lambdas that no kernel could") {
  const std::vector<std::string> words{"a", "bc", "def"};
  std::vector<std::string> out(3);
  CHECK(gpuprim::reduce(gpuprim::host, words.begin(), words.end()) == "abcdef");
  gpuprim::exclusive_scan(gpuprim::host, words.begin(), words.end(), out.begin(), std::string(">"));
  CHECK(out == std::vector<std::string>{">", ">a", ">abc"});
  gpuprim::transform(gpuprim::host, words.begin(), words.end(), out.begin(),
                     [](const std::string& word) { return word + "!"; });
  CHECK(out == std::vector<std::string>{"a!", "bc!", "def!"});
}
