#include "../support/resource.hpp"
#include "../support/sorting.cuh"

#include <gpuprim/search.cuh>

#include <thrust/iterator/counting_iterator.h>

#include <limits>
#include <numeric>

using namespace test;

namespace {

struct is_at_least {
  int64_t least;

  __host__ __device__ bool operator()(int64_t x) const { return x >= least; }
};

struct entry {
  int key;
  int payload;
};

// All that a lower bound may need.
struct entry_below_key {
  template <class Entry>
  __host__ __device__ bool operator()(const Entry& element, int key) const {
    return element.key < key;
  }
};

// So wide that few fit in the tree, and even a short table has samples. Its copy constructor makes it travel in a box.
struct wide_entry {
  int key;
  int copies[15] = {};

  __host__ __device__ wide_entry(int given = 0) : key(given) {}
  __host__ __device__ wide_entry(const wide_entry& other) : key(other.key), copies{other.copies[0] + 1} {}
  wide_entry& operator=(const wide_entry&) = default;
};

// More than get a thread each, and enough for the warps to look for rising values.
int64_t many_values() { return int64_t{sized(30'011, 60'011)} * multiprocessor_count(); }

template <class Policy>
void check_bounds(const Policy& policy, place where, const std::vector<int>& table, const std::vector<int>& values) {
  std::vector<int> lower;
  std::vector<int64_t> upper;
  std::vector<char> present;
  for (const int value : values) {
    const auto [from, to] = std::equal_range(table.begin(), table.end(), value);
    lower.push_back(static_cast<int>(from - table.begin()));
    upper.push_back(to - table.begin());
    present.push_back(from != to ? 1 : 0);
  }
  const auto count = static_cast<int64_t>(values.size());
  const buffer<int> sorted(where, table, 1);
  const buffer<int> sought(where, values);
  const buffer<int64_t> uppers(where, count);
  const buffer<char> found(where, count);
  CHECK(gpuprim::upper_bound(policy, sorted.begin(), sorted.end(), sought.begin(), sought.end(), uppers.begin()) ==
        uppers.end());
  gpuprim::binary_search(policy, sorted.begin(), sorted.end(), sought.begin(), sought.end(), found.begin());
  gpuprim::lower_bound(policy, sorted.begin(), sorted.end(), sought.begin(), sought.end(), sought.begin());
  CHECK_HOLDS(sought, lower);
  CHECK_HOLDS(uppers, upper);
  CHECK_HOLDS(found, present);
}

} // namespace

POLICY_TEST("find gives the first of many matches, wherever it is") {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{16'384}, sized(600'001, 70'000'001)}) {
    for (const int64_t match :
         {int64_t{0}, generator.size_up_to(size), generator.between(0, size), std::max<int64_t>(size - 1, 0), size}) {
      INFO("size ", size, ", match ", match);
      std::vector<char> values(size, 0);
      for (int64_t i = match; i < size; i += generator.between(1, 30'000)) {
        values[i] = 1;
      }
      const buffer<char> data(where, values, generator.misalignment());
      CHECK(gpuprim::find(policy, data.begin(), data.end(), 1) - data.begin() == std::min(match, size));
    }
  }
}

POLICY_TEST("the find family stops early") {
  const thrust::counting_iterator<int64_t> first(0);
  const auto last = first + (int64_t{1} << 50); // which would take days
  CHECK(gpuprim::find_if(policy, first, last, is_at_least{5000}) - first == 5000);
  CHECK(gpuprim::any_of(policy, first, last, is_at_least{5000}));
  CHECK(!gpuprim::none_of(policy, first, last, is_at_least{5000}));
  CHECK(gpuprim::all_of(policy, first + 9, first + 9000, is_at_least{9}));
  CHECK(gpuprim::find_if_not(policy, first, first + 99, is_at_least{1}) == first);
}

POLICY_TEST("mismatch and equal compare two types, as far as the count goes") {
  const int64_t size = sized(20'001, 2'000'001);
  const std::vector<int> values = test::random().integers<int>(size, -99, 99);
  std::vector<double> changed(values.begin(), values.end());
  changed[size - 7] += 0.5;
  const buffer<int> a(where, values);
  const buffer<double> b(where, changed, 1);
  const buffer<int64_t> count(where, std::vector{size - 7});
  CHECK(gpuprim::mismatch(policy, a.begin(), a.end(), b.begin()).second == b.end() - 7);
  CHECK(gpuprim::mismatch(policy, a.begin(), a.end(), b.begin(), b.begin() + 9).first == a.begin() + 9);
  CHECK(!gpuprim::equal(policy, a.begin(), a.end(), b.begin()));
  CHECK(gpuprim::equal(policy, a.begin(), gpuprim::up_to(a.end(), count.begin()), b.begin()));
  CHECK(gpuprim::mismatch(policy, a.begin(), gpuprim::up_to(a.end(), count.begin()), b.begin()).first == a.end());
}

POLICY_TEST("bounds of a few values in tables with duplicates") {
  test::random generator;
  for (const int64_t size : {0, 1, 2, 1000}) {
    CAPTURE(size);
    std::vector<int> table = generator.integers<int>(size, 0, size / 2);
    std::sort(table.begin(), table.end());
    check_bounds(policy, where, table, generator.integers<int>(700, -1, size / 2 + 1));
  }
}

GPU_TEST("bounds of many values that are random, rise, fall or nearly rise") {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1024}, int64_t{20'001}, sized(600'001, 5'000'001)}) {
    CAPTURE(size);
    std::vector<int> table = generator.integers<int>(size, 0, size);
    std::sort(table.begin(), table.end());
    std::vector<int> values = generator.integers<int>(many_values(), -9, size + 9);
    const auto quarter = static_cast<int64_t>(values.size()) / 4;
    std::sort(values.begin(), values.begin() + 2 * quarter);
    std::sort(values.rbegin(), values.rbegin() + quarter);
    for (int64_t i = quarter; i < 2 * quarter; i += generator.between(1, 2000)) {
      values[i] = static_cast<int>(generator.between(0, size));
    }
    check_bounds(gpuprim::tuned, place::device, table, values);
  }
}

