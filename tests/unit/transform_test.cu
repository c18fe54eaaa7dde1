#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/transform.cuh>

#include <algorithm>

using namespace test;

namespace {

struct axpy {
  __host__ __device__ float operator()(float x, float y) const { return 3 * x + y; }
};

struct widen {
  __host__ __device__ double operator()(std::uint8_t x) const { return 0.5 * x; }
};

struct low_byte_of_difference {
  __host__ __device__ std::uint8_t operator()(int64_t a, short b) const { return static_cast<std::uint8_t>(a - b); }
};

// Moves every part, and changes it, so that a word in the wrong lane or place shows.
struct rotate_parts {
  template <class Part, int Count>
  __host__ __device__ record<Part, Count> operator()(const record<Part, Count>& in) const {
    record<Part, Count> out{};
    for (int i = 0; i < Count; ++i) {
      out.parts[i] = static_cast<Part>(in.parts[(i + 1) % Count] + i);
    }
    return out;
  }
};

template <class Policy, class T, class Op>
void check_unary(const Policy& policy, place where, test::random& generator, const std::vector<T>& values, Op op) {
  using result = decltype(op(values[0]));
  CAPTURE(values.size());
  std::vector<result> expected(values.size());
  std::transform(values.begin(), values.end(), expected.begin(), op);
  const buffer<T> in(where, values, generator.misalignment());
  const buffer<result> out(where, static_cast<int64_t>(values.size()), generator.misalignment());
  CHECK(gpuprim::transform(policy, in.begin(), in.end(), out.begin(), op) == out.end());
  CHECK_HOLDS(out, expected);
}

template <class Policy, class A, class B, class Op>
void check_binary(const Policy& policy, place where, test::random& generator, const std::vector<A>& a,
                  const std::vector<B>& b, Op op) {
  using result = decltype(op(a[0], b[0]));
  CAPTURE(a.size());
  std::vector<result> expected(a.size());
  std::transform(a.begin(), a.end(), b.begin(), expected.begin(), op);
  const bool aligned = generator.between(0, 1) == 0;
  const buffer<A> first(where, a, aligned ? 0 : generator.misalignment());
  const buffer<B> second(where, b, aligned ? 0 : generator.misalignment());
  const buffer<result> out(where, static_cast<int64_t>(a.size()), aligned ? 0 : generator.misalignment());
  CHECK(gpuprim::transform(policy, first.begin(), first.end(), second.begin(), out.begin(), op) == out.end());
  CHECK_HOLDS(out, expected);
}

template <class Record, class Policy>
void check_records(const Policy& policy, place where) {
  CAPTURE(sizeof(Record));
  test::random generator;
  for (const int64_t size : {1, 31, 1024, 4099, 4608}) {
    check_unary(policy, where, generator, generator.any_bits<Record>(size), rotate_parts{});
  }
}

} // namespace

POLICY_TEST("transform is right at every size and alignment") {
  test::random generator;
  for (const int64_t size : edge_sizes(generator, sizeof(float))) {
    check_binary(policy, where, generator, generator.integers<float>(size, -999, 999),
                 generator.integers<float>(size, -999, 999), axpy{});
  }
}

POLICY_TEST("transform mixes element sizes") {
  test::random generator;
  for (const int64_t size : edge_sizes(generator, sizeof(double))) {
    check_unary(policy, where, generator, generator.any_bits<std::uint8_t>(size), widen{});
    check_binary(policy, where, generator, generator.integers<int64_t>(size, -99'999, 99'999),
                 generator.any_bits<short>(size), low_byte_of_difference{});
  }
}

POLICY_TEST("transform moves structs of any size whole") {
  check_records<record<std::uint8_t, 3>>(policy, where);
  check_records<record<unsigned, 3>>(policy, where);
  check_records<record<unsigned, 4>>(policy, where);
  check_records<record<unsigned, 6>>(policy, where);
}

POLICY_TEST("transform works in place, on inputs that overlap each other") {
  test::random generator;
  const auto values = generator.integers<float>(10'001, -999, 999);
  std::vector<float> expected(values.size());

  const buffer<float> data(where, values);
  gpuprim::transform(policy, data.begin(), data.end(), data.begin(), data.begin(), axpy{});
  std::transform(values.begin(), values.end(), values.begin(), expected.begin(), axpy{});
  CHECK_HOLDS(data, expected);

  const buffer<float> in(where, values);
  const buffer<float> out(where, 10'000);
  gpuprim::transform(policy, in.begin(), in.end() - 1, in.begin() + 1, out.begin(), axpy{});
  expected.erase(std::transform(values.begin(), values.end() - 1, values.begin() + 1, expected.begin(), axpy{}));
  CHECK_HOLDS(out, expected);
}
