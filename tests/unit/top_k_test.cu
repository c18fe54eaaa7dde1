// What a sort would answer: top_k, nth_value and is_sorted, against std::stable_sort.
#include "../support/segments.hpp"
#include "../support/sorting.cuh"

#include <thrust/iterator/reverse_iterator.h>

using namespace test;

namespace {

template <class T>
struct top_results {
  std::vector<T> values; // the spare ones are as in `untouched`
  std::vector<int> indices;
};

template <class T, class Less>
top_results<T> serial_top_k(const std::vector<T>& keys, const std::vector<int64_t>& offsets, int64_t k, Less less,
                            T untouched) {
  const std::vector<int> order = serial_order(keys, reverse_of(less), offsets);
  top_results<T> top;
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    for (int64_t i = offsets[s]; i < offsets[s] + k; ++i) {
      top.values.push_back(i < offsets[s + 1] ? keys[order[i]] : untouched);
      top.indices.push_back(i < offsets[s + 1] ? static_cast<int>(order[i] - offsets[s]) : -1);
    }
  }
  return top;
}

// Calls run(the input, values_out, indices_out).
template <class T, class Less, class Run>
void check_top_k(place where, const std::vector<T>& keys, const std::vector<int64_t>& offsets, int64_t k, Less less,
                 Run run) {
  INFO("k ", k);
  INFO("offsets ", offsets.size());
  const top_results<T> expected = serial_top_k(keys, offsets, k, less, T{77});
  const buffer<T> in(where, keys);
  const buffer<T> values(where, std::vector<T>(expected.values.size(), T{77}));
  const buffer<int> indices(where, static_cast<int64_t>(expected.values.size()));
  const auto ends = run(in, values.begin(), indices.begin());
  CHECK((ends.first == values.end() && ends.second == indices.end()));
  CHECK_HOLDS(indices, expected.indices);
  CHECK_HOLDS(values, expected.values);
}

} // namespace

