// The kernels of the weighted histogram.
#include "../support/histograms.hpp"
#include "../support/test.cuh"

#include <gpuprim/histogram.cuh>

#include <algorithm>

using namespace test;

namespace {

template <class Field>
struct sum_and_double {
  Field sum = 0;
  Field doubled = 0;

  sum_and_double() = default;
  __host__ __device__ explicit sum_and_double(Field value) : sum(value), doubled(2 * value) {}

  __host__ __device__ sum_and_double operator+(const sum_and_double& other) const {
    sum_and_double both = *this;
    both.sum += other.sum;
    both.doubled += other.doubled;
    return both;
  }
};

using two_sums = sum_and_double<int>;    // fits a compare-and-swap only where it happens to be aligned
using wide_sum = sum_and_double<double>; // neither a hardware atomic nor a compare-and-swap can add this

template <class Sum, class Policy>
void check_weighted(const Policy& policy, place where, int64_t usual_size) {
  test::random generator;
  for (const int bin_count : {1, 3, 1000, 70'001, 700'001}) {
    INFO(bin_count, " bins of ", sizeof(Sum), " bytes");
    const gpuprim::index_bins bins(bin_count);
    const int64_t size =
        bin_count > 100'000 && sizeof(Sum) == 4 ? bin_count + 1 : usual_size; // enough for private bins
    const auto samples = generator.integers<int>(size, -2, bin_count + 1);
    const auto weights = generator.integers<short>(size, -9, 9);
    const buffer<int> in(where, samples, generator.misalignment());
    const buffer<short> weighting(where, weights, generator.misalignment());
    const buffer<Sum> sums(where, bin_count);
    CHECK(gpuprim::weighted_histogram(policy, in.begin(), in.end(), weighting.begin(), bins, sums.begin()) ==
          sums.end());
    CHECK_HOLDS(sums, serial_histogram<Sum>(samples, bins, weights));
  }
}

template <class Sum>
void check_crowded_weights() {
  test::random generator;
  for (const int bin_count : {2, 300, 5000, 30'000}) {
    const int64_t size = sized(51'000, 2'200'000) + generator.between(0, 999);
    auto samples = generator.integers<int>(size, -1, bin_count);
    // A third stay as they are, a third are sorted, and of the last third most are one value.
    std::sort(samples.begin() + size / 3, samples.end());
    std::generate(samples.end() - size / 3, samples.end(),
                  [&] { return generator.between(0, 3) > 0 ? 1 : static_cast<int>(generator.between(0, bin_count)); });
    INFO(bin_count, " bins of ", sizeof(Sum), " bytes");
    const auto weights = generator.integers<short>(size, -9, 9);
    const buffer<int> in(place::device, samples, generator.misalignment());
    const buffer<short> weighting(place::device, weights, generator.misalignment());
    const buffer<Sum> sums(place::device, bin_count);
    const gpuprim::index_bins bins(bin_count);
    gpuprim::weighted_histogram(in.begin(), in.end(), weighting.begin(), bins, sums.begin());
    CHECK_HOLDS(sums, serial_histogram<Sum>(samples, bins, weights));
  }
}

// Adds to the sums of a first call, so that both forms are checked.
template <class Sum>
void check_spreads_of_weights(int64_t size, int bin_count) {
  test::random generator;
  const gpuprim::index_bins bins(bin_count);
  for (const spread kind : all_spreads) {
    INFO(size, " samples of spread ", static_cast<int>(kind), ", ", bin_count, " bins of ", sizeof(Sum), " bytes");
    const auto samples = samples_of(generator, kind, size, bin_count);
    const auto weights =
        generator.vector_of(size, [&] { return static_cast<Sum>(static_cast<int>(generator.between(-3, 3))); });
    const buffer<int> in(place::device, samples, generator.misalignment());
    const buffer<Sum> weighting(place::device, weights, generator.misalignment());
    const buffer<Sum> sums(place::device, bin_count);
    const int64_t half = size / 2;
    gpuprim::weighted_histogram(in.begin(), in.begin() + half, weighting.begin(), bins, sums.begin());
    gpuprim::weighted_histogram_add(in.begin() + half, in.end(), weighting.begin() + half, bins, sums.begin());
    CHECK_HOLDS(sums, serial_histogram<Sum>(samples, bins, weights));
  }
}

} // namespace

GPU_TEST("tuned adds weights in very many bins, however the samples are spread") {
  const int64_t size = sized(100'001, 5'000'001);
  const auto bin_count = static_cast<int>(sized(70'001, 700'001));
  check_spreads_of_weights<float>(size, bin_count);
  check_spreads_of_weights<int>(size, bin_count);
  check_spreads_of_weights<float>(sized(200'001, 9'000'001), static_cast<int>(sized(20'001, 100'001))); // two windows
  check_spreads_of_weights<two_sums>(size / 3, bin_count / 2 - 2000);
  check_spreads_of_weights<wide_sum>(size / 20, bin_count);
}

GPU_TEST("tuned adds short weights to wider sums in very many bins") {
  test::random generator;
  const int64_t size = sized(100'001, 5'000'001);
  const gpuprim::index_bins bins(sized(100'001, 700'001));
  const auto samples = generator.integers<int>(size, -1, bins.count());
  const auto weights = generator.integers<short>(size, -9, 9);
  const buffer<int> in(place::device, samples, 1);
  const buffer<short> weighting(place::device, weights, 3);
  const buffer<float> sums(place::device, bins.count());
  gpuprim::weighted_histogram(in.begin(), in.end(), weighting.begin(), bins, sums.begin());
  CHECK_HOLDS(sums, serial_histogram<float>(samples, bins, weights));
}

GPU_TEST("tuned adds a few weights of any type, however the samples are spread") {
  for (const int64_t size : {int64_t{2}, int64_t{999}, sized(30'001, 300'001)}) {
    for (const int bin_count : {2, 100, 3000}) {
      check_spreads_of_weights<two_sums>(size, bin_count);
      check_spreads_of_weights<wide_sum>(size, bin_count);
    }
  }
  check_spreads_of_weights<int>(sized(120'001, 1'000'001), 300);
}

GPU_TEST("tuned merges a few weights in a table before they reach their bins, however the samples are spread") {
  for (const int bin_count : {2, 600, 70'001}) {
    check_spreads_of_weights<float>(sized(13'001, 1'000'001), bin_count);
  }
  check_spreads_of_weights<two_sums>(sized(13'001, 600'001), 200'001);
}

GPU_TEST("tuned adds weights that are too few to give each block a whole tile, or just enough for one") {
  for (const int64_t size : {sized(100'001, 2'000'001), sized(160'001, 5'500'001)}) {
    check_spreads_of_weights<float>(size, 1500);
  }
}

POLICY_TEST("weighted_histogram adds in the type of its sums") {
  check_weighted<float>(policy, where, sized(5001, 1'000'001));
  check_weighted<short>(policy, where, sized(5001, 100'001));
  check_weighted<wide_sum>(policy, where, sized(1001, 5001));
}

GPU_TEST("tuned adds weights in crowded and sorted bins, with and without a hardware atomic") {
  check_crowded_weights<float>();
  check_crowded_weights<two_sums>();
  check_crowded_weights<wide_sum>();
}

GPU_TEST("wide sums in several windows end where a count on the device says") {
  const int64_t size = sized(200'001, 9'000'001);
  const gpuprim::index_bins bins(sized(5000, 20'000));
  std::vector<int> samples = test::random().integers<int>(size, 0, bins.count() - 1);
  const buffer<int> in(place::device, samples);
  const buffer<short> weights(place::device, std::vector<short>(size, 3));
  const buffer<wide_sum> sums(place::device, bins.count());
  for (const int64_t count : {size / 3, int64_t{5}}) {
    const buffer<int64_t> used(place::device, std::vector{count});
    gpuprim::weighted_histogram(in.begin(), gpuprim::up_to(in.end(), used.begin()), weights.begin(), bins,
                                sums.begin());
    samples.resize(count);
    CHECK_HOLDS(sums, serial_histogram<wide_sum>(samples, bins, std::vector<short>(count, 3)));
  }
}

GPU_TEST("sums of 8 bytes may be aligned to 4") {
  const std::vector<int> samples = test::random().integers<int>(3000, 0, 4999);
  const std::vector<short> weights(samples.size(), 3);
  const gpuprim::index_bins bins(5000);
  const std::vector<two_sums> expected = serial_histogram<two_sums>(samples, bins, weights);
  std::vector<int> fields;
  for (const two_sums& one : expected) {
    fields.insert(fields.end(), {one.sum, one.doubled});
  }
  const buffer<int> in(place::device, samples);
  const buffer<short> weighting(place::device, weights);
  for (const int misalignment : {0, 1}) {
    const buffer<int> sums(place::device, 2 * bins.count(), misalignment);
    gpuprim::weighted_histogram(in.begin(), in.end(), weighting.begin(), bins,
                                reinterpret_cast<two_sums*>(sums.begin()));
    CHECK_HOLDS(sums, fields);
  }
}
