// The elementwise calls, selections, searches and merges, each made in Thrust and in gpuprim, with no policy.
#include "../support/graph.hpp"
#include "../support/ported.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/equal.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/swap.h>
#include <thrust/tabulate.h>
#include <thrust/unique.h>

#include <algorithm>

using namespace test;
using namespace thrust::placeholders; // NOLINT(bugprone-reserved-identifier): Thrust's names

namespace {

// For a call that returns nothing.
#define CHECK_PORTS_VOID(call)                                                                                         \
  do {                                                                                                                 \
    data.reset();                                                                                                      \
    thrust::call;                                                                                                      \
    const auto expected_outputs = data.outputs();                                                                      \
    data.reset();                                                                                                      \
    gpuprim::call;                                                                                                     \
    CHECK_MESSAGE((data.outputs() == expected_outputs), #call);                                                        \
  } while (false)

using device_ints = thrust::device_vector<int>;

const auto both_ends = [](auto ends) { return std::pair{ends.first, ends.second}; };

struct seven {
  __host__ __device__ int operator()() const { return 7; }
};

struct times_three {
  __host__ __device__ void operator()(int& x) const { x *= 3; }
};

struct add_second_to_first {
  template <class Tuple>
  __host__ __device__ void operator()(Tuple both) const {
    thrust::get<0>(both) += thrust::get<1>(both);
  }
};

struct first_is_odd {
  __host__ __device__ bool operator()(const thrust::tuple<int, int>& both) const {
    return thrust::get<0>(both) % 2 != 0;
  }
};

struct backwards_from {
  int last;

  __host__ __device__ int operator()(int i) const { return last - i; }
};

// An extended lambda needs a function that has a name.
void pipeline_of_lambdas(const gpuprim::tuned_policy& policy, int* x, int* y, int* count) {
  const auto falls = [] __device__(int a, int b) { return a > b; };
  gpuprim::tabulate(policy, x, x + 4, [] __device__(int64_t i) { return 3 - i; });
  gpuprim::generate(policy, x + 4, x + 6, [] __device__ { return 1.5; });
  gpuprim::for_each(policy, x, x + 6, [] __device__(int& value) { value *= 10; });
  gpuprim::merge(policy, x, x + 4, x + 4, x + 6, y, falls); // 30 20 10 10 10 0
  gpuprim::unique_copy_into(policy, y, y + 6, x, count, [] __device__(int a, int b) { return a == b; });
  gpuprim::upper_bound(policy, y, y + 6, x, gpuprim::up_to(x + 6, count), x, falls); // 1 2 5 6
  gpuprim::adjacent_difference(policy, x, gpuprim::up_to(x + 6, count), x,
                               [] __device__(int a, int b) { return a - b; });
  gpuprim::copy(policy, x, gpuprim::up_to(x + 6, count), y);
}

} // namespace

GPU_TEST("the elementwise calls port") {
  operands<device_ints> data;
  auto& [generator, size, keys, x, a, b] = data;
  const auto map =
      thrust::make_transform_iterator(thrust::make_counting_iterator(0), backwards_from{static_cast<int>(size - 1)});
  const auto zipped = thrust::make_zip_iterator(a.begin(), x.begin());

  CHECK_PORTS(as_is, for_each_n(thrust::make_permutation_iterator(a.begin(), map), 99, times_three{}));
  CHECK_PORTS(as_is, for_each(zipped, zipped + size, add_second_to_first{}));
  CHECK_PORTS_VOID(fill(a.begin(), a.end(), x[5]));
  CHECK_PORTS(as_is, fill_n(a.begin(), 9, 2.5));
  CHECK_PORTS_VOID(sequence(a.rbegin(), a.rend(), 0.5, 0.25));
  CHECK_PORTS_VOID(tabulate(a.begin(), a.end(), -_1));
  CHECK_PORTS_VOID(generate(a.begin(), a.end(), seven{}));
  CHECK_PORTS(as_is, generate_n(a.begin(), 0, seven{}));
  CHECK_PORTS(as_is, copy(map, map + size, a.begin()));
  CHECK_PORTS(as_is, copy_n(zipped, 50, thrust::make_zip_iterator(thrust::make_discard_iterator(), b.begin())));
  CHECK_PORTS(as_is, gather(map, map + size, x.begin(), a.begin()));
  CHECK_PORTS(as_is, gather_if(map, map + size, x.begin(), keys.begin(), a.begin(), _1 > 0));
  CHECK_PORTS_VOID(scatter(x.begin(), x.end(), map, a.begin()));
  CHECK_PORTS_VOID(scatter_if(x.begin(), x.end(), map, keys.begin(), a.begin()));
  CHECK_PORTS_VOID(replace(a.begin(), a.end(), 3, 4));
  CHECK_PORTS_VOID(replace_if(a.begin(), a.end(), _1 < 0, 4));
  CHECK_PORTS_VOID(replace_if(b.begin(), b.end(), zipped, first_is_odd{}, 4));
  CHECK_PORTS(as_is, replace_copy(x.begin(), x.end(), a.begin(), 3, 4));
  CHECK_PORTS(as_is, replace_copy_if(x.begin(), x.end(), keys.begin(), a.begin(), _1 == 1, 4));
  CHECK_PORTS_VOID(
      reverse(thrust::make_zip_iterator(a.begin(), b.begin()), thrust::make_zip_iterator(a.end(), b.end())));
  CHECK_PORTS(as_is, reverse_copy(map, map + size, a.begin()));
  CHECK_PORTS(as_is, swap_ranges(a.begin(), a.end(), b.rbegin()));
  CHECK_PORTS(as_is, adjacent_difference(a.begin(), a.end(), a.begin(), _1 + 2 * _2));
  CHECK_PORTS(as_is, adjacent_difference(x.rbegin(), x.rend(), a.begin()));
}

// What lies past the end of a selection in place is unspecified, so it is cleared.
GPU_TEST("remove, unique and partition port") {
  operands<device_ints> data;
  auto& [generator, size, keys, x, a, b] = data;
  const auto zipped = thrust::make_zip_iterator(a.begin(), b.begin());
  const auto cleared = [&](auto end) {
    const auto kept = end - zipped;
    thrust::fill(data.a.begin() + kept, data.a.end(), 0);
    thrust::fill(data.b.begin() + kept, data.b.end(), 0);
    return kept;
  };
  const auto cleared_a = [&](auto end) { return cleared(zipped + (end - data.a.begin())); };

  CHECK_PORTS(cleared_a, remove(a.begin(), a.end(), 3));
  CHECK_PORTS(cleared, remove_if(zipped, zipped + size, first_is_odd{}));
  CHECK_PORTS(as_is, remove_copy(x.begin(), x.end(), a.begin(), 3));
  CHECK_PORTS(as_is, remove_copy_if(x.begin(), x.end(), keys.begin(), a.begin(), _1 == 1));
  CHECK_PORTS(cleared, unique(zipped, zipped + size));
  CHECK_PORTS(as_is, unique_copy(keys.rbegin(), keys.rend(), a.begin()));
  CHECK_PORTS(as_is, unique_count(keys.begin(), keys.end()));
  CHECK_PORTS([&](auto ends) { return cleared_a(ends.second); }, unique_by_key(b.begin(), b.end(), a.begin()));
  CHECK_PORTS(both_ends, unique_by_key_copy(keys.begin(), keys.end(), thrust::make_counting_iterator(0),
                                            thrust::make_discard_iterator(), b.begin()));
  CHECK_PORTS(as_is, stable_partition(zipped, zipped + size, keys.begin(), _1 == 1));
  CHECK_PORTS(both_ends, stable_partition_copy(x.begin(), x.end(), keys.begin(), a.begin(), b.begin(), _1 == 1));
  CHECK_PORTS(as_is, is_partitioned(x.begin(), x.end(), _1 < 51));
  CHECK_PORTS(as_is, partition_point(x.begin(), x.end(), _1 < 51));
}

GPU_TEST("the searches, merges and set operations port") {
  operands<device_ints> data;
  auto& [generator, size, keys, x, a, b] = data;
  std::vector<int> drawn = generator.integers<int>(size / 2, -40, 40);
  std::sort(drawn.begin(), drawn.end());
  const device_ints table(drawn.begin(), drawn.end());
  const auto first = table.begin();
  const auto last = table.end();
  const thrust::counting_iterator<int> from(-60);
  const thrust::constant_iterator<int> ones(1);
  const auto zipped = thrust::make_zip_iterator(x.begin(), keys.begin());

  CHECK_PORTS(as_is, find(x.begin(), x.end(), x[size / 2]));
  CHECK_PORTS(as_is, find_if_not(zipped, zipped + size, first_is_odd{}));
  CHECK_PORTS(as_is, all_of(x.begin(), x.begin(), _1 > 99));
  CHECK_PORTS(as_is, equal(keys.begin(), keys.end(), ones, _1 <= _2));
  CHECK_PORTS(both_ends, mismatch(keys.begin(), keys.end(), ones));
  CHECK_PORTS(both_ends, equal_range(first, last, 7));
  CHECK_PORTS(as_is, binary_search(first, last, 41));
  CHECK_PORTS(as_is, upper_bound(first, last, from, from + 120, a.begin()));
  CHECK_PORTS(as_is, lower_bound(table.rbegin(), table.rend(), x.begin(), x.end(), a.begin(), thrust::greater<int>{}));
  CHECK_PORTS(as_is, merge(first, last, from, from + 120, a.begin()));
  CHECK_PORTS(both_ends, merge_by_key(first, last, from, from + 120, x.begin(), ones, a.begin(), b.begin()));
  CHECK_PORTS(as_is, set_symmetric_difference(first, last, from, from + 120, a.begin()));
  CHECK_PORTS(both_ends, set_intersection_by_key(first, last, from, from + 120, x.begin(), a.begin(), b.begin()));
}

GPU_TEST("they take device lambdas, and a graph captures those that return no answer") {
  const buffer<int> x(place::device, 6);
  const buffer<int> y(place::device, 6);
  const buffer<int> count(place::device, 1);
  const stream queue;
  const graph run_lengths(
      queue, [&] { pipeline_of_lambdas(gpuprim::tuned.on(queue.get()), x.begin(), y.begin(), count.begin()); });
  run_lengths.launch(queue);
  queue.wait();
  CHECK_HOLDS(y, {1, 1, 3, 1, 10, 0});
}

TEST_CASE("they take more than 2^32 elements" * doctest::test_suite("large")) {
  constexpr int64_t size = (int64_t{1} << 32) + 99;
  const thrust::counting_iterator<int64_t> from(0);
  const buffer<int64_t> found(place::device, 2);
  CHECK(gpuprim::set_intersection(from, from + size, from + (size - 2), from + (size + 5), found.begin()) ==
        found.end());
  CHECK_HOLDS(found, {size - 2, size - 1});

  thrust::device_vector<std::uint8_t> bytes(size);
  gpuprim::merge(from, from + (size - 1), from + (size + 1), from + (size + 2), bytes.begin());
  CHECK(bytes[size - 2] == 97);
  CHECK(bytes[size - 1] == 100);
  gpuprim::fill_n(bytes.begin(), size - 1, 0);
  CHECK(gpuprim::find(bytes.begin(), bytes.end(), 100) == bytes.end() - 1);
  CHECK(gpuprim::upper_bound(bytes.begin(), bytes.end(), 0) == bytes.end() - 1);
  CHECK(gpuprim::partition(bytes.begin(), bytes.end(), _1 > 0) == bytes.begin() + 1);
  gpuprim::reverse(bytes.begin(), bytes.end());
  CHECK(gpuprim::unique(bytes.begin(), bytes.end()) == bytes.begin() + 2);
  CHECK(bytes[1] == 100);
}

HOST_TEST("under Thrust's host policy they take types that own memory") {
  using words = std::vector<std::string>;
  words text{"b", "a", "a", "a long word, which is kept on the heap", "c"};
  gpuprim::reverse(thrust::host, text.begin(), text.end());
  text.erase(gpuprim::unique(thrust::host, text.begin(), text.end()), text.end());
  const auto is_short = [](const std::string& word) { return word.size() == 1; };
  text.erase(gpuprim::partition(thrust::host, text.begin(), text.end(), is_short), text.end());
  CHECK(text == words{"c", "a", "b"});
  gpuprim::adjacent_difference(thrust::host, text.begin(), text.end(), text.begin(), std::plus<>{});
  CHECK(text == words{"c", "ac", "ba"});
  words joined(3);
  gpuprim::set_union(thrust::host, text.begin(), text.begin() + 1, text.begin() + 1, text.end(), joined.begin());
  CHECK(joined == words{"ac", "ba", "c"});
  CHECK(gpuprim::lower_bound(thrust::host, joined.begin(), joined.end(), std::string("b")) == joined.begin() + 1);
}
