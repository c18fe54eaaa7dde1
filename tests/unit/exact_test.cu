// exact_plus, against exact rational arithmetic.
#include "../support/strided.hpp"
#include "../support/test.cuh"
#include "exact_sums.hpp"

#include <gpuprim/axes.cuh>
#include <gpuprim/histogram.cuh>
#include <gpuprim/reduce.cuh>
#include <gpuprim/segmented.cuh>

#include <cfloat>

using namespace test;

namespace {

template <class T>
T number_with_bits(std::uint64_t bits) {
  T number;
  std::memcpy(static_cast<void*>(&number), &bits, sizeof number);
  return number;
}

// The numbers, among pairs that cancel, of any finite magnitude.
template <class T>
std::vector<T> hidden_in_noise(test::random& generator, const std::vector<std::uint64_t>& numbers, int64_t size) {
  constexpr std::uint64_t sign = std::uint64_t{1} << (8 * sizeof(T) - 1);
  std::vector<std::uint64_t> all = numbers;
  while (static_cast<int64_t>(all.size()) + 2 <= size) {
    const std::uint64_t finite = generator.bits() & (sign - 1) & ~(sign >> generator.between(1, 4));
    all.insert(all.end(), {finite, finite | sign});
  }
  all.resize(std::max<std::size_t>(size, all.size()));
  std::vector<T> shuffled(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::swap(all[i], all[generator.between(static_cast<int64_t>(i), static_cast<int64_t>(all.size()) - 1)]);
    shuffled[i] = number_with_bits<T>(all[i]);
  }
  return shuffled;
}

template <class T, class Policy>
void check_exact_sums(const Policy& policy, const std::vector<exact_answer>& table) {
  test::random generator;
  for (const exact_answer& answer : table) {
    const int64_t size = generator.size_up_to(&answer == table.data() ? 1 : sized(3000, 100'000));
    const std::vector<std::uint64_t> others(answer.numbers.begin() + 1, answer.numbers.end());
    const buffer<T> in(place_of(policy), hidden_in_noise<T>(generator, others, size), generator.misalignment());
    const buffer<T> out(place_of(policy), 1);
    INFO("case ", &answer - table.data(), " of ", sizeof(T), " bytes, in ", size);
    gpuprim::reduce_into(policy, in.begin(), in.end(), out.begin(), number_with_bits<T>(answer.numbers[0]),
                         gpuprim::exact_plus{});
    CHECK_HOLDS(out, {number_with_bits<T>(answer.sum)});
  }
}

// Each answer is a row of a matrix, a column of its transpose, and a bin.
template <class T>
struct exact_matrix {
  int64_t rows;
  int64_t cols;
  std::vector<T> by_row;
  std::vector<T> by_column;
  std::vector<int> row_of; // each element of by_column
  std::vector<T> sums;

  explicit exact_matrix(const std::vector<exact_answer>& table, int64_t least_size = 0)
      : rows(static_cast<int64_t>(table.size())), cols(std::max(sized(40, 3000), least_size / rows + 1)) {
    test::random generator;
    for (const exact_answer& answer : table) {
      const std::vector<T> row = hidden_in_noise<T>(generator, answer.numbers, cols);
      by_row.insert(by_row.end(), row.begin(), row.end());
      sums.push_back(number_with_bits<T>(answer.sum));
    }
    for (int64_t i = 0; i < rows * cols; ++i) {
      by_column.push_back(by_row[i % rows * cols + i / rows]);
      row_of.push_back(static_cast<int>(i % rows));
    }
  }
};

template <class T, class Policy>
void check_exact_bins(const Policy& policy, const std::vector<exact_answer>& table, int64_t least_size = 0) {
  const exact_matrix<T> matrix(table, least_size);
  const buffer<T> values(place_of(policy), matrix.by_column);
  for (const int spacing :
       {1, 401, 1024}) { // the last two take more bins than shared memory has slots, and one slot or many
    std::vector<int> keys = matrix.row_of;
    std::vector<T> expected(matrix.rows * spacing);
    for (int& key : keys) {
      expected[key * spacing] = matrix.sums[key];
      key *= spacing;
    }
    const buffer<int> in(place_of(policy), keys);
    const buffer<T> out(place_of(policy), matrix.rows * spacing);
    gpuprim::reduce_by_bin(policy, in.begin(), in.end(), values.begin(), gpuprim::index_bins(matrix.rows * spacing),
                           out.begin(), T{0}, gpuprim::exact_plus{});
    CHECK_HOLDS(out, expected);
  }
}

struct doubled {
  __host__ __device__ float operator()(float x) const { return 2 * x; }
};

} // namespace

POLICY_TEST("exact_plus rounds once: ties, cancellation, subnormals and overflow") {
  check_exact_sums<__half>(policy, exact_half_sums());
  check_exact_sums<__nv_bfloat16>(policy, exact_bfloat16_sums());
  check_exact_sums<float>(policy, exact_float_sums());
  check_exact_sums<double>(policy, exact_double_sums());
}

POLICY_TEST("exact_plus gives what IEEE addition gives for infinities and NaN") {
  const auto sum = [&](auto init, std::vector<decltype(init)> numbers) {
    numbers.insert(numbers.begin() + 1, sized(9000, 100'000), 0);
    const buffer<decltype(init)> in(where, numbers);
    return gpuprim::reduce(policy, in.begin(), in.end(), init, gpuprim::exact_plus{});
  };
  CHECK(sum(0.0, {1e308, 1e308, -1e308, 1e-308, -1e308}) == 1e-308);
  CHECK(sum(0.F, {0x1p24F, 1, 0x1p-30F}) == 16777218);
  CHECK(sum(0.0, {INFINITY, -DBL_MAX, -DBL_MAX}) == INFINITY);
  CHECK(sum(0.F, {FLT_MAX, FLT_MAX, -INFINITY}) == -INFINITY);
  CHECK(std::isnan(sum(0.0, {INFINITY, -INFINITY})));
  CHECK(std::isnan(sum(INFINITY, {1, -INFINITY})));
  CHECK(std::isnan(sum(0.F, {1, NAN})));
  CHECK(!std::signbit(sum(0.0, {-1, 1})));
}

POLICY_TEST("exact_plus converts nothing before it adds, and rounds straight to the output's type") {
  const buffer<double> doubles(where, std::vector<double>{1, 0x1p-24, 0x1p-80});
  CHECK(gpuprim::reduce(policy, doubles.begin(), doubles.end(), 0.F, gpuprim::exact_plus{}) == 1 + 0x1p-23F);
  const buffer<float> floats(where, std::vector<float>{0x1p-100F, 0x1p-149F});
  const buffer<double> wide(where, 1);
  gpuprim::transform_reduce_into(policy, floats.begin(), floats.end(), wide.begin(), doubled{}, 0.F,
                                 gpuprim::exact_plus{});
  CHECK_HOLDS(wide, {0x1p-99 + 0x1p-148});
  CHECK(gpuprim::reduce(policy, floats.begin(), floats.end(), 0x1p-150, gpuprim::exact_plus{}) ==
        0x1p-100 + 0x1p-149 + 0x1p-150);
}

POLICY_TEST("exact_plus serves segments and axes") {
  const exact_matrix<float> floats(exact_float_sums());
  const buffer<float> rows(where, floats.by_row);
  const buffer<float> of_segments(where, floats.rows);
  gpuprim::segmented_reduce(policy, rows.begin(), rows.end(), gpuprim::equal_segments(floats.cols), of_segments.begin(),
                            0.F, gpuprim::exact_plus{});
  CHECK_HOLDS(of_segments, floats.sums);

  const exact_matrix<double> doubles(exact_double_sums());
  const buffer<double> columns(where, doubles.by_column);
  const buffer<double> of_columns(where, doubles.rows);
  gpuprim::reduce_along(policy, strided({doubles.cols, doubles.rows}).over<2>(columns.begin()), gpuprim::axes{0},
                        of_columns.begin(), 0.0, gpuprim::exact_plus{});
  CHECK_HOLDS(of_columns, doubles.sums);
}

POLICY_TEST("exact_plus serves bins") {
  check_exact_bins<float>(policy, exact_float_sums());
  check_exact_bins<double>(policy, exact_double_sums());
}

GPU_TEST("and so many samples that each of tuned's threads takes several at a time") {
  check_exact_bins<float>(gpuprim::any_policy{gpuprim::tuned}, exact_float_sums(), sized(13'000, 700'000));
  check_exact_bins<double>(gpuprim::any_policy{gpuprim::tuned}, exact_double_sums(), sized(13'000, 700'000));
}

POLICY_TEST("exact_plus keeps infinities and NaN to their bins") {
  const std::vector<std::vector<float>> special{{INFINITY}, {-INFINITY, FLT_MAX}, {INFINITY, -INFINITY}, {NAN}, {}};
  const int64_t each = sized(2000, 200'000);
  for (const int64_t spacing : {1, 1009}) {
    std::vector<int> keys(5 * each);
    std::vector<float> values(5 * each, 1);
    for (int64_t i = 0; i < 5 * each; ++i) {
      keys[i] = static_cast<int>(i % 5 * spacing);
    }
    for (int bin = 0; bin < 5; ++bin) {
      for (std::size_t i = 0; i < special[bin].size(); ++i) {
        values[bin + 5 * i * (each - 1)] = special[bin][i]; // first and last, for different blocks
      }
    }
    const buffer<int> samples(where, keys);
    const buffer<float> in(where, values);
    const buffer<float> out(where, 4 * spacing + 1);
    gpuprim::reduce_by_bin(policy, samples.begin(), samples.end(), in.begin(), gpuprim::index_bins(4 * spacing + 1),
                           out.begin(), 0.F, gpuprim::exact_plus{});
    const std::vector<float> sums = out.read();
    const auto sum_of = [&](int64_t bin) { return sums[bin * spacing]; };
    CHECK(sum_of(0) == INFINITY);
    CHECK(sum_of(1) == -INFINITY);
    CHECK(std::isnan(sum_of(2)));
    CHECK(std::isnan(sum_of(3)));
    CHECK(sum_of(4) == static_cast<float>(each));
  }
}
