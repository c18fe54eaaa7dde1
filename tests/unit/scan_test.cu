#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/scan.cuh>

#include <functional>

using namespace test;

namespace {

// Takes turns at the three forms, and at working in place.
template <class Policy, class T, class Op>
void check_scan(const Policy& policy, place where, test::random& generator, const std::vector<T>& values, T init,
                Op op) {
  const auto size = static_cast<int64_t>(values.size());
  const int64_t form = generator.between(0, 2);
  const bool in_place = generator.between(0, 3) == 0;
  INFO("size ", size, ", form ", form, ", in place ", in_place);
  const buffer<T> in(where, values, generator.misalignment());
  const buffer<T> apart(where, size, generator.misalignment());
  const buffer<T>& out = in_place ? in : apart;
  const std::vector<T> prefixes = serial_prefixes(values, init, op);

  if (form == 0) {
    CHECK(gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin(), op) == out.end());
    CHECK_HOLDS(out, serial_inclusive_scan<T>(values, op));
  } else if (form == 1) {
    CHECK(gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin(), init, op) == out.end());
    CHECK_HOLDS(out, {prefixes.begin() + 1, prefixes.end()});
  } else {
    CHECK(gpuprim::exclusive_scan(policy, in.begin(), in.end(), out.begin(), init, op) == out.end());
    CHECK_HOLDS(out, {prefixes.begin(), prefixes.end() - 1});
  }
}

template <class T, class Policy>
void check_sums(const Policy& policy, place where, int64_t least, int64_t most) {
  test::random generator;
  for (const int64_t size : edge_sizes(generator, sizeof(T))) {
    check_scan(policy, where, generator, generator.integers<T>(size, least, most), T{7}, std::plus<>{});
  }
}

struct float_affine {
  float scale;
  float shift;
};

struct compose_floats {
  __host__ __device__ float_affine operator()(const float_affine& first, const float_affine& second) const {
    return {second.scale * first.scale, second.scale * first.shift + second.shift};
  }
};

template <class T, class Op>
void check_repeatable(const std::vector<T>& values, Op op) {
  const buffer<T> aligned(place::device, values);
  gpuprim::inclusive_scan(aligned.begin(), aligned.end(), aligned.begin(), op);
  const std::vector<T> first = aligned.read();

  const stream other;
  for (const int misalignment : {0, 1, 2, 3}) {
    const buffer<T> in(place::device, values, misalignment);
    const buffer<T> out(place::device, static_cast<int64_t>(values.size()), misalignment / 2);
    for (int run = 0; run < sized(1, 25); ++run) {
      gpuprim::inclusive_scan(gpuprim::tuned.on(other), in.begin(), in.end(), out.begin(), op);
      other.wait();
      CHECK_HOLDS(out, first);
    }
  }
}

} // namespace

POLICY_TEST("scan is right at every size and alignment") {
  check_sums<float>(policy, where, -8, 8);
  check_sums<int64_t>(policy, where, -(int64_t{1} << 36), int64_t{1} << 36);
  check_sums<std::uint8_t>(policy, where, 0, 255);
}

POLICY_TEST("scan keeps the order of its operands") {
  test::random generator;
  for (const int64_t size : edge_sizes(generator, sizeof(affine))) {
    check_scan(policy, where, generator, random_maps(generator, size), affine{3, 5}, compose{});
  }
}

POLICY_TEST("scan shows its operator only neighbours, and init once") {
  test::random generator;
  std::vector<int64_t> sizes = edge_sizes(generator, sizeof(interval));
  sizes.push_back(sized(10'003, 100'003));
  const buffer<int> strays(where, std::vector<int>{0});
  int host_strays = 0;
  for (const int64_t size : sizes) {
    CAPTURE(size);
    const auto intervals = unit_intervals(size);
    const buffer<interval> in(where, intervals);
    const buffer<interval> out(where, size);
    if (size % 2 == 1) {
      gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin(), join{strays.begin()});
      CHECK_HOLDS(out, serial_inclusive_scan<interval>(intervals, join{&host_strays}));
    } else {
      gpuprim::exclusive_scan(policy, in.begin(), in.end(), out.begin(), interval{-1, 0, 0}, join{strays.begin()});
      const auto prefixes = serial_prefixes(intervals, interval{-1, 0, 0}, join{&host_strays});
      CHECK_HOLDS(out, {prefixes.begin(), prefixes.end() - 1});
    }
  }
  CHECK_HOLDS(strays, {0});
}

