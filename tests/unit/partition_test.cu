// Remove, unique and partition, in place and copying.
#include "../support/sorting.cuh"

#include <gpuprim/select.cuh>

using namespace test;

namespace {

struct under {
  int limit;

  __host__ __device__ bool operator()(int x) const { return x < limit; }
};

struct in_same_hundred {
  __host__ __device__ bool operator()(int a, int b) const { return a / 100 == b / 100; }
};

// Calls check(values from 0 to 999, a predicate that accepts none, a few, half or all of them).
template <class Check>
void for_each_split(Check check) {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1}, int64_t{257}, sized(30'001, 9'000'001)}) {
    for (const int limit : {0, 10, 500, 1000}) {
      INFO("size ", size, ", limit ", limit);
      check(generator.integers<int>(size, 0, 999), under{limit});
    }
  }
}

// Runs of up to `longest` values that are in the same hundred.
std::vector<int> runs_up_to(test::random& generator, int64_t size, int64_t longest) {
  int hundreds = 0;
  return generator.vector_of(size, [&] {
    hundreds += generator.between(1, longest) == 1 ? 100 : 0;
    return hundreds % 700 + static_cast<int>(generator.between(0, 99));
  });
}

} // namespace

POLICY_TEST("remove_if keeps the order in place, as remove_copy_if does") {
  for_each_split([&](std::vector<int> values, under removes) {
    const buffer<int> data(where, values, 1);
    values.erase(std::remove_if(values.begin(), values.end(), removes), values.end());
    const buffer<int> out(where, static_cast<int64_t>(values.size()));
    CHECK(gpuprim::remove_copy_if(policy, data.begin(), data.end(), out.begin(), removes) == out.end());
    CHECK_HOLDS(out, values);
    const int* const end = gpuprim::remove_if(policy, data.begin(), data.end(), data.begin(), removes);
    std::vector<int> kept = data.read();
    kept.resize(end - data.begin());
    CHECK(kept == values);
  });
}

POLICY_TEST("every partition is stable") {
  for_each_split([&](std::vector<int> values, under accepts) {
    const buffer<int> data(where, values);
    const bool was_partitioned = std::is_partitioned(values.begin(), values.end(), accepts);
    const int64_t accepted = std::stable_partition(values.begin(), values.end(), accepts) - values.begin();
    CHECK(gpuprim::is_partitioned(policy, data.begin(), data.end(), accepts) == was_partitioned);

    const buffer<int> out(where, static_cast<int64_t>(values.size()), 3);
    const auto ends =
        gpuprim::partition_copy(policy, data.begin(), data.end(), out.begin(), out.begin() + accepted, accepts);
    CHECK(ends.first == out.begin() + accepted);
    CHECK(ends.second == out.end());
    CHECK_HOLDS(out, values);

    CHECK(gpuprim::stable_partition(policy, data.begin(), data.end(), accepts) == data.begin() + accepted);
    CHECK_HOLDS(data, values);
    CHECK(gpuprim::is_partitioned(policy, data.begin(), data.end(), accepts));
    CHECK(gpuprim::partition_point(policy, data.begin(), data.end(), accepts) == data.begin() + accepted);
  });
}

