// The sorts of segments, against std::stable_sort.
#include "../support/operands.cuh"
#include "../support/resource.hpp"
#include "../support/segments.hpp"
#include "../support/sorting.cuh"

#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>

using namespace test;

namespace {

template <class Policy, class Segments>
void check_segmented_sort(const Policy& policy, place where, const std::vector<int>& keys, const Segments& segments,
                          const std::vector<int64_t>& offsets) {
  const buffer<int> sorted(where, keys);
  const buffer<int> values(where, ascending(static_cast<int64_t>(keys.size())));
  gpuprim::segmented_sort_by_key(policy, sorted.begin(), sorted.end(), values.begin(), segments, by_hundreds{});
  const std::vector<int> order = serial_order(keys, by_hundreds{}, offsets);
  CHECK_HOLDS(values, order);
  CHECK_HOLDS(sorted, in_order(keys, order));
}

// With a count on the device, the segments end where it does.
template <class Segments>
void check_numbers_up_to(const std::vector<int>& keys, int64_t count, const Segments& segments,
                         const std::vector<int64_t>& offsets) {
  INFO(count, " of ", keys.size(), " keys, ", offsets.size(), " offsets");
  const buffer<int> sorted(place::device, keys);
  const buffer<int> values(place::device, ascending(static_cast<int64_t>(keys.size())));
  const buffer<int64_t> used(place::device, std::vector{count});
  gpuprim::segmented_sort_by_key(sorted.begin(), gpuprim::up_to(sorted.end(), used.begin()), values.begin(), segments);
  const std::vector<int> order = serial_order(keys, nan_last{}, offsets);
  CHECK_HOLDS(values, order);
  CHECK_HOLDS(sorted, in_order(keys, order));
}

// Unless the first and the last offset lie near the ends of the range, little of it may be sorted at all.
template <class Policy, class Less>
void check_bad_offsets(const Policy& policy, int64_t size, Less less, bool spans_range = true) {
  test::random generator;
  const std::vector<int> keys = generator.integers<int>(size, 0, 5000);
  for (const int count : {3, 5, 8, 30, 3'000}) {
    INFO(count, " offsets");
    std::vector<int64_t> offsets = generator.integers<int64_t>(count, -size / 2, 2 * size);
    if (spans_range) {
      offsets.front() = generator.between(-size / 8, size / 8);
      offsets.back() = size - offsets.front();
    }
    const buffer<int64_t> given(place::device, offsets);
    const buffer<int> sorted(place::device, keys);
    const buffer<int> values(place::device, ascending(size));
    gpuprim::segmented_sort_by_key(policy, sorted.begin(), sorted.end(), values.begin(),
                                   gpuprim::offset_segments(given.begin(), given.end()), less);
    const std::vector<int> order = values.read();
    std::vector<int> present = order;
    std::sort(present.begin(), present.end());
    REQUIRE(present == ascending(size));
    CHECK_HOLDS(sorted, in_order(keys, order));
  }
}

// Two long segments among short ones. The smaller test has just enough for offsets to take the radix sort.
std::vector<int64_t> long_among_short(int64_t long_length) {
  const int64_t size = sized(8 * long_length, 10'000'001);
  const int64_t second = sized(long_length, size / 2);
  std::vector<int64_t> offsets = offsets_by(size - second - long_length - 3, [] { return 1001; });
  offsets.insert(offsets.end(), {size - second - 3, size - second, size});
  return offsets;
}

} // namespace

POLICY_TEST("segments of any lengths are sorted each for itself") {
  test::random generator;
  const int64_t size = sized(10'000, 400'000);
  const std::vector<int> keys = generator.integers<int>(size, 0, 5000);
  auto cuts = ways_to_cut(generator, size);
  cuts.push_back({100, 100, size / 2, size - 7}); // which leaves both ends alone
  for (const std::vector<int64_t>& offsets : cuts) {
    INFO(offsets.size(), " offsets");
    const buffer<int64_t> given(where, offsets);
    check_segmented_sort(policy, where, keys, gpuprim::offset_segments(given.begin(), given.end()), offsets);
  }
  for (const int length : {1, 8, 13, 17, 100, 4352, 4353}) {
    INFO("length ", length);
    check_segmented_sort(policy, where, keys, gpuprim::equal_segments(length),
                         offsets_by(size, [&] { return length; }));
  }
}

GPU_TEST("segments by offsets that fill no more than a tile need no list of tiles") {
  test::random generator;
  const std::vector<int64_t> offsets{3, 3, 20, 700, 1'499};
  const buffer<int64_t> given(place::device, offsets);
  check_segmented_sort(gpuprim::tuned, place::device, generator.integers<int>(1'500, 0, 5000),
                       gpuprim::offset_segments(given.begin(), given.end()), offsets);
}

GPU_TEST("a small range of numbers is ranked within its segments, up to a count on the device") {
  test::random generator;
  const auto check = [&](int64_t size, int64_t count, const auto& segments, const std::vector<int64_t>& offsets) {
    check_numbers_up_to(generator.integers<int>(size, INT32_MIN, INT32_MIN + 40), count, segments, offsets);
  };
  const auto check_equal = [&](int64_t size, int64_t count, int64_t length) {
    check(size, count, gpuprim::equal_segments(length), offsets_by(count, [&] { return length; }));
  };
  for (const int64_t size : {int64_t{500}, int64_t{2'001}, sized(3'000, most_ranked_in_segments())}) {
    auto cuts = ways_to_cut(generator, size);
    cuts.push_back({100, 100, size / 2, size - 7}); // which leaves both ends alone
    for (const std::vector<int64_t>& offsets : cuts) {
      const buffer<int64_t> given(place::device, offsets);
      check(size, size, gpuprim::offset_segments(given.begin(), given.end()), offsets);
    }
    for (const int length : {1, 3, 77, 256, 257, 1024, 1025, 2500}) {
      check_equal(size, size, length);
      check_equal(size, size * 2 / 3, length);
    }
    check_equal(size, 0, 1025);
  }
  for (const int64_t size : {2 * most_ranked_in_segments(), 2 * most_ranked_in_segments() + 1}) {
    check_equal(size, size, 100);
  }
}

GPU_TEST("equal segments of some hundred numbers take no scratch") {
  for (const int64_t size : {int64_t{3'000}, 3 * most_ranked_in_segments()}) {
    const buffer<int> keys(place::device, ascending(size));
    counting_resource resource;
    gpuprim::segmented_sort(gpuprim::tuned.with(resource), keys.begin(), keys.end(), gpuprim::equal_segments(999));
    CHECK(resource.total_bytes == 0);
  }
}

GPU_TEST("short segments of more numbers are sorted by networks") {
  test::random generator;
  const auto check = [&](const auto& keys, auto less, auto reference, auto has_values) {
    const auto size = static_cast<int64_t>(keys.size());
    for (const auto& span : {std::pair{8, 8}, {0, 8}, {9, 16}, {0, 31}, {103, 103}, {250, 256}}) {
      INFO(size, " keys in segments of ", span.first, " to ", span.second);
      const auto lengths = [&] { return generator.between(span.first, span.second); };
      std::vector<int64_t> offsets = offsets_by(size - 3, lengths);
      offsets.erase(offsets.begin()); // which leaves both ends alone
      const buffer<int64_t> given(place::device, offsets);
      const gpuprim::offset_segments segments(given.begin(), given.end());
      const buffer<typename std::decay_t<decltype(keys)>::value_type> sorted(place::device, keys, 1);
      const std::vector<int> order = serial_order(keys, reference, offsets);
      if constexpr (decltype(has_values)::value) {
        const buffer<int> values(place::device, ascending(size));
        gpuprim::segmented_sort_by_key(sorted.begin(), sorted.end(), values.begin(), segments, less);
        CHECK_HOLDS(values, order);
      } else {
        gpuprim::segmented_sort(sorted.begin(), sorted.end(), segments, less);
      }
      CHECK_HOLDS(sorted, in_order(keys, order));
    }
  };
  const int64_t size = most_ranked_in_segments() + sized(6'001, 200'001);
  // Zeros of one sign suit the networks. The last tile has both, and a NaN, whose order only merges keep.
  std::vector<float> floats = generator.integers<float>(size, -9, 9);
  check(floats, gpuprim::default_less{}, nan_last{}, std::false_type{});
  for (int64_t i = size - 500; i < size; i += 3) {
    floats[i] = std::copysign(i % 2 == 0 ? 0.0F : NAN, floats[i]);
  }
  check(floats, gpuprim::default_less{}, nan_last{}, std::false_type{});
  check(generator.integers<int>(size, INT32_MAX - 20, INT32_MAX), gpuprim::default_less{}, nan_last{},
        std::true_type{});
  check(generator.any_bits<std::int8_t>(size), std::greater<>{}, std::greater<>{}, std::true_type{});
  check(generator.any_bits<std::uint64_t>(size), std::greater<>{}, std::greater<>{}, std::false_type{});
}

GPU_TEST("short segments that overlap keep a sort of numbers within its range") {
  test::random generator;
  for (const int64_t size : {int64_t{2'000}, most_ranked_in_segments() + 6'000}) {
    std::vector<int64_t> offsets = offsets_by(size, [] { return 60; });
    for (std::size_t i = 3; i < offsets.size(); i += 4) {
      offsets[i] = offsets[i - 1] - generator.between(0, 4);
      offsets[i - 1] = offsets[i] + 4;
    }
    const buffer<int> keys(place::device, generator.integers<int>(size, 0, 99));
    const buffer<int> values(place::device, ascending(size));
    const buffer<int64_t> given(place::device, offsets);
    gpuprim::segmented_sort_by_key(keys.begin(), keys.end(), values.begin(),
                                   gpuprim::offset_segments(given.begin(), given.end()));
    const std::vector<int> moved = values.read(); // reading checks the guards
    CHECK(std::all_of(moved.begin(), moved.end(), [&](int value) { return value >= 0 && value < size; }));
  }
}

GPU_TEST("long segments of numbers are sorted by their digits, whatever lies between them") {
  test::random generator;
  constexpr int64_t longest_merged = 34'816;
  const int64_t size = sized(280'001, 10'000'001);
  const auto check_offsets = [&](int largest_key, const std::vector<int64_t>& given,
                                 const std::vector<int64_t>& meant) {
    const buffer<int64_t> offsets(place::device, given);
    check_numbers_up_to(generator.integers<int>(size, 0, largest_key), size,
                        gpuprim::offset_segments(offsets.begin(), offsets.end()), meant);
  };
  std::vector<int64_t> mixed{7};
  for (const int64_t length : std::vector<int64_t>{longest_merged + 1, 0, 0, 3, longest_merged, 50'000, 40'000, 9}) {
    mixed.push_back(mixed.back() + length);
  }
  mixed.push_back(size - 5);
  check_offsets(60'000, mixed, mixed);
  check_offsets(200, {-9, 0, 2 * size}, {0, size});
  const int64_t count = size - 40'000; // which leaves a very short last segment in the smaller test
  check_numbers_up_to(generator.integers<int>(size, 0, 200), count, gpuprim::equal_segments(39'999),
                      offsets_by(count, [] { return 39'999; }));
}

GPU_TEST("long segments of floats keep the order of their zeros and of their NaN") {
  test::random generator;
  const std::vector<int64_t> offsets = long_among_short(139'265);
  std::vector<float> keys = generator.any_bits<float>(offsets.back());
  for (std::size_t i = 0; i < keys.size(); i += 7) {
    keys[i] = std::copysign(0.0F, keys[i]);
  }
  const buffer<float> sorted(place::device, keys, 1);
  const buffer<int64_t> given(place::device, offsets);
  gpuprim::segmented_sort(sorted.begin(), sorted.end(), gpuprim::offset_segments(given.begin(), given.end()));
  CHECK_HOLDS(sorted, in_order(keys, serial_order(keys, nan_last{}, offsets)));
}

GPU_TEST("long segments of bytes, and of wide keys with values, may fall") {
  test::random generator;
  const auto check = [&](const auto& keys, int64_t length, auto sort) {
    const buffer<typename std::decay_t<decltype(keys)>::value_type> sorted(place::device, keys, 3);
    const std::vector<int> order =
        serial_order(keys, std::greater<>{}, offsets_by(static_cast<int64_t>(keys.size()), [&] { return length; }));
    sort(sorted, gpuprim::equal_segments(length), order);
    CHECK_HOLDS(sorted, in_order(keys, order));
  };
  check(generator.any_bits<std::int8_t>(sized(150'000, 9'000'000)), sized(140'001, 1'000'001),
        [](const auto& keys, const auto& segments, const auto& /*order*/) {
          gpuprim::segmented_sort(keys.begin(), keys.end(), segments, std::greater<>{});
        });
  std::vector<std::uint64_t> wide = generator.any_bits<std::uint64_t>(sized(380'000, 9'000'000));
  for (std::uint64_t& key : wide) {
    key &= small_sizes ? 0x8100'0000'0000'0100U : 0x8103'0101'0180'1101U; // so that many are equal
  }
  check(wide, sized(370'001, 1'000'001), [](const auto& keys, const auto& segments, const std::vector<int>& order) {
    const buffer<int> values(place::device, ascending(keys.end() - keys.begin()));
    gpuprim::segmented_sort_by_key(keys.begin(), keys.end(), values.begin(), segments, std::greater<>{});
    CHECK_HOLDS(values, order);
  });
}

GPU_TEST("short and long segments may have reversed keys, and values that are zipped or large") {
  const auto check = [](int64_t size, int64_t length) {
    const std::vector<int> keys = test::random().integers<int>(size, -300, 300);
    const std::vector<int> order = serial_order(keys, nan_last{}, offsets_by(size, [&] { return length; }));
    const std::vector<int> expected = in_order(keys, order);

    const buffer<int> backwards(place::device, {keys.rbegin(), keys.rend()});
    const buffer<int> numbers(place::device, ascending(size));
    const buffer<int> copies(place::device, keys);
    const auto reversed = thrust::make_reverse_iterator(backwards.end());
    gpuprim::segmented_sort_by_key(reversed, reversed + size,
                                   thrust::make_zip_iterator(numbers.begin(), copies.begin()),
                                   gpuprim::equal_segments(length));
    CHECK_HOLDS(backwards, {expected.rbegin(), expected.rend()});
    CHECK_HOLDS(numbers, order);
    CHECK_HOLDS(copies, expected);

    const auto records = numbered_records<25>(keys);
    const buffer<int> sorted(place::device, keys);
    const buffer<record<int, 25>> values(place::device, records);
    gpuprim::segmented_sort_by_key(sorted.begin(), sorted.end(), values.begin(), gpuprim::equal_segments(length));
    CHECK_HOLDS(sorted, expected);
    CHECK_HOLDS(values, in_order(records, order));
  };
  check(2'500, 300);
  check(2'500, 1'100);
  check(sized(140'000, 900'000), sized(50'001, 200'001));
}

GPU_TEST("one pair out of order is found in any long segment") {
  constexpr int length = 50'000;
  std::vector<int> keys = ascending(int64_t{3} * length);
  std::rotate(keys.begin(), keys.begin() + length, keys.end());
  for (const int swapped : {2 * length - 2, 3 * length - 2, length + 5'631 /* at a tile's end */}) {
    std::vector<int> given = keys;
    std::swap(given[swapped], given[swapped + 1]);
    const buffer<int> sorted(place::device, given);
    const buffer<int> values(place::device, given);
    gpuprim::segmented_sort_by_key(sorted.begin(), sorted.end(), values.begin(), gpuprim::equal_segments(length));
    CHECK_HOLDS(sorted, keys);
    CHECK_HOLDS(values, keys);
  }
}

GPU_TEST("long segments that overlap keep a sort within its range") {
  test::random generator;
  const int64_t size = sized(280'001, 10'000'001);
  const buffer<int> keys(place::device, generator.integers<int>(size, 0, 60'000));
  const buffer<int> values(place::device, size);
  const buffer<int64_t> offsets(place::device, std::vector<int64_t>{0, size, size / 4, size, 9, size / 2, 0, size});
  gpuprim::segmented_sort_by_key(keys.begin(), keys.end(), values.begin(),
                                 gpuprim::offset_segments(offsets.begin(), offsets.end()));
  CHECK(keys.read().size() == values.read().size()); // reading checks the guards
}

GPU_POLICY_TEST("bad offsets keep a sort within its range") {
  test::random generator;
  const int64_t size = sized(9'000, 100'000);
  const buffer<int> keys(where, size);
  const buffer<int> values(where, size);
  for (const int count : {3, 300}) {
    const buffer<int64_t> offsets(where, generator.integers<int64_t>(count, -size, 2 * size));
    gpuprim::segmented_sort_by_key(policy, keys.begin(), keys.end(), values.begin(),
                                   gpuprim::offset_segments(offsets.begin(), offsets.end()), by_hundreds{});
    CHECK(keys.read().size() == values.read().size()); // reading checks the guards
  }
}

GPU_POLICY_TEST("with bad offsets a sort by a comparator loses no element, and so shows it only real ones") {
  check_bad_offsets(policy, sized(14'000, 100'000), by_hundreds{});
}

GPU_TEST("bad offsets lose none of the numbers that are ranked") {
  for (const bool spans_range : {true, false}) {
    CAPTURE(spans_range);
    check_bad_offsets(gpuprim::tuned, 400, gpuprim::default_less{}, spans_range);
    check_bad_offsets(gpuprim::tuned, 3'000, gpuprim::default_less{}, spans_range);
  }
}

GPU_TEST("long segments too take all their scratch first, and no more than promised") {
  const int64_t size = sized(280'001, 3'000'001);
  const std::vector<int> keys = test::random().integers<int>(size, 0, 200);
  const buffer<int> sorted(place::device, keys);
  const buffer<int> values(place::device, keys);
  const std::vector<int64_t> offsets{0, 100, size};
  const buffer<int64_t> given(place::device, offsets);
  counting_resource resource;
  const auto sort = [&] {
    gpuprim::segmented_sort_by_key(gpuprim::tuned.with(resource), sorted.begin(), sorted.end(), values.begin(),
                                   gpuprim::offset_segments(given.begin(), given.end()));
  };
  for (int allowance = 1;; ++allowance) {
    resource = {allowance, {}, 0};
    if (!contains(message_of<std::length_error>(sort), "spent")) {
      break;
    }
    CHECK_HOLDS(sorted, keys);
    CHECK_HOLDS(values, keys);
  }
  CHECK(resource.total_bytes < keys.size() * 2 * sizeof(int) * 11 / 10 + 20'000);
  CHECK_HOLDS(values, in_order(keys, serial_order(keys, nan_last{}, offsets)));
}

HOST_TEST("a sort refuses offsets that fall") {
  int keys[9] = {};
  const int falling[] = {0, 5, 3};
  CHECK_REFUSED("offsets must rise",
                gpuprim::segmented_sort(gpuprim::host, keys, keys + 9, gpuprim::offset_segments(falling, falling + 3)));
}
