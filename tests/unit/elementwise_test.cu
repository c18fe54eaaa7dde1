#include "../support/operands.cuh"
#include "../support/sorting.cuh"

#include <gpuprim/elementwise.cuh>

#include <deque>
#include <iterator>
#include <list>
#include <set>
#include <sstream>

using namespace test;

namespace {

struct count_up {
  template <class T>
  __host__ __device__ void operator()(T& x) const {
    ++x;
  }
};

struct count_last_field_up {
  __host__ __device__ void operator()(record<int, 3>& x) const { ++x.parts[2]; }
};

struct square_of_index {
  __host__ __device__ int64_t operator()(int64_t i) const { return i * i; }
};

struct next_number {
  int last = 0;

  __host__ __device__ int operator()() { return ++last; }
};

struct is_negative {
  __host__ __device__ bool operator()(int x) const { return x < 0; }
};

// The last is beyond the sizes that get a thread for each element.
std::vector<int64_t> elementwise_sizes() { return {0, 1, 2, 257, sized(20'011, 3'000'001)}; }

} // namespace

POLICY_TEST("fill, sequence and tabulate write every element, at any alignment") {
  for (const int64_t size : elementwise_sizes()) {
    CAPTURE(size);
    const buffer<std::uint8_t> bytes(where, size, 3);
    CHECK(gpuprim::fill_n(policy, bytes.begin(), size, 7) == bytes.end());
    CHECK_HOLDS(bytes, std::vector<std::uint8_t>(size, 7));
    const buffer<int> numbers(where, size, 1);
    gpuprim::sequence(policy, numbers.begin(), numbers.end(), INT32_MAX, -3);
    CHECK_HOLDS(numbers, tabulated(size, [](int64_t i) { return static_cast<int>(INT32_MAX - 3 * i); }));
    gpuprim::sequence(policy, numbers.begin(), numbers.end());
    CHECK(gpuprim::for_each(policy, numbers.begin(), numbers.end(), count_up{}) == numbers.end());
    CHECK_HOLDS(numbers, tabulated(size, [](int64_t i) { return static_cast<int>(i + 1); }));
    const buffer<double> squares(where, size);
    gpuprim::tabulate(policy, squares.begin(), squares.end(), square_of_index{});
    CHECK_HOLDS(squares, tabulated(size, [](int64_t i) { return static_cast<double>(i * i); }));
  }
}

POLICY_TEST("for_each visits each wide struct once, up to a count on the device") {
  for (const int64_t size : elementwise_sizes()) {
    CAPTURE(size);
    auto values = tabulated(size, [](int64_t i) { return record<int, 3>{{1, 2, static_cast<int>(i)}}; });
    const buffer<record<int, 3>> data(where, values, 1);
    const buffer<int64_t> count(where, std::vector{size / 2});
    gpuprim::for_each(policy, data.begin(), data.end(), count_last_field_up{});
    gpuprim::for_each(policy, data.begin(), gpuprim::up_to(data.end(), count.begin()), count_last_field_up{});
    std::for_each(values.begin(), values.end(), count_last_field_up{});
    std::for_each(values.begin(), values.begin() + size / 2, count_last_field_up{});
    CHECK_HOLDS(data, values);
  }
}

HOST_TEST("the host calls one generator in order, and an _n form takes a negative n for none") {
  const buffer<int> numbers(place::host, 3);
  CHECK(gpuprim::generate_n(gpuprim::host, numbers.begin(), -1, next_number{}) == numbers.begin());
  CHECK(numbers.is_untouched());
  gpuprim::generate(gpuprim::host, numbers.begin(), numbers.end(), next_number{});
  CHECK_HOLDS(numbers, {1, 2, 3});
}

POLICY_TEST("scatter undoes gather, and their _if forms leave the rest unread") {
  test::random generator;
  for (const int64_t size : elementwise_sizes()) {
    CAPTURE(size);
    const auto values = generator.any_bits<record<short, 3>>(size);
    std::vector<int> order = serial_order(generator.any_bits<int>(size), std::less<>{});
    const buffer<record<short, 3>> in(where, values, 1);
    const buffer<record<short, 3>> gathered(where, size);
    const buffer<record<short, 3>> back(where, size);
    const buffer<int> map(where, order);
    CHECK(gpuprim::gather(policy, map.begin(), map.end(), in.begin(), gathered.begin()) == gathered.end());
    CHECK_HOLDS(gathered, in_order(values, order));
    gpuprim::scatter(policy, gathered.begin(), gathered.end(), map.begin(), back.begin());
    CHECK_HOLDS(back, values);

    const auto flags = tabulated(size, [](int64_t i) { return static_cast<char>(i % 3 == 0); });
    const buffer<char> stencil(where, flags);
    const buffer<int> wild(where, tabulated(size, [&](int64_t i) { return flags[i] != 0 ? order[i] : INT32_MAX; }));
    const buffer<int> indices(where, ascending(size));
    const buffer<int> out(where, std::vector<int>(size, -1));
    gpuprim::gather_if(policy, wild.begin(), wild.end(), stencil.begin(), indices.begin(), out.begin());
    CHECK_HOLDS(out, tabulated(size, [&](int64_t i) { return flags[i] != 0 ? order[i] : -1; }));
    gpuprim::scatter_if(policy, out.begin(), out.end(), wild.begin(), stencil.begin(), indices.begin());
    CHECK_HOLDS(indices, ascending(size));
  }
}

POLICY_TEST("reverse, swap and replace") {
  test::random generator;
  for (const int64_t size : elementwise_sizes()) {
    CAPTURE(size);
    std::vector<int> values = generator.integers<int>(size, -3, 3);
    const buffer<int> a(where, values, 1);
    const buffer<int> b(where, size);
    CHECK(gpuprim::reverse_copy(policy, a.begin(), a.end(), b.begin()) == b.end());
    CHECK(gpuprim::swap_ranges(policy, a.begin(), a.end(), b.begin()) == b.end());
    CHECK_HOLDS(b, values);
    CHECK_HOLDS(a, {values.rbegin(), values.rend()});
    gpuprim::reverse(policy, a.begin(), a.end());
    CHECK_HOLDS(a, values);

    const buffer<float> halves(where, size);
    gpuprim::replace_copy_if(policy, a.begin(), a.end(), halves.begin(), is_negative{}, 0.5);
    CHECK_HOLDS(halves,
                tabulated(size, [&](int64_t i) { return values[i] < 0 ? 0.5F : static_cast<float>(values[i]); }));
    gpuprim::replace(policy, a.begin(), a.end(), 2, 9);
    std::replace(values.begin(), values.end(), 2, 9);
    CHECK_HOLDS(a, values);
  }
}

GPU_TEST("the tuned moves reach every element of 1, 4 or 12 bytes, at any alignment") {
  const int64_t size = elementwise_sizes().back();
  const std::vector<int> backwards = tabulated(size, [&](int64_t i) { return static_cast<int>(size - 1 - i); });
  const buffer<int> map(place::device, backwards, 1);
  const auto check = [&](const auto& values) {
    using element = typename std::decay_t<decltype(values)>::value_type;
    const buffer<element> a(place::device, values, 3);
    const buffer<element> b(place::device, size, 1);
    gpuprim::gather(map.begin(), map.end(), a.begin(), b.begin());
    gpuprim::swap_ranges(a.begin(), a.end(), b.begin());
    CHECK_HOLDS(a, in_order(values, backwards));
    CHECK_HOLDS(b, values);
    gpuprim::reverse(a.begin(), a.end());
    CHECK_HOLDS(a, values);
  };
  test::random generator;
  check(generator.any_bits<std::uint8_t>(size));
  check(generator.any_bits<int>(size));
  check(generator.any_bits<record<int, 3>>(size));

  const buffer<std::uint8_t> bytes(place::device, std::vector<std::uint8_t>(size, 7), 3);
  gpuprim::for_each(bytes.begin(), bytes.end(), count_up{});
  CHECK_HOLDS(bytes, std::vector<std::uint8_t>(size, 8));
}

GPU_TEST("arrays that are equally misaligned are swapped to their last byte, and no further") {
  test::random generator;
  for (const int64_t size : {int64_t{1}, int64_t{13}, int64_t{125}, int64_t{141}, elementwise_sizes().back()}) {
    for (const int offset : {0, 3, 16}) {
      INFO(size, " bytes from ", offset);
      const auto first = generator.any_bits<std::uint8_t>(size + 1);
      const auto second = generator.any_bits<std::uint8_t>(size + 1);
      const buffer<std::uint8_t> a(place::device, first, offset);
      const buffer<std::uint8_t> b(place::device, second, offset + 16);
      gpuprim::swap_ranges(a.begin(), a.begin() + size, b.begin());
      CHECK_HOLDS(a, tabulated(size + 1, [&](int64_t i) { return i < size ? second[i] : first[i]; }));
      CHECK_HOLDS(b, tabulated(size + 1, [&](int64_t i) { return i < size ? first[i] : second[i]; }));
    }
  }
}

POLICY_TEST("adjacent differences, also in place") {
  test::random generator;
  for (const int64_t size : elementwise_sizes()) {
    CAPTURE(size);
    const auto values = generator.any_bits<unsigned>(size);
    std::vector<unsigned> expected(size);
    std::adjacent_difference(values.begin(), values.end(), expected.begin());
    const buffer<unsigned> data(where, values, generator.misalignment());
    const buffer<unsigned> out(where, size, generator.misalignment());
    CHECK(gpuprim::adjacent_difference(policy, data.begin(), data.end(), out.begin()) == out.end());
    CHECK_HOLDS(out, expected);
    gpuprim::adjacent_difference(policy, data.begin(), data.end(), data.begin());
    CHECK_HOLDS(data, expected);
  }
}

POLICY_TEST("copy goes to and from the host, and converts on the way") {
  const std::vector<int> values = test::random().integers<int>(5000, -99, 99);
  const buffer<int> same(where, 5000);
  const buffer<double> wide(where, 5000);
  CHECK(gpuprim::copy(policy, values.begin(), values.end(), same.begin()) == same.end());
  gpuprim::copy_n(policy, values.data(), 5000, wide.begin());
  CHECK_HOLDS(same, values);
  CHECK_HOLDS(wide, {values.begin(), values.end()});

  std::vector<int> back(5000);
  CHECK(gpuprim::copy(policy, wide.begin(), wide.end(), back.begin()) == back.end());
  CHECK(back == values);
  back.clear();
  gpuprim::copy(policy, same.begin(), same.end(), std::back_inserter(back));
  CHECK(back == values);

  const buffer<int> two(where, std::vector<int>{2});
  back.assign(5000, 100);
  gpuprim::copy(policy, same.begin(), gpuprim::up_to(same.end(), two.begin()), back.begin());
  CHECK(std::vector<int>(back.begin(), back.begin() + 3) == std::vector<int>{values[0], values[1], 100});
}

POLICY_TEST("copy takes the iterators of standard containers and streams") {
  const buffer<int> data(where, 3);
  const std::set<int> ordered{7, 0, 4};
  CHECK(gpuprim::copy(policy, ordered.begin(), ordered.end(), data.begin()) == data.end());
  CHECK_HOLDS(data, {0, 4, 7});

  std::list<int> linked(3);
  CHECK(gpuprim::copy(policy, data.begin(), data.end(), linked.rbegin()) == linked.rend());
  CHECK(linked == std::list<int>{7, 4, 0});
  std::deque<int> queued(3);
  gpuprim::copy(policy, data.begin(), data.end(), queued.begin());
  CHECK(queued == std::deque<int>{0, 4, 7});
  CHECK_REFUSED("last is before first", gpuprim::copy(policy, queued.end(), queued.begin(), data.begin()));
  gpuprim::copy(policy, linked.rbegin(), linked.rend(), data.begin());
  CHECK_HOLDS(data, {0, 4, 7});
  std::vector<bool> bits(3);
  gpuprim::copy(policy, data.begin(), data.end(), bits.begin());
  CHECK(bits == std::vector<bool>{false, true, true});
  gpuprim::copy(policy, bits.cbegin(), bits.cend(), data.begin());
  CHECK_HOLDS(data, {0, 1, 1});

  const std::vector<int> rising{1, 2, 3};
  const buffer<int> two(where, std::vector<int>{2});
  gpuprim::copy(policy, rising.rbegin(), gpuprim::up_to(rising.rend(), two.begin()), data.begin());
  CHECK_HOLDS(data, {3, 2, 1});

  std::istringstream text("5 6 8 9");
  gpuprim::copy_n(policy, std::istream_iterator<int>(text), 3, data.begin());
  CHECK_HOLDS(data, {5, 6, 8});
  CHECK(*std::istream_iterator<int>(text) == 9);
}

POLICY_TEST("the elementwise calls end where a count on the device says") {
  const int64_t most = sized(9001, 900'001);
  for (const int64_t size : {int64_t{0}, int64_t{1}, most / 2, most}) {
    CAPTURE(size);
    const buffer<int64_t> count(where, std::vector{size});
    const buffer<int> data(where, std::vector<int>(most, -1));
    const buffer<int> out(where, std::vector<int>(most, -1));
    const auto last = gpuprim::up_to(data.end(), count.begin());
    gpuprim::sequence(policy, data.begin(), last);
    gpuprim::reverse(policy, data.begin(), last);
    CHECK_HOLDS(data, tabulated(most, [&](int64_t i) { return static_cast<int>(i < size ? size - 1 - i : -1); }));
    gpuprim::reverse_copy(policy, data.begin(), last, out.begin());
    CHECK_HOLDS(out, tabulated(most, [&](int64_t i) { return static_cast<int>(i < size ? i : -1); }));
    gpuprim::adjacent_difference(policy, out.begin(), gpuprim::up_to(out.end(), count.begin()), data.begin());
    CHECK_HOLDS(data, tabulated(most, [&](int64_t i) { return i >= size ? -1 : i > 0 ? 1 : 0; }));
  }
}

POLICY_TEST("the elementwise calls refuse the overlaps that Thrust forbids") {
  const buffer<int> data(where, std::vector<int>{0, 1, 2, 3});
  int* const x = data.begin();
  CHECK_REFUSED("overlaps first", gpuprim::copy(policy, x, x + 3, x + 1));
  CHECK_REFUSED("overlaps first", gpuprim::reverse_copy(policy, x, x + 3, x));
  CHECK_REFUSED("overlaps first1", gpuprim::swap_ranges(policy, x, x + 3, x + 1));
  CHECK_REFUSED("overlaps first", gpuprim::adjacent_difference(policy, x + 1, x + 4, x));
  CHECK_REFUSED("overlaps input", gpuprim::gather(policy, x, x + 2, x + 2, x + 2));
  CHECK_REFUSED("overlaps map", gpuprim::scatter(policy, x, x + 2, x + 2, x + 3));
  CHECK_REFUSED("last is before first", gpuprim::sequence(policy, x + 1, x));
  CHECK(gpuprim::copy(policy, x, x + 4, x) == x + 4);
  CHECK_HOLDS(data, {0, 1, 2, 3});
}
