#include "../support/operands.cuh"
#include "../support/segments.hpp"
#include "../support/test.cuh"

#include <gpuprim/segmented.cuh>

#include <thrust/iterator/transform_iterator.h>

#include <functional>
#include <numeric>

using namespace test;

namespace {

template <class Policy, class T, class Segments, class Op>
void check_reduce(const Policy& policy, place where, const buffer<T>& in, const Segments& segments,
                  const std::vector<int64_t>& offsets, T init, Op op, Op on_host) {
  const buffer<T> totals(where, static_cast<int64_t>(offsets.size()) - 1);
  CHECK(gpuprim::segmented_reduce(policy, in.begin(), in.end(), segments, totals.begin(), init, op) == totals.end());
  CHECK_HOLDS(totals, serial_segments<T>(in.read(), offsets, init, on_host).totals);
}

// Takes turns at the three forms, and at working in place.
template <class Policy, class T, class Segments, class Op>
void check_segmented_scan(const Policy& policy, place where, test::random& generator, const buffer<T>& in,
                          const Segments& segments, const std::vector<int64_t>& offsets, T init, Op op, Op on_host) {
  const std::vector<T> values = in.read();
  const int64_t form = generator.between(0, 2);
  const bool in_place = generator.between(0, 2) == 0;
  INFO("form ", form, ", in place ", in_place);
  const buffer<T> out(where, values, generator.misalignment());
  T* const first = in_place ? out.begin() : in.begin();
  T* const last = first + values.size();
  const auto expected = serial_segments<T>(values, offsets, form == 0 ? std::nullopt : std::optional(init), on_host);

  if (form == 0) {
    CHECK(gpuprim::segmented_inclusive_scan(policy, first, last, segments, out.begin(), op) == out.end());
  } else if (form == 1) {
    CHECK(gpuprim::segmented_inclusive_scan(policy, first, last, segments, out.begin(), init, op) == out.end());
  } else {
    CHECK(gpuprim::segmented_exclusive_scan(policy, first, last, segments, out.begin(), init, op) == out.end());
  }
  CHECK_HOLDS(out, form == 2 ? expected.exclusive : expected.inclusive);
}

template <class Policy>
void check_maps(const Policy& policy, place where, test::random& generator, int64_t size,
                const std::vector<int64_t>& offsets) {
  INFO("size ", size, ", segments ", offsets.size() - 1);
  const buffer<affine> in(where, random_maps(generator, size), generator.misalignment());
  const buffer<int64_t> stored(where, offsets);
  const gpuprim::offset_segments segments(stored.begin(), stored.end());
  check_reduce(policy, where, in, segments, offsets, affine{3, 5}, compose{}, compose{});
  check_segmented_scan(policy, where, generator, in, segments, offsets, affine{3, 5}, compose{}, compose{});
}

// An init has `broken` 2, and may only start a fold, whose result is then marked with 4.
struct join_or_start : join {
  __host__ __device__ interval operator()(const interval& left, const interval& right) const {
    if (left.broken == 2 && right.broken == 0 && right.begin < right.end) {
      return {right.begin, right.end, 4};
    }
    return join::operator()(left, right.broken == 0 ? right : interval{});
  }
};

struct squared {
  __host__ __device__ int operator()(std::int8_t x) const { return x * x; }
};

} // namespace

