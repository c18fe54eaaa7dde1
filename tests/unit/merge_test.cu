#include "../support/sorting.cuh"

#include <gpuprim/merge.cuh>

#include <iterator>
#include <limits>

using namespace test;

namespace {

// Two sorted ranges. The value of a key is its index in the two together.
struct two_sides {
  std::vector<int> keys;
  int64_t middle;
  buffer<int> first;
  buffer<int> second;
  buffer<int> values;

  two_sides(place where, const std::vector<int>& a, const std::vector<int>& b)
      : keys(a), middle(static_cast<int64_t>(a.size())), first(where, a, 1), second(where, b),
        values(where, ascending(static_cast<int64_t>(a.size() + b.size()))) {
    keys.insert(keys.end(), b.begin(), b.end());
  }

  // The values that the standard library's algorithm gives.
  template <class Algorithm>
  [[nodiscard]] std::vector<int> expected(Algorithm algorithm) const {
    const std::vector<int> all = ascending(static_cast<int64_t>(keys.size()));
    std::vector<int> chosen;
    algorithm(all.begin(), all.begin() + middle, all.begin() + middle, all.end(), std::back_inserter(chosen),
              [&](int a, int b) { return by_hundreds{}(keys[a], keys[b]); });
    return chosen;
  }
};

// From keys that are nearly all distinct to keys that are all the same, in ranges of very different lengths.
template <class Check>
void for_many_sides(place where, Check check) {
  test::random generator;
  const int64_t large = sized(7001, 1'000'001);
  for (const auto& sizes : {std::pair<int64_t, int64_t>{0, 0},
                            {0, 9},
                            {9, 0},
                            {40, 33},
                            {large, large + 5},
                            {large, 99},
                            {large / 3, large}}) {
    const int64_t m = sizes.first;
    const int64_t n = sizes.second;
    for (const int64_t distinct : {int64_t{1}, int64_t{5}, m / 2 + 1, 9 * large}) {
      INFO("sizes ", m, " and ", n, ", with up to ", distinct, " distinct keys");
      std::vector<int> a = generator.integers<int>(m, 0, 100 * distinct - 1);
      std::vector<int> b = generator.integers<int>(n, 0, 100 * distinct - 1);
      std::stable_sort(a.begin(), a.end(), by_hundreds{});
      std::stable_sort(b.begin(), b.end(), by_hundreds{});
      check(two_sides(where, a, b));
    }
  }
}

// `name` is a call by key, with these arguments between the keys and the outputs.
#define CHECK_LIKE_STANDARD(name, ...)                                                                                 \
  do {                                                                                                                 \
    INFO(#name);                                                                                                       \
    const std::vector<int> expected = sides.expected([](auto... arguments) { std::name(arguments...); });              \
    const buffer<int> keys_out(where, static_cast<int64_t>(expected.size()), 1);                                       \
    const buffer<int> values_out(where, static_cast<int64_t>(expected.size()));                                        \
    const auto ends =                                                                                                  \
        gpuprim::name##_by_key(policy, sides.first.begin(), sides.first.end(), sides.second.begin(),                   \
                               sides.second.end(), __VA_ARGS__, keys_out.begin(), values_out.begin(), by_hundreds{});  \
    CHECK(ends.first == keys_out.end());                                                                               \
    CHECK_HOLDS(values_out, expected);                                                                                 \
    CHECK_HOLDS(keys_out, in_order(sides.keys, expected));                                                             \
  } while (false)

} // namespace

POLICY_TEST("merge and the set operations take the same copies of each key as the standard library's") {
  for_many_sides(where, [&](const two_sides& sides) {
    const int* const values1 = sides.values.begin();
    const int* const values2 = values1 + sides.middle;
    CHECK_LIKE_STANDARD(merge, values1, values2);
    CHECK_LIKE_STANDARD(set_union, values1, values2);
    CHECK_LIKE_STANDARD(set_intersection, values1);
    CHECK_LIKE_STANDARD(set_difference, values1, values2);
    CHECK_LIKE_STANDARD(set_symmetric_difference, values1, values2);
  });
}

