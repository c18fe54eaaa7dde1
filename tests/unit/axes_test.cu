// Reduce, scan and permute along axes, against a serial loop and against NumPy.
#include "../support/operands.cuh"
#include "../support/strided.hpp"
#include "../support/test.cuh"
#include "numpy_axes.hpp"

#include <gpuprim/axes.cuh>

using namespace test;

namespace {

gpuprim::axes axes_from(const std::vector<int>& list) { return {list.begin(), list.end()}; }

// The tuned calls take simpler kernels for arrays with only some thousand elements on each multiprocessor.
int64_t for_each_multiprocessor(int64_t elements) { return elements * multiprocessor_count(); }

// Calls check(a layout) for shapes that are known to take different paths, and then for random ones.
template <class Check>
void for_many_layouts(test::random& generator, Check check, int64_t large = sized(12'000, 1'500'000)) {
  for (const std::vector<int64_t>& extents : std::vector<std::vector<int64_t>>{
           {large / 3, 3}, {3, large / 3}, {large / 40, 40}, {2, large / 6, 3}, {large / 400, 4, 100}}) {
    INFO("in", strided(extents).describe());
    check(strided(extents));
  }
  for (int i = 0; i < sized(10, 40); ++i) {
    const strided layout = random_layout(generator, random_extents(generator, i % 4 == 0 ? large : large / 10), true);
    INFO("in", layout.describe());
    check(layout);
  }
}

template <class Element, class T, class Policy, class Op>
void check_reduces_along(const Policy& policy, T init, Op op, int64_t large = sized(12'000, 1'500'000)) {
  test::random generator;
  const auto check = [&](const strided& layout) {
    const std::vector<Element> values = generator.any_bits<Element>(layout.span());
    const buffer<Element> in(place_of(policy), values, generator.misalignment());
    for (int round = 0; round < 2; ++round) {
      std::vector<int> chosen = random_order(generator, layout.rank());
      chosen.resize(generator.between(0, layout.rank()));
      chosen = round == 0 ? std::vector<int>{std::max(layout.rank() - 2, 0)} : chosen;
      const gpuprim::axes given = axes_from(chosen);
      std::sort(chosen.begin(), chosen.end());
      const strided across = layout.without(chosen);
      const strided along = layout.picked(chosen);
      INFO("along", along.describe());
      std::vector<T> expected(across.size(), init);
      for (int64_t i = 0; i < layout.size(); ++i) {
        T& total = expected[i / along.size()];
        total = op(total, T{values[across.at(i / along.size()) + along.at(i % along.size())]});
      }
      const buffer<T> out(place_of(policy), across.size());
      CHECK(gpuprim::reduce_along(policy, layout.over(in.begin()), given, out.begin(), init, op) == out.end());
      CHECK_HOLDS(out, expected);
    }
  };
  for_many_layouts(generator, check, large);
}

template <class T, class Policy, class Op>
void check_scans_along(const Policy& policy, T init, Op op) {
  test::random generator;
  for_many_layouts(generator, [&](const strided& from) {
    const bool in_place = generator.bits() % 3 == 0 && std::count(from.strides.begin(), from.strides.end(), 0) == 0;
    const strided to = in_place ? from : random_layout(generator, from.extents, false);
    const auto axis = static_cast<int>(generator.between(0, from.rank() - 1));
    const int64_t form = generator.between(0, 2);
    INFO("out", to.describe(), " axis ", axis, " form ", form);
    const std::vector<T> values = generator.any_bits<T>(from.span());
    std::vector<T> expected = in_place ? values : generator.any_bits<T>(to.span());
    const buffer<T> in(place_of(policy), values, generator.misalignment());
    const buffer<T> out(place_of(policy), expected, generator.misalignment());

    const strided from_lines = from.without({axis});
    const strided to_lines = to.without({axis});
    for (int64_t line = 0; line < from_lines.size(); ++line) {
      T total = init;
      for (int64_t i = 0; i < from.extents[axis]; ++i) {
        const T value = values[from_lines.at(line) + i * from.strides[axis]];
        const T next = form == 0 && i == 0 ? value : op(total, value);
        expected[to_lines.at(line) + i * to.strides[axis]] = form == 2 ? total : next;
        total = next;
      }
    }
    const auto input = from.over(in_place ? out.begin() : in.begin());
    if (form == 0) {
      gpuprim::inclusive_scan_along(policy, input, axis, to.over(out.begin()), op);
    } else if (form == 1) {
      gpuprim::inclusive_scan_along(policy, input, axis - 8, to.over(out.begin()), init, op);
    } else {
      gpuprim::exclusive_scan_along(policy, input, axis, to.over(out.begin()), init, op);
    }
    CHECK_HOLDS(out, expected);
  });
}

template <class T, class Policy>
void check_permute(const Policy& policy, test::random& generator, const strided& from, std::vector<int> order,
                   bool is_plain) {
  const strided turned = from.picked(order);
  const strided to = is_plain ? strided(turned.extents) : random_layout(generator, turned.extents, false);
  INFO("from", turned.describe(), " to", to.describe());
  const std::vector<T> values = generator.any_bits<T>(from.span());
  std::vector<T> expected = generator.any_bits<T>(to.span());
  const buffer<T> in(place_of(policy), values, is_plain ? 0 : generator.misalignment());
  const buffer<T> out(place_of(policy), expected, is_plain ? 0 : generator.misalignment());
  for (int64_t i = 0; i < to.size(); ++i) {
    expected[to.at(i)] = values[turned.at(i)];
  }
  while (order.size() < 8) {
    order.push_back(static_cast<int>(order.size()));
  }
  gpuprim::permute(policy, from.over(in.begin()), to.over(out.begin()), axes_from(order));
  CHECK_HOLDS(out, expected);
}

template <class T, class Policy>
void check_permutes(const Policy& policy) {
  test::random generator;
  const int64_t large = sized(40'000, 1'500'000);
  for (const int64_t together : {1, 2, 3, 4, 8, 16, 80}) {
    check_permute<T>(policy, generator, strided({2, 20, 3, large / 120 / together / 4 * 4, together}), {0, 3, 2, 1, 4},
                     true);
  }
  for (int i = 0; i < sized(8, 30); ++i) {
    const strided from = random_layout(generator, random_extents(generator, large), true);
    check_permute<T>(policy, generator, from, random_order(generator, from.rank()), i % 2 == 0);
  }
}

} // namespace

POLICY_TEST("reduce_along matches a serial loop, and keeps row-major order") {
  check_reduces_along<unsigned>(policy, 7U, gpuprim::default_plus{});
  check_reduces_along<std::uint8_t>(policy, 7U, gpuprim::default_plus{});
  check_reduces_along<affine>(policy, affine{3, 5}, compose{});
}

GPU_TEST("reduce_along and permute match a serial loop on each side of the size at which their kernels change") {
  const gpuprim::any_policy policy = gpuprim::tuned;
  for (const int64_t each : {500, 5000}) {
    check_reduces_along<affine>(policy, affine{3, 5}, compose{}, for_each_multiprocessor(each));
  }
  test::random generator;
  for (const int64_t each : {1000, 4000, 20'000}) {
    check_permute<unsigned>(policy, generator, strided({3, 5, 7, for_each_multiprocessor(each) / 105}), {3, 1, 0, 2},
                            true);
  }
}

POLICY_TEST("transform_reduce_along gives its operator only neighbours") {
  const buffer<int> strays(where, std::vector<int>{0});
  for (const int64_t cols : {1, 3, 64}) {
    const int64_t rows = sized(6000, 600'000) / cols;
    std::vector<int> starts(rows * cols);
    for (int64_t i = 0; i < rows * cols; ++i) {
      starts[i] = static_cast<int>(i / cols) + 1;
    }
    const buffer<int> in(where, starts);
    const buffer<interval> out(where, cols);
    gpuprim::transform_reduce_along(policy, strided({rows, cols}).over<2>(in.begin()), gpuprim::axes{0}, out.begin(),
                                    interval_from{}, interval{0, 1, 0}, join{strays.begin()});
    CHECK_HOLDS(out, std::vector<interval>(cols, {0, static_cast<int>(rows) + 1, 0}));
  }
  CHECK_HOLDS(strays, {0});
}

POLICY_TEST("max_element_along finds the first of the largest, or the first NaN") {
  test::random generator;
  for_many_layouts(generator, [&](const strided& layout) {
    std::vector<float> values = generator.integers<float>(layout.span(), 0, generator.size_up_to(layout.size()));
    values[generator.between(0, layout.span() - 1)] = values[generator.between(0, layout.span() - 1)] = NAN;
    const buffer<float> in(where, values, generator.misalignment());
    for (int axis = 0; axis < std::min(layout.rank(), 3); ++axis) {
      const strided across = layout.without({axis});
      std::vector<int> expected(across.size());
      for (int64_t line = 0; line < across.size(); ++line) {
        const auto value = [&](int64_t i) { return values[across.at(line) + i * layout.strides[axis]]; };
        for (int i = 1; i < layout.extents[axis] && !std::isnan(value(expected[line])); ++i) {
          expected[line] = std::isnan(value(i)) || value(i) > value(expected[line]) ? i : expected[line];
        }
      }
      const buffer<int> out(where, across.size());
      CHECK(gpuprim::max_element_along(policy, layout.over(in.begin()), axis, out.begin()) == out.end());
      CHECK_HOLDS(out, expected);
    }
  });
}

POLICY_TEST("scans along an axis match a serial loop, in place too") {
  check_scans_along(policy, 7U, gpuprim::default_plus{});
  check_scans_along(policy, affine{3, 5}, compose{});
}

POLICY_TEST("a scan down narrow columns takes matrices that start at any place in a word") {
  test::random generator;
  for (const int64_t cols : {2, 3, 5}) {
    const strided layout({4, sized(3001, 200'001), cols});
    std::vector<unsigned> values = generator.any_bits<unsigned>(layout.size());
    const buffer<unsigned> data(where, values);
    for (int64_t i = 0; i < layout.size(); ++i) {
      values[i] += i % layout.strides[0] >= cols ? values[i - cols] : 0;
    }
    gpuprim::inclusive_scan_along(policy, layout.over(data.begin()), 1, layout.over(data.begin()),
                                  gpuprim::default_plus{});
    CHECK_HOLDS(data, values);
  }
}

POLICY_TEST("permute matches a serial loop, and leaves padding alone") {
  check_permutes<std::uint8_t>(policy);
  check_permutes<unsigned>(policy);
}

GPU_TEST("permute turns large matrices that interleave in both arrays") {
  test::random generator;
  check_permute<unsigned>(gpuprim::any_policy(gpuprim::tuned), generator, strided({1056, 3, 1440}), {2, 1, 0}, true);
}

GPU_TEST("permute keeps its result when the output's order would part the input's neighbours for long") {
  test::random generator;
  check_permute<unsigned>(gpuprim::any_policy(gpuprim::tuned), generator, strided({108, 38, 11, 66}), {3, 1, 0, 2},
                          true);
}

POLICY_TEST("the calls along axes give what NumPy gives") {
  const buffer<unsigned> in(where, std::vector<unsigned>(numpy_array.begin(), numpy_array.end()));
  const buffer<float> numbers(where, std::vector<float>(numpy_array.begin(), numpy_array.end()));
  const strided layout({2, 3, 4});
  const auto check = [&](const std::vector<numpy_answer>& table, auto element, auto call) {
    using type = decltype(element);
    for (const numpy_answer& answer : table) {
      const buffer<type> out(where, static_cast<int64_t>(answer.values.size()));
      call(answer.axes, out.begin());
      CHECK_HOLDS(out, std::vector<type>(answer.values.begin(), answer.values.end()));
    }
  };
  check(numpy_sums(), 0U, [&](const std::vector<int>& axes, unsigned* out) {
    gpuprim::reduce_along(policy, layout.over<3>(in.begin()), axes_from(axes), out);
  });
  check(numpy_argmins(), 0, [&](const std::vector<int>& axes, int* out) {
    gpuprim::min_element_along(policy, layout.over<3>(numbers.begin()), axes[0], out);
  });
  check(numpy_argmaxes(), 0, [&](const std::vector<int>& axes, int* out) {
    gpuprim::max_element_along(policy, layout.over<3>(numbers.begin()), axes[0], out);
  });
  check(numpy_cumsums(), 0U, [&](const std::vector<int>& axes, unsigned* out) {
    gpuprim::inclusive_scan_along(policy, layout.over<3>(in.begin()), axes[0], layout.over<3>(out));
  });
  check(numpy_transposes(), 0U, [&](const std::vector<int>& axes, unsigned* out) {
    const strided turned(layout.picked({(axes[0] + 3) % 3, (axes[1] + 3) % 3, (axes[2] + 3) % 3}).extents);
    gpuprim::permute(policy, layout.over<3>(in.begin()), turned.over<3>(out), axes_from(axes));
  });
}

POLICY_TEST("an empty axis reduces to init, and no lines write nothing") {
  const unsigned* const none = nullptr;
  const buffer<unsigned> out(where, 3);
  CHECK(gpuprim::reduce_along(policy, strided({0, 3}).over<2>(none), gpuprim::axes{1}, out.begin()) == out.begin());
  gpuprim::inclusive_scan_along(policy, strided({0, 3}).over<2>(none), 0, strided({0, 3}).over<2>(out.begin()));
  CHECK(out.is_untouched());
  gpuprim::reduce_along(policy, strided({0, 3}).over<2>(none), gpuprim::axes{0}, out.begin(), 7U);
  CHECK_HOLDS(out, {7, 7, 7});
}

POLICY_TEST("bad axes and shapes are refused before anything is written") {
  const buffer<unsigned> in(where, std::vector<unsigned>(12));
  const buffer<float> numbers(where, std::vector<float>(12));
  const buffer<unsigned> out(where, 12);
  const buffer<int> indices(where, 12);
  const auto input = strided({3, 4}).over<2>(in.begin());
  const auto output = strided({3, 4}).over<2>(out.begin());
  const auto turned = strided({4, 3}).over<2>(out.begin());
  using gpuprim::axes;
  CHECK_REFUSED("axis 1 twice", gpuprim::reduce_along(policy, input, axes{1, -1}, out.begin()));
  CHECK_REFUSED("an axis is 2", gpuprim::reduce_along(policy, input, axes{2}, out.begin()));
  CHECK_REFUSED("an axis is -3", gpuprim::reduce_along(policy, input, axes{-3}, out.begin()));
  CHECK_REFUSED("more than 8", axes{0, 1, 2, 3, 4, 5, 6, 7, 8});
  CHECK_REFUSED("overlaps", gpuprim::reduce_along(policy, output, axes{0}, out.begin() + 8));
  CHECK_REFUSED("no elements along axis 0",
                gpuprim::min_element_along(policy, strided({0, 4}).over<2>(numbers.begin()), 0, indices.begin()));
  strided repeated({int64_t{1} << 32});
  repeated.strides[0] = 0;
  CHECK_REFUSED("indices cannot hold 4294967295",
                gpuprim::max_element_along(policy, repeated.over<1>(numbers.begin()), 0, indices.begin()));
  CHECK_REFUSED("axis is 2", gpuprim::inclusive_scan_along(policy, input, 2, output));
  CHECK_REFUSED("not the shape of in", gpuprim::inclusive_scan_along(policy, input, 0, turned));
  CHECK_REFUSED("overlaps",
                gpuprim::inclusive_scan_along(policy, output, 0, strided({4, 3}).picked({1, 0}).over<2>(out.begin())));
  CHECK_REFUSED("must name all 2", gpuprim::permute(policy, input, turned, axes{1}));
  CHECK_REFUSED("not that permutation", gpuprim::permute(policy, input, output, axes{1, 0}));
  CHECK_REFUSED("overlaps", gpuprim::permute(policy, output, turned, axes{1, 0}));
  CHECK((out.is_untouched() && indices.is_untouched()));
}