POLICY_TEST("segments by offsets keep the order of their operands, whatever their lengths") {
  test::random generator;
  for (const int64_t size : {int64_t{1}, int64_t{33}, int64_t{6401}, sized(20'000, 3'000'001)}) {
    for (const auto& offsets : ways_to_cut(generator, size)) {
      check_maps(policy, where, generator, size, offsets);
    }
  }
}

GPU_TEST("tuned finds out on the GPU whether offsets spread the elements evenly") {
  test::random generator;
  const int64_t size = sized(30'000, 200'000);
  for (const int64_t long_one : {int64_t{0}, size / 2}) {
    int64_t drawn = 0;
    auto offsets = offsets_by(size, [&] { return generator.between(400, 800) + (++drawn == 4 ? long_one : 0); });
    offsets.resize(size / 500, size); // with empty segments, so that both have the same mean length
    check_maps(gpuprim::tuned, place::device, generator, size, offsets);
  }
}

GPU_TEST("tuned shares out the long segments that lie among short ones") {
  test::random generator;
  const int64_t size = 24'000;
  for (const int64_t usual : {1, 10, 100, 1000}) {
    int64_t drawn = 0;
    const auto draw = [&] { // a dozen for a warp each, and three for the whole block
      ++drawn;
      return drawn < 5 || drawn >= 20 ? generator.between(0, usual) : drawn % 5 == 0 ? 2100 + drawn : 510 + drawn;
    };
    check_maps(gpuprim::tuned, place::device, generator, size, offsets_by(size, draw));
  }
}

GPU_TEST("teams of warps leave a far longer segment, and only that, to their whole block") {
  test::random generator;
  for (const int64_t size : {int64_t{24'000}, sized(50'000, 2'000'000)}) {
    for (const int64_t usual : {600, 3000}) {
      int64_t drawn = 0;
      const auto draw = [&] { // two long ones side by side, and some empty ones
        ++drawn;
        return drawn % 199 == 2 || drawn % 199 == 3 ? 7000 + drawn : drawn % 5 == 0 ? 0 : generator.between(1, usual);
      };
      check_maps(gpuprim::tuned, place::device, generator, size, offsets_by(size, draw));
    }
  }
}

GPU_TEST("the kernel that tuned keeps for large inputs has the same order, also for elements that grow into totals") {
  namespace detail = gpuprim::detail;
  test::random generator;
  const int64_t size = sized(27'000, 3'000'003); // a warp gets several tiles
  const buffer<int> strays(place::device, std::vector<int>{0});
  int host_strays = 0;
  const std::vector<interval> intervals = unit_intervals(size);
  std::vector<int> starts(size);
  std::iota(starts.begin(), starts.end(), 0);
  const buffer<interval> whole(place::device, intervals);
  const buffer<int> growing(place::device, starts, generator.misalignment());
  for (const auto& offsets : ways_to_cut(generator, size)) {
    const auto count = static_cast<int64_t>(offsets.size()) - 1;
    const buffer<int64_t> stored(place::device, offsets);
    const auto check_with = [&](auto in) {
      const buffer<interval> totals(place::device, count);
      detail::gpu_call call(nullptr, {}, true);
      detail::reduce_in_stretches<detail::segmented_reduce_tuning>(
          call, in, detail::offset_bounds<const int64_t*>{size, count, stored.begin()}, totals.begin(),
          interval{0, 0, 2}, detail::combiner<interval, join_or_start, false>{{{strays.begin()}}});
      call.wait();
      CHECK_HOLDS(
          totals,
          serial_segments<interval>(intervals, offsets, interval{0, 0, 2}, join_or_start{{&host_strays}}).totals);
    };
    check_with(detail::as_input(whole.begin()));
    check_with(thrust::make_transform_iterator(detail::as_input(growing.begin()), interval_from{}));
  }
  CHECK_HOLDS(strays, {0});
}

POLICY_TEST("empty segments give init, however many there are and wherever they lie") {
  test::random generator;
  check_maps(policy, where, generator, 0, {0, 0, 0});
  check_maps(policy, where, generator, 5, {2});
  check_maps(policy, where, generator, 5, std::vector<int64_t>(sized(7000, 1'000'000), 3));
  const int64_t sparse = sized(500, 50'000);
  check_maps(policy, where, generator, sparse, offsets_by(sparse, [&] { return generator.between(0, 40) / 40; }));

  const int64_t size = sized(8000, 1'000'000);
  std::vector<int64_t> clustered = offsets_by(size, [&] { return generator.between(0, 70); });
  for (const std::size_t place : {clustered.size() - 1, clustered.size() / 2, std::size_t{0}}) {
    clustered.insert(clustered.begin() + static_cast<int64_t>(place), sized(27'000, 200'000), clustered[place]);
  }
  check_maps(policy, where, generator, size, clustered);
}

POLICY_TEST("the operator sees only neighbours within a segment, and init once; other elements are left alone") {
  test::random generator;
  const int64_t size = sized(27'000, 1'000'003);
  const buffer<int> strays(where, std::vector<int>{0});
  int host_strays = 0;
  for (std::vector<int64_t> offsets : ways_to_cut(generator, size - 1000)) {
    // A gap at each head makes it a stray to the element before, and the elements outside are strays to all.
    std::vector<interval> values(size, interval{0, 0, 0});
    for (std::size_t s = 0; s < offsets.size(); ++s) {
      offsets[s] += 301;
      for (int64_t i = s > 0 ? offsets[s - 1] : offsets[s]; i < offsets[s]; ++i) {
        values[i] = {static_cast<int>(i + s), static_cast<int>(i + s + 1), 0};
      }
    }
    const buffer<interval> in(where, values);
    const buffer<int64_t> stored(where, offsets);
    const gpuprim::offset_segments segments(stored.begin(), stored.end());
    const join_or_start op{{strays.begin()}};
    check_reduce(policy, where, in, segments, offsets, interval{0, 0, 2}, op, {{&host_strays}});
    check_segmented_scan(policy, where, generator, in, segments, offsets, interval{0, 0, 2}, op, {{&host_strays}});
  }
  CHECK_HOLDS(strays, {0});
}

POLICY_TEST("equal segments may end with a shorter one") {
  test::random generator;
  const int64_t size = sized(53'001, 5'000'001);
  const buffer<float> in(where, generator.integers<float>(size, -3, 3));
  for (const int64_t length : {int64_t{1}, int64_t{7}, int64_t{13'312}, size / 2, INT64_MAX / 2}) {
    CAPTURE(length);
    const auto offsets = offsets_by(size, [&] { return length; });
    const gpuprim::equal_segments segments(length);
    check_reduce(policy, where, in, segments, offsets, 7.F, std::plus<>{}, {});
    check_segmented_scan(policy, where, generator, in, segments, offsets, 7.F, std::plus<>{}, {});
  }
  CHECK(gpuprim::segmented_reduce(policy, in.begin(), in.begin(), gpuprim::equal_segments(4), in.end()) == in.end());
}

POLICY_TEST("short equal segments keep the order of their operands") {
  test::random generator;
  const int64_t size = sized(3001, 300'001);
  const buffer<affine> in(where, random_maps(generator, size), generator.misalignment());
  for (const int64_t length : {1, 4, 5, 17, 33, 128, 129, 256, 257, 1024, 1025, 2900}) {
    CAPTURE(length);
    check_reduce(policy, where, in, gpuprim::equal_segments(length), offsets_by(size, [&] { return length; }),
                 affine{3, 5}, compose{}, compose{});
  }
}

GPU_TEST("tuned keeps the order in equal segments of a large input") {
  test::random generator;
  const int64_t size = sized(50'003, 5'000'003);
  const buffer<affine> in(place::device, random_maps(generator, size), generator.misalignment());
  for (const int64_t length :
       std::vector<int64_t>{3, 16, 37, 64, 65, 300, 5000, size / 2 - 50, size / 2 - 1500, size}) {
    CAPTURE(length);
    check_reduce(gpuprim::tuned, place::device, in, gpuprim::equal_segments(length),
                 offsets_by(size, [&] { return length; }), affine{3, 5}, compose{}, compose{});
  }
}

GPU_TEST("and is right there for sums, and for elements that grow into totals") {
  test::random generator;
  const int64_t size = sized(52'001, 6'000'001);
  std::vector<int> starts(size);
  std::iota(starts.begin(), starts.end(), 0);
  const buffer<int> in(place::device, starts, generator.misalignment());
  const buffer<int> strays(place::device, std::vector<int>{0});
  int host_strays = 0;
  const auto growing = thrust::make_transform_iterator(static_cast<const int*>(in.begin()), interval_from{});
  const buffer<unsigned> numbers(place::device, generator.any_bits<unsigned>(size), generator.misalignment());
  for (const int64_t length : {4, 50, 128, 160, 255, 300, 700}) {
    CAPTURE(length);
    const auto offsets = offsets_by(size, [&] { return length; });
    const gpuprim::equal_segments segments(length);
    check_reduce(gpuprim::tuned, place::device, numbers, segments, offsets, 7U, std::plus<>{}, std::plus<>{});

    const buffer<interval> totals(place::device, static_cast<int64_t>(offsets.size()) - 1);
    const interval init{0, 0, 2};
    gpuprim::segmented_reduce(growing, growing + size, segments, totals.begin(), init, join_or_start{{strays.begin()}});
    CHECK_HOLDS(totals,
                serial_segments<interval>(unit_intervals(size), offsets, init, join_or_start{{&host_strays}}).totals);
  }
  CHECK_HOLDS(strays, {0});
}

POLICY_TEST("counts become offsets, in place too, for a transformed reduce into a wider output") {
  const buffer<int> offsets(where, std::vector<int>{2, 0, 3, -1});
  CHECK(gpuprim::offsets_from_counts(policy, offsets.begin(), offsets.end() - 1, offsets.begin()) == offsets.end());
  CHECK_HOLDS(offsets, {0, 2, 2, 5});

  const buffer<std::int8_t> in(where, std::vector<std::int8_t>{100, -100, 1, 2, 3});
  const buffer<int64_t> out(where, 3);
  gpuprim::segmented_transform_reduce(policy, in.begin(), in.end(),
                                      gpuprim::offset_segments(offsets.begin(), offsets.end()), out.begin(), squared{},
                                      INT32_MAX, std::plus<>{});
  CHECK_HOLDS(out, {INT32_MAX + int64_t{20'000}, INT32_MAX, INT32_MAX + int64_t{14}});

  gpuprim::offsets_from_counts(policy, offsets.end(), offsets.end(), offsets.end() - 1);
  CHECK_HOLDS(offsets, {0, 2, 2, 0});
}

POLICY_TEST("bad segments and overlaps are refused before anything is written") {
  const buffer<affine> in(where, 8);
  const buffer<int64_t> offsets(where, std::vector<int64_t>{0, 3, 8});
  const gpuprim::offset_segments segments(offsets.begin(), offsets.end());
  affine* const null = nullptr;
  const auto reduce = [&](affine* first, affine* last, affine* out) {
    gpuprim::segmented_reduce(policy, first, last, segments, out, affine{}, compose{});
  };
  CHECK_REFUSED("the length of equal_segments is 0", gpuprim::equal_segments(0));
  CHECK_REFUSED("the count of offsets is 0", gpuprim::offset_segments(offsets.end(), offsets.end()));
  CHECK_REFUSED("last is before first", reduce(in.end(), in.begin(), null));
  CHECK_REFUSED("out is a null pointer", reduce(in.begin(), in.end(), null));
  CHECK_REFUSED("overlaps first", reduce(in.begin(), in.end(), in.begin()));
  CHECK_REFUSED("overlaps offsets", reduce(in.begin(), in.end(), reinterpret_cast<affine*>(offsets.begin())));
  CHECK_REFUSED("overlaps first", gpuprim::segmented_inclusive_scan(policy, in.begin(), in.end() - 1, segments,
                                                                    in.begin() + 1, compose{}));
  CHECK(in.is_untouched());
}

HOST_TEST("the host refuses offsets that fall, or leave the range") {
  int data[3] = {1, 2, 3};
  const auto scan_with = [&](std::vector<int> offsets) {
    gpuprim::segmented_exclusive_scan(gpuprim::host, data, data + 3,
                                      gpuprim::offset_segments(offsets.begin(), offsets.end()), data);
  };
  CHECK_REFUSED("offsets[2] is 1", scan_with({0, 2, 1}));
  CHECK_REFUSED("offsets[0] is -1", scan_with({-1, 2}));
  CHECK_REFUSED("offsets[1] is 4", scan_with({0, 4}));
  CHECK(data[2] == 3);
}

GPU_POLICY_TEST("bad offsets on the GPU neither hang nor reach out of bounds") {
  test::random generator;
  const int64_t size = sized(14'000, 500'000);
  const buffer<affine> in(where, random_maps(generator, size));
  for (const int64_t count : {int64_t{3}, int64_t{30}, int64_t{500}, sized(14'000, 2'000'000)}) {
    std::vector<int64_t> wild = generator.integers<int64_t>(count + 1, -size, 2 * size);
    wild.front() = count == 500 ? size / 3 : INT64_MIN;
    wild.back() = INT64_MAX;
    const buffer<int64_t> offsets(where, wild);
    const gpuprim::offset_segments segments(offsets.begin(), offsets.end());
    const buffer<affine> totals(where, count);
    const buffer<affine> out(where, size);
    gpuprim::segmented_reduce(policy, in.begin(), in.end(), segments, totals.begin(), affine{}, compose{});
    gpuprim::segmented_inclusive_scan(policy, in.begin(), in.end(), segments, out.begin(), compose{});
    CHECK(totals.read().size() + out.read().size() == count + size); // read() checks the guards
  }
}

GPU_TEST("tuned segments give the same bits on every run and alignment") {
  test::random generator;
  const int64_t size = sized(41'000, 1 << 24);
  const auto values = generator.reals<float>(size, -1, 1);
  const gpuprim::equal_segments segments(size / 3 * 2);
  std::vector<float> first;
  for (int run = 0; run < sized(2, 20); ++run) {
    const buffer<float> in(place::device, values, run % 4);
    const buffer<float> out(place::device, size + 2, run % 3);
    gpuprim::segmented_inclusive_scan(in.begin(), in.end(), segments, out.begin(), std::plus<>{});
    gpuprim::segmented_reduce(in.begin(), in.end(), segments, out.begin() + size, 0.F, std::plus<>{});
    first = run == 0 ? out.read() : first;
    CHECK_HOLDS(out, first);
  }
}