GPU_TEST("bounds of values that lie far apart in the table, for any length of a warp's turn") {
  test::random generator;
  for (const int64_t each : {2049, 4097, 8193, 17'000}) {
    CAPTURE(each);
    const int64_t count = each * multiprocessor_count();
    const int64_t size = count * (each < 8000 ? 20 : sized(1, 7));
    const auto table = tabulated(size, [](int64_t i) { return static_cast<int>(i / 3 * 2); });
    std::vector<int> values = generator.integers<int>(count, -9, table.back() + 9);
    std::sort(values.begin(), values.begin() + count / 3);
    std::sort(values.rbegin(), values.rbegin() + count / 3);
    check_bounds(gpuprim::tuned, place::device, table, values);
  }
}

GPU_TEST("the samples of a table stay within its count, and within the promised scratch") {
  const int64_t most = sized(40'003, 2'000'003);
  const int64_t count = std::max(int64_t{81'000}, sized(2100, 8000) * multiprocessor_count());
  const std::vector<int> values = test::random().integers<int>(count, -9, most + 9);
  const buffer<int> sought(place::device, values);
  const buffer<int> out(place::device, count);
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{7}, int64_t{1024}, most / 2, most}) {
    CAPTURE(size);
    // What lies past the count would mislead a search.
    const buffer<wide_entry> table(
        place::device, tabulated(most, [&](int64_t i) { return wide_entry(i < size ? static_cast<int>(i) : -99); }));
    const buffer<int64_t> in_use(place::device, std::vector<int64_t>{size});
    counting_resource resource;
    gpuprim::lower_bound(gpuprim::tuned.with(resource), table.begin(), gpuprim::up_to(table.end(), in_use.begin()),
                         sought.begin(), sought.end(), out.begin(), entry_below_key{});
    CHECK_HOLDS(out, tabulated(count, [&](int64_t i) { return std::clamp(values[i], 0, static_cast<int>(size)); }));
    CHECK(resource.total_bytes > 0);
    CHECK(resource.total_bytes < (most * sizeof(wide_entry) + count * sizeof(int)) / 100 + (1 << 20));
  }
}

GPU_TEST("bounds in a computed table that no memory could hold") {
  constexpr int64_t size = INT64_MAX;
  std::vector<int64_t> values = test::random().integers<int64_t>(sized(2100, 9000) * multiprocessor_count(), 1, size);
  std::iota(values.begin(), values.begin() + 3000, size - 3000);
  const buffer<int64_t> sought(place::device, values);
  const buffer<int64_t> out(place::device, static_cast<int64_t>(values.size()));
  const auto numbers = thrust::make_counting_iterator(int64_t{0});
  gpuprim::lower_bound(numbers, numbers + size, sought.begin(), sought.end(), out.begin());
  CHECK_HOLDS(out, values);
  CHECK(gpuprim::lower_bound(numbers, numbers + size, size - 5) - numbers == size - 5);
}

POLICY_TEST("the searches use the order of the sorts, in the type in which two numbers meet") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const buffer<float> table(where, std::vector<float>{1, 3, infinity});
  const buffer<float> values(where, std::vector<float>{0, 2, 4, infinity, std::numeric_limits<float>::quiet_NaN()});
  const buffer<int> out(where, 5);
  gpuprim::lower_bound(policy, table.begin(), table.end(), values.begin(), values.end(), out.begin());
  CHECK_HOLDS(out, {0, 1, 2, 2, 3});

  const buffer<int> falling(where, std::vector<int>{9, 5, 5, 2, 2});
  const auto fives = gpuprim::equal_range(policy, falling.begin(), falling.end(), 5, std::greater<>{});
  CHECK(fives.first == falling.begin() + 1);
  CHECK(fives.second == falling.begin() + 3);
  CHECK(!gpuprim::binary_search(policy, falling.begin(), falling.end(), 5.5, std::greater<>{}));
  CHECK(gpuprim::binary_search(policy, falling.begin(), falling.end(), 5.5,
                               std::greater<int>{})); // NOLINT(modernize-use-transparent-functors)
  CHECK(gpuprim::upper_bound(policy, falling.begin(), gpuprim::up_to(falling.end(), out.begin() + 4), 0,
                             std::greater<>{}) == falling.begin() + 3);
}

POLICY_TEST("a comparator may take an element and a key of another type") {
  const buffer<entry> table(where, std::vector<entry>{{1, 0}, {4, 0}, {6, 0}});
  const buffer<int> keys(where, std::vector<int>{7, 4, 0});
  const buffer<int> out(where, 3);
  CHECK(gpuprim::lower_bound(policy, table.begin(), table.end(), 5, entry_below_key{}) == table.begin() + 2);
  gpuprim::lower_bound(policy, table.begin(), table.end(), keys.begin(), keys.end(), out.begin(), entry_below_key{});
  CHECK_HOLDS(out, {3, 1, 0});
  CHECK_REFUSED("overlaps first",
                gpuprim::lower_bound(policy, out.begin(), out.end(), keys.begin(), keys.end(), out.begin()));
}
