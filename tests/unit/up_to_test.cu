// up_to: every call gives what it gives for the shorter range, and touches nothing past the count.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/by_key.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/scan.cuh>
#include <gpuprim/segmented.cuh>
#include <gpuprim/select.cuh>
#include <gpuprim/transform.cuh>

using namespace test;

namespace {

// Counts a read past the end, and otherwise gives small numbers in short runs.
struct watched_input {
  using value_type = unsigned;

  int64_t index;
  int64_t end;
  int* strays;

  __host__ __device__ watched_input operator+(int64_t offset) const { return {index + offset, end, strays}; }
  __host__ __device__ int64_t operator-(const watched_input& other) const { return index - other.index; }

  __host__ __device__ unsigned operator*() const {
    if (index >= end) {
      *strays = 1;
    }
    return static_cast<unsigned>(index / 3) * 2'654'435'761U >> 14U;
  }
};

struct is_odd_number {
  __host__ __device__ bool operator()(unsigned x) const { return x % 2 != 0; }
};

struct as_float {
  __host__ __device__ float operator()(unsigned x) const { return static_cast<float>(x); }
};

struct as_map {
  __host__ __device__ affine operator()(unsigned x) const { return {x | 1U, x}; }
};

// call(first, last, out) writes up to twice as many T as the range has elements, and a few more.
template <class T = unsigned, class Policy, class Call>
void check_follows_count(const Policy& policy, Call call, int64_t extra = 2) {
  test::random generator;
  const buffer<int> strays(place_of(policy), std::vector<int>{0});
  for (const int64_t most : {int64_t{700}, sized(20'000, 5'000'000)}) {
    for (const int64_t count : {int64_t{-1}, int64_t{1}, most / 50, generator.between(most / 2, most), most + 1}) {
      INFO(count, " of ", most);
      const int64_t size = std::clamp<int64_t>(count, 0, most);
      const watched_input first{0, size, strays.begin()};
      const buffer<int64_t> on_device(place_of(policy), std::vector<int64_t>{count});
      const buffer<T> expected(place_of(policy), 2 * most + extra);
      const buffer<T> actual(place_of(policy), 2 * most + extra);
      call(first, gpuprim::last_t<watched_input>(first + size), expected.begin(), most);
      call(first, gpuprim::up_to(first + most, on_device.begin()), actual.begin(), most);
      CHECK_HOLDS(actual, expected.read());
    }
  }
  CHECK_HOLDS(strays, {0});
}

} // namespace

POLICY_TEST("transforms follow the count") {
  check_follows_count<float>(policy, [&](auto first, auto last, float* out, int64_t most) {
    gpuprim::transform(policy, first, last, out, as_float{});
    gpuprim::transform_if(policy, first, last, out + most, as_float{}, is_odd_number{});
  });
}

POLICY_TEST("a transform in place follows a count that ends before, in or after its tiles") {
  const int64_t most = sized(80'000, 5'000'000);
  for (const int64_t count : {int64_t{0}, int64_t{3}, most / 9, most - 1}) {
    std::vector<int> values(most, 5);
    const buffer<int> data(where, values, 1);
    const buffer<int64_t> on_device(where, std::vector<int64_t>{count});
    gpuprim::transform(policy, data.begin(), gpuprim::up_to(data.end(), on_device.begin()), data.begin(), data.begin(),
                       gpuprim::default_plus{});
    std::fill_n(values.begin(), count, 10);
    CHECK_HOLDS(data, values);
  }
}

POLICY_TEST("reduces follow the count") {
  check_follows_count(policy, [&](auto first, auto last, unsigned* out, int64_t /*most*/) {
    gpuprim::reduce_into(policy, first, last, out, 7U);
  });
  check_follows_count<affine>(policy, [&](auto first, auto last, affine* out, int64_t /*most*/) {
    gpuprim::transform_reduce_into(policy, first, last, out, as_map{}, affine{3, 5}, compose{});
  });
  check_follows_count<float>(policy, [&](auto first, auto last, float* out, int64_t /*most*/) {
    gpuprim::transform_reduce_into(policy, first, last, out, as_float{}, 1.F, gpuprim::exact_plus{});
  });
}

POLICY_TEST("scans and selections follow the count") {
  check_follows_count(policy, [&](auto first, auto last, unsigned* out, int64_t most) {
    gpuprim::exclusive_scan(policy, first, last, out, 7U);
    gpuprim::copy_if_into(policy, first, last, out + most, out + 2 * most, is_odd_number{});
  });
  check_follows_count(policy, [&](auto first, auto last, unsigned* out, int64_t /*most*/) {
    gpuprim::offsets_from_counts(policy, first, last, out);
  });
}

POLICY_TEST("calls by key and by segment follow the count") {
  check_follows_count(policy, [&](auto first, auto last, unsigned* out, int64_t most) {
    gpuprim::reduce_by_key_into(policy, first, last, first, out, out + most / 2, out + 2 * most);
    gpuprim::inclusive_scan_by_key(policy, first, last, first, out + most);
  });
  for (const int64_t length : {int64_t{5}, int64_t{300}, sized(9000, 900'000)}) {
    check_follows_count(policy, [&](auto first, auto last, unsigned* out, int64_t most) {
      gpuprim::segmented_reduce(policy, first, last, gpuprim::equal_segments(length), out, 7U);
      gpuprim::segmented_inclusive_scan(policy, first, last, gpuprim::equal_segments(length), out + most);
    });
  }
  check_follows_count(policy, [&](auto first, auto last, unsigned* out, int64_t /*most*/) {
    const buffer<int64_t> offsets(where, std::vector<int64_t>{0, first.end / 3, first.end / 3, first.end});
    gpuprim::segmented_reduce(policy, first, last, gpuprim::offset_segments(offsets.begin(), offsets.end()), out, 7U);
  });
}

POLICY_TEST("histograms follow the count") {
  for (const int64_t bins : {100, 1 << 18}) {
    const auto count_and_weigh = [&](auto first, auto last, unsigned* out, int64_t /*most*/) {
      gpuprim::histogram(policy, first, last, gpuprim::index_bins(bins), out);
      gpuprim::reduce_by_bin(policy, first, last, first, gpuprim::index_bins(bins), out + bins, 7U, gpuprim::maximum{});
    };
    check_follows_count(policy, count_and_weigh, 2 * bins);
  }
}

POLICY_TEST("calls that return a result follow the count, of any integer type") {
  const buffer<unsigned> in(where, std::vector<unsigned>{3, 8, 5, 9, 1});
  const buffer<unsigned> out(where, 5);
  const buffer<std::uint8_t> three(where, std::vector<std::uint8_t>{3});
  const buffer<short> none(where, std::vector<short>{-2});
  const auto last = gpuprim::up_to(in.end(), three.begin());
  CHECK(gpuprim::reduce(policy, static_cast<const unsigned*>(in.begin()), last) == 16);
  CHECK(gpuprim::inner_product(policy, in.begin(), last, in.begin(), 0U) == 98);
  CHECK(gpuprim::count_if(policy, in.begin(), last, is_odd_number{}) == 2);
  CHECK(gpuprim::max_element(policy, in.begin(), last) == in.begin() + 1);
  CHECK(gpuprim::max_element(policy, in.begin(), gpuprim::up_to(in.end(), none.begin())) == in.end());
  CHECK(gpuprim::unordered_copy_if(policy, in.begin(), last, out.begin(), is_odd_number{}) == out.begin() + 2);
  CHECK(gpuprim::inclusive_scan(policy, in.begin(), last, out.begin()) == out.end());
}

POLICY_TEST("a count that is null, or that the call would write, is refused") {
  const buffer<unsigned> in(where, std::vector<unsigned>{3, 8, 5});
  const buffer<unsigned> out(where, 4);
  const int* const no_count = nullptr;
  CHECK_REFUSED("count is a null pointer", gpuprim::up_to(in.end(), no_count));
  const auto last = gpuprim::up_to(in.end(), out.begin() + 1);
  CHECK_REFUSED("overlaps count", gpuprim::inclusive_scan(policy, in.begin(), last, out.begin()));
  CHECK_REFUSED("overlaps count", gpuprim::reduce_into(policy, in.begin(), last, out.begin() + 1));
  CHECK(out.is_untouched());
}
