// Sizes at which 32-bit indices, offsets and counters overflow. These need 24 GiB of GPU memory.
#include "../support/operands.cuh"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <cuda/std/mdspan>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/discard_iterator.h>

#include <memory>

using namespace test;

namespace {

template <class T>
auto device_array(int64_t size) {
  T* data = nullptr;
  REQUIRE(cudaMalloc(&data, size * sizeof(T)) == cudaSuccess);
  REQUIRE(cudaMemset(data, 0xa5, size * sizeof(T)) == cudaSuccess);
  return std::unique_ptr<T, decltype(&cudaFree)>(data, cudaFree);
}

// Filling and checking happen on the GPU, in kernels that owe nothing to the library.
template <class T, class Rule>
__global__ void fill_by_rule(T* data, int64_t size, Rule rule) {
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += int64_t{gridDim.x} * blockDim.x) {
    data[i] = static_cast<T>(rule(i));
  }
}

template <class T, class Rule>
__global__ void flag_breaches(const T* data, int64_t size, Rule rule, int* breached) {
  for (int64_t i = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += int64_t{gridDim.x} * blockDim.x) {
    if (data[i] != static_cast<T>(rule(i))) {
      *breached = 1;
    }
  }
}

template <class T, class Rule>
auto array_by_rule(int64_t size, Rule rule) {
  auto data = device_array<T>(size);
  fill_by_rule<<<4096, 256>>>(data.get(), size, rule);
  return data;
}

template <class T, class Rule>
bool follows(const T* data, int64_t size, Rule rule) {
  const buffer<int> breached(place::device, std::vector<int>{0});
  flag_breaches<<<4096, 256>>>(data, size, rule, breached.begin());
  return breached.read()[0] == 0;
}

struct same {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return x;
  }
};

// Has no period that is a power of two, so a wrapped index shows.
struct residue {
  __host__ __device__ int64_t operator()(int64_t i) const { return i % 251; }
};

struct sum_of_residues {
  __host__ __device__ int64_t operator()(int64_t i) const {
    return i / 251 * (250 * 251 / 2) + i % 251 * (i % 251 + 1) / 2;
  }
};

struct transposed_residue {
  int64_t rows;
  int64_t cols;

  __device__ int64_t operator()(int64_t i) const { return residue{}(i % rows * cols + i / rows); }
};

// Of 251 x cols x 3 elements, with the first two axes swapped.
struct permuted_residue {
  int64_t cols;

  __device__ int64_t operator()(int64_t i) const { return residue{}((i / 3 % 251 * cols + i / 753) * 3 + i % 3); }
};

struct residue_times_row {
  __device__ int64_t operator()(int64_t i) const { return i % 251 * (i / 251 + 1); }
};

constexpr int64_t two_to_32 = int64_t{1} << 32;

} // namespace

LARGE_TEST("transform passes 2^32 bytes and 2^32 elements") {
  const int64_t words = (int64_t{1} << 30) + 1;
  const auto in = array_by_rule<unsigned>(words, same{});
  const auto out = device_array<unsigned>(words);
  gpuprim::transform(policy, in.get(), in.get() + words, out.get(), same{});
  CHECK(follows(out.get(), words, same{}));

  const auto bytes = array_by_rule<std::uint8_t>(two_to_32 + 3, residue{});
  auto* const copy = reinterpret_cast<std::uint8_t*>(out.get());
  gpuprim::transform(policy, bytes.get(), bytes.get() + two_to_32 + 3, copy, same{});
  CHECK(follows(copy, two_to_32 + 3, residue{}));
}