POLICY_TEST("top_k gives the greatest first, and the earlier on ties") {
  test::random generator;
  const auto check = [&](const std::vector<float>& keys, int64_t k) {
    check_top_k(where, keys, {0, static_cast<int64_t>(keys.size())}, k, nan_last{},
                [&](const auto& in, float* values, int* indices) {
                  return gpuprim::top_k(policy, in.begin(), in.end(), k, values, indices);
                });
  };
  const float lowest = -std::numeric_limits<float>::infinity();
  check({0.5F, lowest, lowest, lowest, lowest}, 3);
  check({1, 2}, 0);
  const int64_t size = sized(9'007, 3'000'007);
  for (const int64_t k : {int64_t{1}, int64_t{10}, size / 70, sized(1, size)}) {
    check(generator.any_bits<float>(size), k);
  }
  check(generator.integers<float>(size, 0, 3), 50);
  std::vector<float> rising(size);
  std::iota(rising.begin(), rising.end(), 0.0F);
  check(rising, 50);
}

POLICY_TEST("segmented_top_k marks the places that a short segment leaves") {
  test::random generator;
  const int64_t size = sized(9'000, 600'000);
  const std::vector<int> keys = generator.integers<int>(size, 0, 3000);
  const auto check = [&](const auto& segments, const std::vector<int64_t>& offsets, int64_t k) {
    check_top_k(where, keys, offsets, k, by_hundreds{}, [&](const auto& in, int* values, int* indices) {
      return gpuprim::segmented_top_k(policy, in.begin(), in.end(), segments, k, values, indices, by_hundreds{});
    });
  };
  for (const std::vector<int64_t>& offsets :
       {offsets_by(size, [&] { return generator.between(0, 9); }),
        offsets_by(size, [&] { return generator.between(0, 700); }), std::vector<int64_t>{5, 5, 7, 8, size - 3}}) {
    const buffer<int64_t> given(where, offsets);
    check(gpuprim::offset_segments(given.begin(), given.end()), offsets, 4);
  }
  for (const int length : {3, 256, 2999}) {
    check(gpuprim::equal_segments(length), offsets_by(size, [&] { return length; }), 8);
  }
}

GPU_TEST("the tuned top_k takes short segments in rounds, up to a count on the device") {
  const int64_t size = sized(3'001, 600'001);
  const std::vector<int> keys = test::random().integers<int>(size, 0, 3000);
  const buffer<int> in(place::device, keys);
  for (const auto& [length, k] : {std::pair{1, 2}, {32, 32}, {33, 1}, {500, 20}, {1024, 11}, {1025, 11}}) {
    for (const int64_t count : {size, size / 3}) {
      INFO("count ", count);
      const buffer<int64_t> used(place::device, std::vector{count});
      auto expected = serial_top_k(keys, offsets_by(count, [length = length] { return length; }), k, by_hundreds{}, 77);
      expected.values.resize((size + length - 1) / length * k, 77);
      expected.indices.resize(expected.values.size(), 77);
      const buffer<int> values(place::device, std::vector<int>(expected.values.size(), 77));
      const buffer<int> indices(place::device, std::vector<int>(expected.values.size(), 77));
      gpuprim::segmented_top_k(in.begin(), gpuprim::up_to(in.end(), used.begin()), gpuprim::equal_segments(length), k,
                               values.begin(), indices.begin(), by_hundreds{});
      CHECK_HOLDS(indices, expected.indices);
      CHECK_HOLDS(values, expected.values);
    }
  }
}

GPU_TEST("a block finds the top numbers of each segment, with or without chunks") {
  test::random generator;
  const int64_t size = sized(70'001, 5'000'001);
  const auto check = [&](const auto& keys, auto less, auto reference) {
    const auto check_segments = [&](const auto& segments, const std::vector<int64_t>& offsets, int64_t k) {
      check_top_k(place::device, keys, offsets, k, reference, [&](const auto& in, auto* values, int* indices) {
        return gpuprim::segmented_top_k(in.begin(), in.end(), segments, k, values, indices, less);
      });
    };
    for (const auto& [length, k] : {std::pair{1'025, 1}, {2'999, 43}, {16'384, 256}, {17'503, 21}, {33'001, 256}}) {
      check_segments(gpuprim::equal_segments(length), offsets_by(size, [each = length] { return each; }), k);
    }
    for (const std::vector<int64_t>& offsets : {std::vector<int64_t>{5, 5, 70, size - 3}, {0, 128, size}}) {
      const buffer<int64_t> given(place::device, offsets);
      check_segments(gpuprim::offset_segments(given.begin(), given.end()), offsets, 100);
    }
  };
  check(generator.any_bits<float>(size), gpuprim::default_less{}, nan_last{});
  std::vector<std::uint64_t> extremes = generator.integers<std::uint64_t>(size, 0, 300);
  for (std::uint64_t& key : extremes) {
    key = key == 0 ? key : key == 1 ? std::uint64_t{1} << 40U : UINT64_MAX;
  }
  check(extremes, std::greater<>{}, std::greater<>{});
}

GPU_TEST("a block finds the top numbers even if its sample overflows, again and again") {
  constexpr int k = 21;
  const int group_bits = gpuprim::detail::least_tuning::group_bits(k);
  std::vector<float> keys(16'384, -1.0F);
  for (unsigned i = 0; i < keys.size(); ++i) {
    if (i % (1U << group_bits) < k - 1) { // so the limit is a key of the other groups
      keys[gpuprim::detail::entry_of_group(i, group_bits)] = static_cast<float>(i);
    }
  }
  check_top_k(place::device, keys, {0, 16'384}, k, nan_last{}, [&](const auto& in, float* values, int* indices) {
    return gpuprim::top_k(in.begin(), in.end(), k, values, indices);
  });
}

GPU_TEST("a larger top k of numbers is chosen by digits, with or without chunks, up to a count on the device") {
  using tuning = gpuprim::detail::top_k_digits_tuning;
  test::random generator;
  constexpr int64_t k = 300;
  const auto check = [&](const auto& keys, auto less, auto reference, std::initializer_list<int64_t> counts) {
    for (const int64_t count : counts) {
      INFO("count ", count, " of ", keys.size());
      const buffer<int64_t> used(place::device, std::vector{count});
      check_top_k(place::device, keys, {0, count}, k, reference, [&](const auto& in, auto* values, int* indices) {
        return gpuprim::top_k(in.begin(), gpuprim::up_to(in.end(), used.begin()), k, values, indices, less);
      });
    }
  };
  for (const int64_t share : {tuning::most_keys_to_sort, tuning::least_keys_for_chunks}) {
    const int64_t size = share * multiprocessor_count() + 77;
    check(generator.any_bits<float>(size), gpuprim::default_less{}, nan_last{},
          {size, size / 3, 2 * k, k, k - 1, 1, 0});
    std::vector<float> ties = generator.integers<float>(size, -3, 0);
    ties[size / 2] = -0.0F;
    ties.back() = 1; // in no chunk
    check(ties, gpuprim::default_less{}, nan_last{}, {size, size / 2 + 1});
    check(generator.integers<std::uint64_t>(size, 0, size / 7), std::greater<>{}, std::greater<>{}, {size});
    check(generator.any_bits<std::int8_t>(size), gpuprim::default_less{}, nan_last{}, {size});
  }
}

GPU_TEST("the top numbers of a reversed range are found by blocks and by digits, even if all are equal") {
  constexpr int64_t share_with_chunks = gpuprim::detail::top_k_digits_tuning::least_keys_for_chunks;
  for (const int64_t size : {int64_t{3'001}, share_with_chunks * multiprocessor_count() + 5}) {
    for (const int largest_key : {0, 30'000}) {
      const std::vector<std::int16_t> keys = test::random().integers<std::int16_t>(size, 0, largest_key);
      const buffer<std::int16_t> backwards(place::device, {keys.rbegin(), keys.rend()});
      const auto reversed = thrust::make_reverse_iterator(backwards.end());
      for (const int64_t k : {7, 300}) {
        check_top_k(place::device, keys, {0, size}, k, nan_last{}, [&](const auto& /*in*/, auto* values, int* indices) {
          return gpuprim::top_k(reversed, reversed + size, k, values, indices);
        });
      }
    }
  }
}

POLICY_TEST("top_k thins out many candidates, and keeps those that tie") {
  test::random generator;
  const int64_t size = where == place::host ? 50'000 : int64_t{10'000} * multiprocessor_count();
  const std::vector<int64_t> offsets{3, size / 2, size / 2 + 9, size - 1};
  const buffer<int64_t> given(where, offsets);
  check_top_k(where, generator.integers<int>(size, 0, 30'000), offsets, size / 100, by_hundreds{},
              [&](const auto& in, int* values, int* indices) {
                return gpuprim::segmented_top_k(policy, in.begin(), in.end(),
                                                gpuprim::offset_segments(given.begin(), given.end()), size / 100,
                                                values, indices, by_hundreds{});
              });
}

GPU_TEST("top_k gives k different elements even if the comparator is no order") {
  const int64_t size = int64_t{10'240} * multiprocessor_count();
  const std::vector<int> keys = test::random().integers<int>(size, 0, 1'000'000);
  const buffer<int> in(place::device, keys);
  for (const auto& [length, k] : {std::pair<int64_t, int64_t>{size / 2, size / 70}, {256, 2}}) {
    const buffer<int> values(place::device, size / length * k);
    const buffer<int> indices(place::device, size / length * k);
    gpuprim::segmented_top_k(in.begin(), in.end(), gpuprim::equal_segments(length), k, values.begin(), indices.begin(),
                             no_order{});
    std::vector<int> places = indices.read();
    REQUIRE(std::all_of(places.begin(), places.end(), [end = length](int i) { return i >= 0 && i < end; }));
    for (int64_t i = 0; i < size / length * k; ++i) {
      places[i] += static_cast<int>(i / k * length);
    }
    CHECK_HOLDS(values, in_order(keys, places));
    std::sort(places.begin(), places.end());
    CHECK(std::adjacent_find(places.begin(), places.end()) == places.end());
  }
}

POLICY_TEST("nth_value is the very element that a sort would put there") {
  test::random generator;
  const int64_t size = sized(2'000, 1'000'000);
  std::vector<float> keys = generator.any_bits<float>(size);
  for (int64_t i = 0; i < size; i += 3) {
    keys[i] = generator.bits() % 2 == 0 ? 0.0F : -0.0F;
  }
  const std::vector<int> order = serial_order(keys, nan_last{});
  const buffer<float> in(where, keys);
  const buffer<float> out(where, 1);
  for (const int64_t n : {int64_t{0}, size / 5, size / 2, size / 2 + 1, size * 4 / 5, size - 1}) {
    gpuprim::nth_value_into(policy, in.begin(), in.end(), n, out.begin());
    CHECK_HOLDS(out, {keys[order[n]]});
  }
  CHECK_HOLDS(in, keys);

  const std::vector<int> numbers = generator.integers<int>(size, -5000, 5000);
  const buffer<int> given(where, numbers);
  CHECK(gpuprim::nth_value(policy, given.begin(), given.end(), 700, by_hundreds{}) ==
        numbers[serial_order(numbers, by_hundreds{})[700]]);
}

POLICY_TEST("is_sorted finds the first element that is out of order") {
  const int64_t size = sized(3'000, 1'000'000);
  for (const int64_t fault : {int64_t{1}, size / 2, size - 1, size}) {
    std::vector<int> keys = ascending(size);
    std::fill(keys.begin() + fault, keys.end(), -1);
    const buffer<int> in(where, keys);
    CHECK(gpuprim::is_sorted_until(policy, in.begin(), in.end()) == in.begin() + fault);
    CHECK(gpuprim::is_sorted(policy, in.begin(), in.end()) == (fault == size));
    CHECK(gpuprim::is_sorted(policy, in.begin(), in.begin()));
  }
}

POLICY_TEST("the queries follow a count on the device") {
  const int64_t size = sized(9'000, 500'000);
  const std::vector<float> keys = test::random().reals<float>(size, -1, 1);
  const buffer<float> in(where, keys);
  for (const int64_t count : {int64_t{0}, int64_t{3}, size / 2}) {
    const buffer<int64_t> given(where, std::vector<int64_t>{count});
    check_top_k(where, keys, {0, count}, 5, nan_last{}, [&](const auto& all, float* values, int* indices) {
      return gpuprim::top_k(policy, all.begin(), gpuprim::up_to(all.end(), given.begin()), 5, values, indices);
    });
    const auto nth = [&] { return gpuprim::nth_value(policy, in.begin(), gpuprim::up_to(in.end(), given.begin()), 4); };
    if (count > 4) {
      CHECK(nth() == keys[serial_order(keys, nan_last{}, {0, count})[4]]);
    } else {
      CHECK_REFUSED("n is 4", nth());
    }
  }
}

HOST_TEST("k and n must lie within the range") {
  const float keys[] = {1, 2, 3};
  float values[4] = {};
  int indices[4] = {};
  CHECK_REFUSED("k is 4", gpuprim::top_k(gpuprim::host, keys, keys + 3, 4, values, indices));
  CHECK_REFUSED("k is -1", gpuprim::top_k(gpuprim::host, keys, keys + 3, -1, values, indices));
  CHECK_REFUSED("n is 3", gpuprim::nth_value(gpuprim::host, keys, keys + 3, 3));
  CHECK_REFUSED("n is 0", gpuprim::nth_value_into(gpuprim::host, keys, keys, 0, values));
}