POLICY_TEST("a wider output widens the sums") {
  test::random generator;
  for (const auto& values :
       {std::vector<std::uint8_t>(260, 1), generator.integers<std::uint8_t>(sized(12'345, 3'000'001), 0, 255)}) {
    const buffer<std::uint8_t> in(where, values, 3);
    const buffer<std::uint64_t> out(where, static_cast<int64_t>(values.size()));
    gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin());
    CHECK_HOLDS(out, serial_inclusive_scan<std::uint64_t>(values, std::plus<>{}));
  }

  const buffer<int64_t> large(where, std::vector<int64_t>{INT64_MAX - 1, 1, 0});
  const buffer<int64_t> out(where, 3);
  gpuprim::exclusive_scan(policy, large.begin(), large.end(), out.begin(), 0);
  CHECK_HOLDS(out, {0, INT64_MAX - 1, INT64_MAX});
  gpuprim::exclusive_scan(policy, large.begin() + 1, large.end(), out.begin() + 1);
  CHECK_HOLDS(out, {0, 0, 1});
}

POLICY_TEST("an output that cannot hold every element does not change the accumulator") {
  const buffer<std::int8_t> in(where, std::vector<std::int8_t>{-1, 1});
  const buffer<std::uint32_t> out(where, 2);
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin(), gpuprim::maximum{});
  CHECK_HOLDS(out, {UINT32_MAX, 1});
}

GPU_TEST("the tiles that tuned keeps for large scans are right at small sizes too") {
  using namespace gpuprim::detail;
  test::random generator;
  for (const int64_t size : {13'311, 13'312, 13'313, 200'001}) {
    const auto values = generator.integers<std::uint8_t>(size, 0, 255);
    const buffer<std::uint8_t> in(place::device, values, generator.misalignment());
    const buffer<std::uint32_t> out(place::device, size, generator.misalignment());
    gpu_call call(nullptr, {}, true);
    using output = scan_output<const std::uint8_t*, std::uint32_t*, std::uint32_t, combiner<std::uint32_t, plus, true>>;
    single_pass<scan_tuning<block_config<>, std::uint32_t>, no_flags, output>(call).launch(
        as_input(in.begin()), size, {}, {out.begin(), {}, scan_kind::inclusive, {}});
    call.wait();
    CHECK_HOLDS(out, serial_inclusive_scan<std::uint32_t>(values, std::plus<>{}));
  }
}

GPU_TEST("tuned scan gives the same bits on every run, stream and alignment") {
  test::random generator;
  check_repeatable(generator.reals<float>(sized(100'001, 1 << 24), -1, 1), std::plus<>{});
  const auto near_identity = [&] {
    return float_affine{static_cast<float>(generator.real(0.999, 1.001)), static_cast<float>(generator.real(-1, 1))};
  };
  check_repeatable(generator.vector_of(sized(50'001, 1 << 22), near_identity), compose_floats{});
}

GPU_POLICY_TEST("every policy's scan gives the same bits twice") {
  test::random generator;
  const int64_t size = sized(20'001, 1 << 22);
  const buffer<float> in(where, generator.reals<float>(size, -1, 1));
  const buffer<float> first(where, size);
  const buffer<float> second(where, size);
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), first.begin(), std::plus<>{});
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), second.begin(), std::plus<>{});
  CHECK_HOLDS(second, first.read());
}
