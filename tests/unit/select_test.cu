#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/select.cuh>

#include <algorithm>

using namespace test;

namespace {

struct below {
  int limit;

  __host__ __device__ bool operator()(int x) const { return x < limit; }
};

// Accepts every third call, whatever it is asked, so asking twice about an element would show.
struct every_third {
  int* calls;

  __device__ bool operator()(int /*x*/) const { return atomicAdd(calls, 1) % 3 == 0; }
};

template <class T, class Judged>
std::vector<T> serial_selection(const std::vector<T>& values, const std::vector<Judged>& stencil, below accepts) {
  std::vector<T> kept;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (accepts(stencil[i])) {
      kept.push_back(values[i]);
    }
  }
  return kept;
}

template <class Check>
void for_each_size_and_share(Check check) {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{257}, int64_t{11'264}, sized(23'001, 9'000'001)}) {
    for (const int percent : {0, 1, 50, 100}) {
      INFO("size ", size, ", percent ", percent);
      check(generator, size, percent);
    }
  }
}

} // namespace

POLICY_TEST("copy_if keeps the order, and unordered_copy_if the same elements") {
  for_each_size_and_share([&](test::random& generator, int64_t size, int percent) {
    const auto values = generator.integers<int>(size, 0, 999'999);
    const below accepts{percent * 10'000};
    std::vector<int> expected = serial_selection(values, values, accepts);
    const buffer<int> in(where, values, generator.misalignment());
    const buffer<int> out(where, static_cast<int64_t>(expected.size()), generator.misalignment());
    CHECK(gpuprim::copy_if(policy, in.begin(), in.end(), out.begin(), accepts) == out.end());
    CHECK_HOLDS(out, expected);

    const buffer<int> appended(where, static_cast<int64_t>(expected.size()));
    CHECK(gpuprim::unordered_copy_if(policy, in.begin(), in.end(), appended.begin(), accepts) == appended.end());
    std::vector<int> found = appended.read();
    std::sort(found.begin(), found.end());
    std::sort(expected.begin(), expected.end());
    CHECK(found == expected);
  });
}

POLICY_TEST("copy_if_into follows a stencil, and writes the count") {
  using element = record<std::uint8_t, 3>;
  for_each_size_and_share([&](test::random& generator, int64_t size, int percent) {
    const auto values = generator.any_bits<element>(size);
    const auto judged = generator.integers<std::int8_t>(size, 0, 99);
    const std::vector<element> expected = serial_selection(values, judged, below{percent});
    const buffer<element> in(where, values, generator.misalignment());
    const buffer<std::int8_t> stencil(where, judged, generator.misalignment());
    const buffer<element> out(where, static_cast<int64_t>(expected.size()), generator.misalignment());
    const buffer<int> count(where, 1);
    gpuprim::copy_if_into(policy, in.begin(), in.end(), stencil.begin(), out.begin(), count.begin(), below{percent});
    CHECK_HOLDS(out, expected);
    CHECK_HOLDS(count, {static_cast<int>(expected.size())});
  });
}

GPU_POLICY_TEST("the predicate is asked once for each element") {
  constexpr int size = 12'000;
  const buffer<int> in(where, std::vector<int>(size, 7));
  const buffer<int> out(where, size / 3);
  const buffer<int> calls(where, std::vector<int>{0});
  CHECK(gpuprim::copy_if(policy, in.begin(), in.end(), out.begin(), every_third{calls.begin()}) == out.end());
  CHECK_HOLDS(calls, {size});
}

POLICY_TEST("a bad output is refused, unless nothing is kept") {
  const buffer<int> in(where, std::vector<int>{1, 2, 3});
  int* const null = nullptr;
  CHECK_REFUSED("out is a null pointer", gpuprim::copy_if(policy, in.begin(), in.end(), null, below{2}));
  CHECK_REFUSED("overlaps first", gpuprim::copy_if(policy, in.begin(), in.end(), in.begin() + 1, below{2}));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): arithmetic on a null pointer would be undefined
  CHECK_REFUSED("first is a null pointer", gpuprim::copy_if(policy, null, reinterpret_cast<int*>(sizeof(int)),
                                                            in.begin(), below{0})); // NOLINT(performance-no-int-to-ptr)
  CHECK_REFUSED("last is before first", gpuprim::unordered_copy_if(policy, in.end(), in.begin(), null, below{2}));
  CHECK(gpuprim::copy_if(policy, in.begin(), in.end(), null, below{0}) == null);
  CHECK_HOLDS(in, {1, 2, 3});
}