POLICY_TEST("a merge of two types takes the order of the sorts") {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  const buffer<double> a(where, std::vector<double>{-0.0, 1.5, nan});
  const buffer<short> b(where, std::vector<short>{-1, 0, 2});
  const buffer<double> out(where, 6);
  CHECK(gpuprim::merge(policy, a.begin(), a.end(), b.begin(), b.end(), out.begin()) == out.end());
  CHECK_HOLDS(out, {-1, -0.0, 0, 1.5, 2, nan});
}

POLICY_TEST("both ranges of a merge or a set operation may end with a count on the device") {
  test::random generator;
  const int64_t most = sized(9001, 900'001);
  for (const auto& [m, n] : {std::pair<int64_t, int64_t>{0, 0}, {0, most / 2}, {most / 3, most}}) {
    std::vector<int> a = generator.integers<int>(m, 0, most);
    std::vector<int> b = generator.integers<int>(n, 0, most);
    std::sort(a.begin(), a.end());
    std::sort(b.begin(), b.end());
    std::vector<int> expected(2 * most, -1);
    const buffer<int> out(where, expected);
    const buffer<int64_t> counts(where, std::vector{m, n});
    const buffer<int> first(where, [&] {
      auto padded = a;
      padded.resize(most, -5);
      return padded;
    }());
    const buffer<int> second(where, [&] {
      auto padded = b;
      padded.resize(most, -5);
      return padded;
    }());
    const auto last1 = gpuprim::up_to(first.end(), counts.begin());
    const auto last2 = gpuprim::up_to(second.end(), counts.begin() + 1);

    const auto united = std::set_union(a.begin(), a.end(), b.begin(), b.end(), expected.begin()) - expected.begin();
    CHECK(gpuprim::set_union(policy, first.begin(), last1, second.begin(), last2, out.begin()) == out.begin() + united);
    CHECK_HOLDS(out, expected);
    std::merge(a.begin(), a.end(), b.begin(), b.end(), expected.begin());
    CHECK(gpuprim::merge(policy, first.begin(), last1, second.begin(), last2, out.begin()) == out.end());
    CHECK_HOLDS(out, expected);
  }
}

POLICY_TEST("ranges that are not sorted cause no access out of bounds") {
  test::random generator;
  const int64_t size = sized(9001, 900'001);
  const buffer<int> a(where, generator.integers<int>(size, 0, 50));
  const buffer<int> b(where, generator.integers<int>(2 * size, 0, 50));
  const buffer<int> all(where, 3 * size);
  const buffer<int> some(where, size);
  gpuprim::merge(policy, a.begin(), a.end(), b.begin(), b.end(), all.begin());
  CHECK(gpuprim::set_union(policy, a.begin(), a.end(), b.begin(), b.end(), all.begin()) <= all.end());
  CHECK(gpuprim::set_difference(policy, a.begin(), a.end(), b.begin(), b.end(), some.begin()) <= some.end());
  CHECK(all.read().size() == 3 * some.read().size()); // reading checks the guards
}

POLICY_TEST("a bad output of a set operation is refused, unless nothing is kept") {
  const buffer<int> data(where, std::vector<int>{1, 2, 3, 4});
  int* const x = data.begin();
  int* const null = nullptr;
  CHECK(gpuprim::set_intersection(policy, x, x + 2, x + 2, x + 4, null) == null);
  CHECK_REFUSED("out is a null pointer", gpuprim::set_union(policy, x, x + 2, x + 2, x + 4, null));
  CHECK_REFUSED("overlaps first2", gpuprim::set_difference(policy, x, x + 2, x + 2, x + 4, x + 3));
  CHECK_REFUSED("overlaps first1", gpuprim::merge(policy, x, x + 2, x + 2, x + 2, x + 1));
  CHECK_HOLDS(data, {1, 2, 3, 4});
}