LARGE_TEST("reduce and scan pass 2^32 elements") {
  const int64_t size = two_to_32 + 5;
  const auto ones = thrust::make_constant_iterator(std::uint64_t{1});
  CHECK(gpuprim::reduce(policy, ones, ones + size) == 4'294'967'301U);

  const auto data = array_by_rule<std::uint8_t>(size, residue{});
  CHECK(gpuprim::reduce(policy, data.get(), data.get() + size, int64_t{0}) == sum_of_residues{}(size - 1));
  gpuprim::inclusive_scan(policy, data.get(), data.get() + size, data.get());
  CHECK(follows(data.get(), size, sum_of_residues{}));
  gpuprim::release_scratch();
}

TEST_CASE("exact sums and the calls along axes pass 2^32 elements" * doctest::test_suite("large")) {
  const int64_t size = two_to_32 + 5;
  const auto floats = thrust::make_constant_iterator(0x1.fffffep15F);
  CHECK(gpuprim::reduce(floats, floats + size, 0.0, gpuprim::exact_plus{}) == 0x1.fffffep15 * size); // one rounding
  const auto doubles = thrust::make_constant_iterator(-0x1.fffffffffffffp16);
  CHECK(gpuprim::reduce(doubles, doubles + size, 0.0, gpuprim::exact_plus{}) == *doubles * size);

  // Each of three columns has every residue equally often.
  const int64_t rows = two_to_32 / 753 * 251 + 251;
  const auto data = array_by_rule<std::uint8_t>(3 * rows, residue{});
  const auto out = device_array<std::uint8_t>(3 * rows);
  const buffer<int64_t> sums(place::device, 3);
  gpuprim::reduce_along(cuda::std::mdspan(data.get(), rows, 3), gpuprim::axes{0}, sums.begin(), int64_t{0});
  CHECK_HOLDS(sums, std::vector<int64_t>(3, sum_of_residues{}(rows - 1)));
  gpuprim::permute(cuda::std::mdspan(data.get(), 251, rows / 251, 3), cuda::std::mdspan(out.get(), rows / 251, 251, 3),
                   gpuprim::axes{1, 0, 2});
  CHECK(follows(out.get(), 3 * rows, permuted_residue{rows / 251}));
  gpuprim::inclusive_scan_along(cuda::std::mdspan(data.get(), 3 * rows / 251, 251), 0,
                                cuda::std::mdspan(data.get(), 3 * rows / 251, 251));
  CHECK(follows(data.get(), 3 * rows, residue_times_row{}));
}

LARGE_TEST("one bin counts more than 2^32 samples") {
  const auto bytes = device_array<std::uint8_t>(two_to_32 + 1);
  const buffer<int64_t> counts(where, 256);
  gpuprim::histogram(policy, bytes.get(), bytes.get() + two_to_32 + 1, gpuprim::even_bins(256, 0, 256), counts.begin());
  std::vector<int64_t> expected(256);
  expected[0xa5] = 4'294'967'297;
  CHECK_HOLDS(counts, expected);
}

LARGE_TEST("there may be tens of millions of bins, or more than 2^31") {
  const int64_t many = 28'854'312;
  const auto samples = array_by_rule<int64_t>(many, same{});
  const auto counts = device_array<int>(two_to_32 / 2 + 9);
  gpuprim::histogram(policy, samples.get(), samples.get() + many, gpuprim::index_bins(many), counts.get());
  CHECK(follows(counts.get(), many, [] __device__(int64_t /*bin*/) { return 1; }));

  const buffer<int64_t> last(where, std::vector<int64_t>{two_to_32 / 2 + 8});
  gpuprim::histogram(policy, last.begin(), last.end(), gpuprim::index_bins(two_to_32 / 2 + 9), counts.get());
  CHECK(follows(counts.get(), two_to_32 / 2 + 9, [] __device__(int64_t bin) { return bin == two_to_32 / 2 + 8; }));
}

LARGE_TEST("transpose passes 2^32 elements") {
  const transposed_residue shapes[] = {
      {65'537, 65'539}, {65'552, 65'536}, {3, two_to_32 / 3 + 9}, {two_to_32 / 2 + 1, 2}};
  for (const transposed_residue& shape : shapes) {
    const auto in = array_by_rule<std::uint8_t>(shape.rows * shape.cols, residue{});
    const auto out = device_array<std::uint8_t>(shape.rows * shape.cols);
    gpuprim::transpose(policy, in.get(), out.get(), shape.rows, shape.cols);
    CHECK(follows(out.get(), shape.rows * shape.cols, shape));
  }
}

LARGE_TEST("a transpose in place, and an image, pass 2^32 elements") {
  const transposed_residue shapes[] = {{65'540, 65'540}, {65'537, 65'539}, {two_to_32 / 3 + 9, 3}};
  for (const transposed_residue& shape : shapes) {
    const auto data = array_by_rule<std::uint8_t>(shape.rows * shape.cols, residue{});
    gpuprim::transpose_in_place(policy, data.get(), shape.rows, shape.cols);
    CHECK(follows(data.get(), shape.rows * shape.cols, shape));
  }

  const int side = 40'000;
  const auto image = array_by_rule<std::uint8_t>(int64_t{3} * side * side, [] __device__(int64_t i) { return i % 3; });
  const buffer<int> counts(where, 6);
  gpuprim::histogram(policy, cuda::std::mdspan(image.get(), side, side, 3), gpuprim::even_bins(2, 0, 4),
                     counts.begin());
  CHECK_HOLDS(counts, {side * side, 0, side * side, 0, 0, side * side});
  gpuprim::release_scratch();
}

// Under tuned alone: the naive scan of these would need 128 GiB of scratch.
TEST_CASE("segments, keys and selection pass 2^32 elements" * doctest::test_suite("large")) {
  const int64_t size = two_to_32 + 1000;
  const auto data = array_by_rule<std::uint8_t>(size, residue{});
  std::uint8_t* const first = data.get();
  const auto out = device_array<std::uint8_t>(size);
  const buffer<int64_t> offsets(place::device, std::vector<int64_t>{0, two_to_32 + 5, size});
  const buffer<int64_t> sums(place::device, 2);
  gpuprim::segmented_reduce(first, first + size, gpuprim::offset_segments(offsets.begin(), offsets.end()),
                            sums.begin());
  const int64_t most = sum_of_residues{}(two_to_32 + 4);
  CHECK_HOLDS(sums, {most, sum_of_residues{}(size - 1) - most});

  gpuprim::segmented_inclusive_scan(first, first + size, gpuprim::equal_segments(251), out.get());
  CHECK(follows(out.get(), size, [] __device__(int64_t i) { return sum_of_residues{}(i % 251); }));
  CHECK(gpuprim::reduce_by_key(first, first + size, first, thrust::make_discard_iterator(), out.get()).second ==
        out.get() + size);
  CHECK(follows(out.get(), size, residue{}));

  REQUIRE(cudaMemset(out.get(), 255, size) == cudaSuccess);
  CHECK(gpuprim::copy_if(first, first + size, out.get(), [] __device__(std::uint8_t x) { return x < 251; }) ==
        out.get() + size);
  CHECK(follows(out.get(), size, residue{}));
  REQUIRE(cudaMemset(first + size - 2, 255, 2) == cudaSuccess);
  CHECK(gpuprim::max_element(first, first + size) == first + size - 2);
  gpuprim::release_scratch();
}

LARGE_TEST("a thousand scans of 24-byte structs never tear one") {
  using element = record<std::uint64_t, 3>;
  constexpr int64_t size = 1 << 22;
  const auto values = test::random().any_bits<element>(size);
  const buffer<element> in(where, values);
  const buffer<element> expected(where, serial_inclusive_scan<element>(values, add_parts{}));
  const auto out = device_array<element>(size);
  const auto* const expected_words = reinterpret_cast<const std::uint64_t*>(expected.begin());
  int wrong_runs = 0;
  for (int run = 0; run < 1000; ++run) {
    REQUIRE(cudaMemset(out.get(), 0, size * sizeof(element)) == cudaSuccess);
    gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.get(), add_parts{});
    const auto expected_word = [expected_words] __device__(int64_t i) { return expected_words[i]; };
    wrong_runs += follows(reinterpret_cast<const std::uint64_t*>(out.get()), 3 * size, expected_word) ? 0 : 1;
  }
  CHECK(wrong_runs == 0);
}