POLICY_TEST("unique keeps the first of each run, with or without values") {
  test::random generator;
  for (const int64_t size : {int64_t{0}, int64_t{1}, sized(30'001, 9'000'001)}) {
    for (const int64_t longest : {1, 3, 20'000}) {
      INFO("size ", size, ", runs of about ", longest);
      const std::vector<int> keys = runs_up_to(generator, size, longest);
      std::vector<int> heads = ascending(size);
      heads.erase(
          std::unique(heads.begin(), heads.end(), [&](int a, int b) { return in_same_hundred{}(keys[a], keys[b]); }),
          heads.end());
      const auto runs = static_cast<int64_t>(heads.size());
      const auto front_of = [&](const buffer<int>& data) {
        std::vector<int> all = data.read();
        all.resize(runs);
        return all;
      };

      const buffer<int> data(where, keys);
      const buffer<int> out(where, runs);
      CHECK(gpuprim::unique_count(policy, data.begin(), data.end(), in_same_hundred{}) == runs);
      CHECK(gpuprim::unique_copy(policy, data.begin(), data.end(), out.begin(), in_same_hundred{}) == out.end());
      CHECK_HOLDS(out, in_order(keys, heads));
      CHECK(gpuprim::unique(policy, data.begin(), data.end(), in_same_hundred{}) == data.begin() + runs);
      CHECK(front_of(data) == in_order(keys, heads));

      const buffer<int> by_key(where, keys, 1);
      const buffer<int> values(where, ascending(size));
      CHECK(gpuprim::unique_by_key(policy, by_key.begin(), by_key.end(), values.begin(), in_same_hundred{}).second ==
            values.begin() + runs);
      CHECK(front_of(by_key) == in_order(keys, heads));
      CHECK(front_of(values) == heads);
    }
  }
}

POLICY_TEST("the _into forms write their counts, and follow one on the device") {
  const buffer<int> in(where, std::vector<int>{1, 1, 7, 2, 2, 9, 0, 0});
  const buffer<int> six(where, std::vector<int>{6});
  const auto last = gpuprim::up_to(in.end(), six.begin());
  const buffer<int> a(where, 4);
  const buffer<int> b(where, 2);
  const buffer<int> c(where, 4);
  const buffer<int64_t> count(where, 1);

  gpuprim::partition_copy_into(policy, in.begin(), last, a.begin(), b.begin(), count.begin(), under{5});
  CHECK_HOLDS(a, {1, 1, 2, 2});
  CHECK_HOLDS(b, {7, 9});
  CHECK_HOLDS(count, {4});
  CHECK(gpuprim::partition_copy(policy, in.begin(), last, a.begin(), b.begin(), under{5}).second == b.end());
  gpuprim::remove_copy_if_into(policy, in.begin(), last, b.begin(), count.begin(), under{5});
  CHECK_HOLDS(count, {2});
  gpuprim::unique_by_key_copy_into(policy, in.begin(), last, in.begin() + 1, a.begin(), c.begin(), count.begin(),
                                   in_same_hundred{});
  CHECK_HOLDS(count, {1});
  gpuprim::unique_copy_into(policy, in.begin(), last, a.begin(), count.begin());
  CHECK_HOLDS(a, {1, 7, 2, 9});
  CHECK_HOLDS(count, {4});

  CHECK(gpuprim::partition_point(policy, in.begin(), last, under{10}) == in.begin() + 6);
  CHECK(gpuprim::partition(policy, in.begin(), last, under{5}) == in.begin() + 4);
  CHECK_HOLDS(in, {1, 1, 2, 2, 7, 9, 0, 0});
  CHECK(gpuprim::is_partitioned(policy, in.begin(), last, under{5}));
}

POLICY_TEST("a side of a partition may be null only if it gets nothing, and no output may overlap") {
  const buffer<int> in(where, std::vector<int>{1, 2, 3, 4});
  const buffer<int> out(where, 4);
  int* const null = nullptr;
  CHECK_REFUSED("out_false is a null pointer",
                gpuprim::partition_copy(policy, in.begin(), in.end(), out.begin(), null, under{4}));
  CHECK_REFUSED("overlaps out_true",
                gpuprim::partition_copy(policy, in.begin(), in.end(), out.begin(), out.begin(), under{4}));
  CHECK_REFUSED("overlaps first", gpuprim::unique_copy(policy, in.begin(), in.end(), in.begin(), in_same_hundred{}));
  CHECK_REFUSED("overlaps stencil", gpuprim::remove_if(policy, in.begin(), in.end() - 1, in.begin() + 1, under{2}));
  CHECK_REFUSED("overlaps keys_first",
                gpuprim::unique_by_key(policy, in.begin(), in.end(), in.begin(), in_same_hundred{}));
  CHECK(out.is_untouched());
  CHECK(gpuprim::partition_copy(policy, in.begin(), in.end(), out.begin(), null, under{5}).first == out.end());
  CHECK_HOLDS(out, {1, 2, 3, 4});
}
