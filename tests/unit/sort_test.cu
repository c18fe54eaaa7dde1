// The sorts of whole ranges, against std::stable_sort.
#include "../support/operands.cuh"
#include "../support/resource.hpp"
#include "../support/sorting.cuh"

#include <cuda_fp8.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/reverse_iterator.h>
#include <thrust/iterator/zip_iterator.h>

using namespace test;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

struct by_first_part {
  template <int Parts>
  __host__ __device__ bool operator()(const record<int, Parts>& a, const record<int, Parts>& b) const {
    return a.parts[0] < b.parts[0];
  }
};

} // namespace

POLICY_TEST("sorts are stable at every size") {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{2}, int64_t{17}, int64_t{18}, int64_t{545}, int64_t{4352},
                             int64_t{4353}, sized(9'000, 13'057), generator.size_up_to(sized(3'000, 3'000'000))}) {
    const std::vector<int> keys = generator.integers<int>(size, -3000, 3000);
    check_sort_by_key(policy, where, keys);
    check_sort_by_key(policy, where, keys, by_hundreds{}, by_hundreds{});
  }
}

POLICY_TEST("zeros keep their order and their sign, and NaN comes last") {
  const buffer<float> zeros(where, {0.0F, -0.0F, 0.0F, -1.0F});
  const buffer<int> values(where, ascending(4));
  gpuprim::stable_sort_by_key(policy, zeros.begin(), zeros.end(), values.begin());
  CHECK_HOLDS(values, {3, 0, 1, 2});
  CHECK_HOLDS(zeros, {-1.0F, 0.0F, -0.0F, 0.0F});

  std::vector<float> keys(129);
  std::iota(keys.begin(), keys.end(), 0.0F);
  std::fill_n(keys.begin(), 6, -not_a_number);
  const buffer<float> sorted(where, keys);
  const buffer<int> ignored(where, ascending(129));
  gpuprim::sort_by_key(policy, sorted.begin(), sorted.end(), ignored.begin());
  std::rotate(keys.begin(), keys.begin() + 6, keys.end());
  CHECK_HOLDS(sorted, keys);
  check_sort_by_key(policy, where, test::random().any_bits<float>(sized(3'000, 300'000)));
}

GPU_TEST("a few numbers are ranked, with equal ones in their order, the least and the greatest too") {
  test::random generator;
  const int64_t most = most_ranked();
  for (const int64_t size : std::vector<int64_t>{5, 16, 65, 512, 513, 1025, 2999, most / 3, most, most + 1}) {
    CAPTURE(size);
    check_sort_by_key(gpuprim::tuned, place::device, std::vector<int>(size, INT32_MAX));
    check_sort_by_key(gpuprim::tuned, place::device, generator.any_bits<float>(size));
    std::vector<std::uint64_t> keys = generator.integers<std::uint64_t>(size, 0, 3);
    for (std::uint64_t& key : keys) {
      key -= 2;
    }
    check_sort_by_key(gpuprim::tuned, place::device, keys, std::greater<>{}, std::greater<>{});
  }
}

GPU_TEST("the tuned sort passes over only the digits that matter") {
  test::random generator;
  for_many_integers<int>(generator, enough_for_digits(),
                         [](const auto& keys) { check_sort_by_key(gpuprim::tuned, place::device, keys); });
  check_sort_by_key(gpuprim::tuned, place::device, generator.any_bits<float>(enough_for_long_tiles()));
}

GPU_TEST("wide keys are finished by their neighbours, and long runs by merging") {
  test::random generator;
  const int64_t size = int64_t{40'003} * multiprocessor_count();
  std::vector<std::uint64_t> keys = generator.any_bits<std::uint64_t>(size);
  check_sort_by_key(gpuprim::tuned, place::device, keys, std::greater<>{}, std::greater<>{});

  // Too few keys share their top digits for the sample to notice. The first and the last run are among them.
  for (const int length : {63, 64, 65, 126, 127, 128, 200}) {
    const std::uint64_t top = length == 65 ? 0 : length == 126 ? UINT64_MAX : generator.bits();
    for (int i = 0; i < length; ++i) {
      keys[generator.between(0, size - 1)] = top ^ generator.bits() % 50;
    }
  }
  for (int i = 0; i < 3000; ++i) {
    keys[generator.between(0, size - 1)] = 0x1234'5678'0000'0000U + generator.bits() % 1000;
  }
  check_sort_by_key(gpuprim::tuned, place::device, keys, std::greater<>{}, std::greater<>{});
  if (!small_sizes) {
    for_many_integers<std::uint64_t>(generator, size, [](const auto& many) {
      check_sort_by_key(gpuprim::tuned, place::device, many, std::greater<>{}, std::greater<>{});
    });
  }
}

GPU_TEST("small integers are counted, and narrow floats sorted by their bits") {
  test::random generator;
  check_sort(gpuprim::tuned, place::device, generator.any_bits<std::int8_t>(sized(40'003, 3'000'003)));
  check_sort(gpuprim::tuned, place::device, generator.integers<std::int8_t>(20'001, 5, 6));
  check_sort(gpuprim::tuned, place::device, generator.any_bits<std::int8_t>(2'001));
  check_sort(gpuprim::tuned, place::device, generator.any_bits<std::uint16_t>(sized(40'002, 4'500'002)),
             std::greater<>{}, std::greater<>{});
  check_sort(gpuprim::tuned, place::device, generator.any_bits<__half>(2'000));
  check_sort(gpuprim::tuned, place::device, generator.any_bits<__half>(40'000));
}

HOST_TEST("every kind of number sorts by its bits, either way") {
  test::random generator;
  const auto check = [&](auto zero) {
    using key = decltype(zero);
    const std::vector<key> keys = generator.any_bits<key>(3000);
    check_sort(gpuprim::host, place::host, keys);
    check_sort(gpuprim::host, place::host, keys, std::greater<key>{}, reverse_of(nan_last{}));
  };
  check(__nv_fp8_e4m3{});
  check(__nv_bfloat16{});
  check(double{});
  check(int64_t{});

  bool flags[] = {true, false, true, false, false};
  gpuprim::stable_sort(gpuprim::host, flags, flags + 5);
  CHECK(std::is_sorted(flags, flags + 5));
  CHECK(std::count(flags, flags + 5, true) == 2);

  std::vector<std::string> words{"pear", "a fig, whose name does not fit in the string", "apple"};
  gpuprim::sort(gpuprim::host, words.begin(), words.end(), std::greater<>{});
  CHECK(words == std::vector<std::string>{"pear", "apple", "a fig, whose name does not fit in the string"});
}

POLICY_TEST("the copying sorts leave their input alone") {
  test::random generator;
  for (const int64_t size : {int64_t{1}, sized(5'000, 2'000'000)}) {
    const std::vector<int> keys = generator.integers<int>(size, -40'000, 40'000);
    const std::vector<int> order = serial_order(keys, nan_last{});
    const buffer<int> in(where, keys);
    const buffer<int> numbers(where, ascending(size));
    const buffer<int> out(where, size, 3);
    const buffer<int64_t> wide_out(where, size);
    const auto ends =
        gpuprim::sort_by_key_copy(policy, in.begin(), in.end(), numbers.begin(), out.begin(), wide_out.begin());
    CHECK((ends.first == out.end() && ends.second == wide_out.end()));
    CHECK_HOLDS(out, in_order(keys, order));
    CHECK_HOLDS(wide_out, {order.begin(), order.end()});

    CHECK(gpuprim::argsort(policy, in.begin(), in.end(), out.begin()) == out.end());
    CHECK_HOLDS(out, order);
    CHECK_HOLDS(in, keys);
  }
}

GPU_TEST("the tuned copying sort ends in its output after any number of passes") {
  test::random generator;
  for_many_integers<int>(generator, enough_for_digits(), [](const std::vector<int>& keys) {
    const buffer<int> in(place::device, keys);
    const buffer<int> out(place::device, in.end() - in.begin());
    gpuprim::sort_by_key_copy(in.begin(), in.end(), in.begin(), out.begin(), thrust::make_discard_iterator());
    CHECK_HOLDS(out, in_order(keys, serial_order(keys, nan_last{})));
  });
}

GPU_TEST("keys and values may be zipped or reversed") {
  test::random generator;
  const int64_t size = sized(6'000, 1'500'000);
  const std::vector<int> major = generator.integers<int>(size, 0, 9);
  const std::vector<int> minor = generator.integers<int>(size, 0, 99);
  const std::vector<int> order = serial_order(
      ascending(size), [&](int a, int b) { return std::pair{major[a], minor[a]} < std::pair{major[b], minor[b]}; });
  const buffer<int> majors(place::device, major);
  const buffer<int> minors(place::device, minor);
  const std::vector<int> numbers = ascending(size);
  const buffer<int> values(place::device, {numbers.rbegin(), numbers.rend()});
  const auto keys = thrust::make_zip_iterator(majors.begin(), minors.begin());
  gpuprim::sort_by_key(keys, keys + size, thrust::make_reverse_iterator(values.end()));
  CHECK_HOLDS(majors, in_order(major, order));
  CHECK_HOLDS(minors, in_order(minor, order));
  CHECK_HOLDS(values, {order.rbegin(), order.rend()});
}

GPU_TEST("large keys and values are sorted by index") {
  test::random generator;
  const std::vector<int> keys = generator.integers<int>(sized(4'000, 700'000), 0, 500);
  const std::vector<int> order = serial_order(keys, nan_last{});
  const auto records = numbered_records<25>(keys);
  check_sort(gpuprim::tuned, place::device, records, by_first_part{}, by_first_part{});

  const buffer<int> sorted(place::device, keys);
  const buffer<record<int, 25>> values(place::device, records);
  gpuprim::sort_by_key(sorted.begin(), sorted.end(), values.begin());
  CHECK_HOLDS(values, in_order(records, order));
}

POLICY_TEST("a comparator that is no order loses no element") {
  test::random generator;
  const int64_t size = sized(9'000, 300'000);
  const std::vector<int> keys = generator.integers<int>(size, 0, 1'000'000);
  const buffer<int> shuffled(where, keys);
  const buffer<int> values(where, ascending(size));
  gpuprim::sort_by_key(policy, shuffled.begin(), shuffled.end(), values.begin(), no_order{});
  std::vector<int> order = values.read();
  CHECK_HOLDS(shuffled, in_order(keys, order));
  std::sort(order.begin(), order.end());
  CHECK(order == ascending(size));
}

POLICY_TEST("a sort up to a count leaves the rest alone") {
  test::random generator;
  const int64_t size = sized(5'000, 2'000'000);
  const std::vector<int> keys = generator.any_bits<int>(size);
  for (const int64_t count : {int64_t{0}, size / 3, size + 1}) {
    const buffer<int64_t> given(where, std::vector<int64_t>{count});
    const auto check = [&](auto less, auto reference) {
      const buffer<int> sorted(where, keys);
      const buffer<int> values(where, ascending(size));
      gpuprim::sort_by_key(policy, sorted.begin(), gpuprim::up_to(sorted.end(), given.begin()), values.begin(), less);
      CHECK_HOLDS(values, serial_order(keys, reference, {0, std::min(count, size)}));
    };
    check(gpuprim::default_less{}, nan_last{});
    check(by_hundreds{}, by_hundreds{});
  }
}

GPU_POLICY_TEST("a sort that runs out of scratch leaves its input untouched") {
  const std::vector<int> keys = test::random().any_bits<int>(policy == gpuprim::tuned ? enough_for_digits() : 3000);
  const buffer<int> sorted(where, keys);
  const buffer<int> values(where, keys);
  for (int allowance = 0;; ++allowance) {
    counting_resource resource;
    resource.allowance = allowance;
    const std::string message = message_of<std::length_error>(
        [&] { gpuprim::sort_by_key(policy.with(resource), sorted.begin(), sorted.end(), values.begin()); });
    CHECK(resource.live.empty());
    if (!contains(message, "spent")) {
      CHECK((policy != gpuprim::tuned || resource.total_bytes < keys.size() * 2 * sizeof(int) * 11 / 10 + 20'000));
      break;
    }
    CHECK_HOLDS(sorted, keys);
    CHECK_HOLDS(values, keys);
  }
  CHECK_HOLDS(values, in_order(keys, serial_order(keys, nan_last{})));
}

HOST_TEST("sorts refuse bad arguments before they write") {
  std::vector<int> keys(300, 1);
  std::vector<std::uint8_t> narrow(300);
  int* const first = keys.data();
  CHECK_REFUSED("last is before first", gpuprim::sort(gpuprim::host, first + 1, first));
  CHECK_REFUSED("overlaps", gpuprim::sort_by_key(gpuprim::host, first, first + 200, first + 100));
  CHECK_REFUSED("overlaps", gpuprim::sort_copy(gpuprim::host, first, first + 200, first));
  CHECK_REFUSED("cannot hold the index 299", gpuprim::argsort(gpuprim::host, first, first + 300, narrow.data()));
}