namespace {

// Each of the 256 keys comes once in every 256 places. Its value counts those rounds, and so rises if a sort is stable.
constexpr int64_t sorted_rounds = (int64_t{1} << 24) + 3;

struct key_in_round {
  __device__ int64_t operator()(int64_t i) const { return i * 37; }
};
struct number_of_round {
  __device__ int64_t operator()(int64_t i) const { return i / 256; }
};
struct key_after_sort {
  __device__ int64_t operator()(int64_t i) const { return i / sorted_rounds; }
};
struct round_after_sort {
  __device__ int64_t operator()(int64_t i) const { return i % sorted_rounds; }
};
struct byte_less {
  __device__ bool operator()(std::uint8_t a, std::uint8_t b) const { return a < b; }
};

} // namespace

TEST_CASE("the tuned sorts take more than 2^32 elements" * doctest::test_suite("large")) {
  constexpr int64_t size = 256 * sorted_rounds;
  const auto check = [](auto less) {
    const auto keys = array_by_rule<std::uint8_t>(size, key_in_round{});
    const auto values = array_by_rule<std::uint8_t>(size, number_of_round{});
    gpuprim::sort_by_key(keys.get(), keys.get() + size, values.get(), less);
    CHECK(follows(keys.get(), size, key_after_sort{}));
    CHECK(follows(values.get(), size, round_after_sort{}));
  };
  check(gpuprim::default_less{});
  check(byte_less{});

  const auto keys = array_by_rule<std::uint8_t>(size, key_in_round{});
  gpuprim::sort(keys.get(), keys.get() + size);
  CHECK(follows(keys.get(), size, key_after_sort{}));
  gpuprim::release_scratch();
}
