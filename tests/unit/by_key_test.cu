#include "../support/operands.cuh"
#include "../support/segments.hpp"
#include "../support/test.cuh"

#include <gpuprim/by_key.cuh>

#include <functional>

using namespace test;

namespace {

// Keys of one run differ in their last digit, which shows the one that a reduce keeps.
struct same_tens {
  __host__ __device__ bool operator()(const affine& a, const affine& b) const { return a.scale / 10 == b.scale / 10; }
};

struct keyed_range {
  std::vector<int64_t> offsets;
  std::vector<affine> keys;
  std::vector<affine> first_keys;

  explicit keyed_range(std::vector<int64_t> cuts) : offsets(std::move(cuts)) {
    offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    for (std::size_t run = 0; run + 1 < offsets.size(); ++run) {
      for (int64_t i = offsets[run]; i < offsets[run + 1]; ++i) {
        keys.push_back({static_cast<unsigned>(run % 2 * 10 + i % 10), 0});
      }
      first_keys.push_back(keys[offsets[run]]);
    }
  }
};

template <class Check>
void for_each_keyed_range(Check check) {
  test::random generator;
  for (const int64_t size : {int64_t{1}, int64_t{33}, int64_t{3584}, sized(11'000, 3'000'001)}) {
    for (const auto& cuts : ways_to_cut(generator, size)) {
      const keyed_range range(cuts);
      INFO("size ", size, ", runs ", range.first_keys.size());
      check(generator, range, random_maps(generator, size));
    }
  }
}

} // namespace

POLICY_TEST("reduce_by_key keeps each run's first key, and the order of its operands") {
  for_each_keyed_range([&](test::random& generator, const keyed_range& range, const std::vector<affine>& maps) {
    const auto runs = static_cast<int64_t>(range.first_keys.size());
    const buffer<affine> keys(where, range.keys, generator.misalignment());
    const buffer<affine> values(where, maps, generator.misalignment());
    const buffer<affine> keys_out(where, runs, generator.misalignment());
    const buffer<affine> totals(where, runs, generator.misalignment());
    if (generator.between(0, 1) == 0) {
      const auto ends = gpuprim::reduce_by_key(policy, keys.begin(), keys.end(), values.begin(), keys_out.begin(),
                                               totals.begin(), same_tens{}, compose{});
      CHECK(ends.first == keys_out.end());
      CHECK(ends.second == totals.end());
    } else {
      const buffer<int64_t> count(where, 1);
      gpuprim::reduce_by_key_into(policy, keys.begin(), keys.end(), values.begin(), keys_out.begin(), totals.begin(),
                                  count.begin(), same_tens{}, compose{});
      CHECK_HOLDS(count, {runs});
    }
    CHECK_HOLDS(keys_out, range.first_keys);
    CHECK_HOLDS(totals, serial_segments<affine>(maps, range.offsets, {}, compose{}).totals);
  });
}

POLICY_TEST("a scan by key may overwrite its values or its keys") {
  for_each_keyed_range([&](test::random& generator, const keyed_range& range, const std::vector<affine>& maps) {
    const buffer<affine> keys(where, range.keys, generator.misalignment());
    const buffer<affine> values(where, maps, generator.misalignment());
    const buffer<affine> apart(where, static_cast<int64_t>(maps.size()), generator.misalignment());
    const int64_t target = generator.between(0, 2);
    CAPTURE(target);
    const buffer<affine>& out = target == 0 ? keys : target == 1 ? values : apart;
    if (generator.between(0, 1) == 0) {
      CHECK(gpuprim::inclusive_scan_by_key(policy, keys.begin(), keys.end(), values.begin(), out.begin(), same_tens{},
                                           compose{}) == out.end());
      CHECK_HOLDS(out, serial_segments<affine>(maps, range.offsets, {}, compose{}).inclusive);
    } else {
      CHECK(gpuprim::exclusive_scan_by_key(policy, keys.begin(), keys.end(), values.begin(), out.begin(), affine{3, 5},
                                           same_tens{}, compose{}) == out.end());
      CHECK_HOLDS(out, serial_segments<affine>(maps, range.offsets, affine{3, 5}, compose{}).exclusive);
    }
  });
}

POLICY_TEST("reduce_by_key defaults to == and +, and a wider output widens the sums") {
  const int64_t size = sized(20'000, 1'000'000);
  std::vector<std::uint8_t> bytes(size, 200);
  bytes.back() = 3;
  const buffer<std::uint8_t> in(where, bytes);
  const buffer<std::uint8_t> keys(where, 2);
  const buffer<int> sums(where, 2);
  gpuprim::reduce_by_key(policy, in.begin(), in.end(), in.begin(), keys.begin(), sums.begin());
  CHECK_HOLDS(keys, {200, 3});
  CHECK_HOLDS(sums, {static_cast<int>(size - 1) * 200, 3});
}

POLICY_TEST("no keys give no runs, and bad arguments are refused before anything is written") {
  const buffer<affine> in(where, 8);
  const buffer<affine> out(where, 8);
  const buffer<int64_t> count(where, 1);
  const auto reduce = [&](affine* last, affine* keys_out, affine* values_out) {
    gpuprim::reduce_by_key_into(policy, in.begin(), last, in.begin(), keys_out, values_out, count.begin(), same_tens{},
                                compose{});
  };
  CHECK_REFUSED("keys_out is a null pointer", reduce(in.end(), nullptr, out.begin()));
  CHECK_REFUSED("overlaps keys_first", reduce(in.end(), out.begin(), in.begin() + 1));
  CHECK_REFUSED("overlaps keys_out", reduce(in.end(), out.begin(), out.begin()));
  CHECK_REFUSED("overlaps keys_first", gpuprim::inclusive_scan_by_key(policy, in.begin(), in.end() - 1, out.begin(),
                                                                      in.begin() + 1, same_tens{}, compose{}));
  CHECK((in.is_untouched() && out.is_untouched() && count.is_untouched()));

  reduce(in.begin(), nullptr, nullptr);
  CHECK_HOLDS(count, {0});
}
