// Every algorithm over a sweep of element and key sizes, on the card that GPUPRIM_CARD names.
#include "../support/card.hpp"
#include "../support/every_algorithm.cuh"
#include "../support/resource.hpp"

using namespace test;

namespace {

// The number stands at both ends, so that a lost part shows.
template <int Bytes>
struct of_size {
  using part = std::conditional_t<Bytes % 4 == 0, unsigned, std::uint8_t>; // nvcc takes minutes over 1,024 parts
  static constexpr int last = Bytes / sizeof(part) - 1;

  part parts[last + 1] = {};

  __host__ __device__ explicit of_size(int number) { parts[0] = parts[last] = static_cast<std::uint8_t>(number); }
  [[nodiscard]] __host__ __device__ int get_number() const {
    return parts[0] == parts[last] ? static_cast<int>(parts[0]) : -1;
  }
  __host__ __device__ of_size operator+(const of_size& other) const {
    return of_size(get_number() + other.get_number());
  }
  __host__ __device__ bool operator==(const of_size& other) const { return get_number() == other.get_number(); }
  __host__ __device__ bool operator<(const of_size& other) const { return get_number() < other.get_number(); }
};

// More than two of the largest tiles.
int64_t elements_of(int bytes) {
  return std::min<int64_t>(sized(120'000, 8'000'000) / bytes, sized(40'000, 3'000'000));
}

template <int... Bytes>
void check_element_sizes() {
  (check_every_algorithm<of_size<Bytes>>(gpuprim::tuned, place::device, elements_of(Bytes)), ...);
}

template <int ValueBytes, int... KeyBytes>
void check_key_sizes() {
  (check_by_key<of_size<ValueBytes>, of_size<KeyBytes>>(gpuprim::tuned, place::device,
                                                        elements_of(ValueBytes + KeyBytes)),
   ...);
}

struct is_zero {
  __host__ __device__ bool operator()(int x) const { return x == 0; }
};

} // namespace

GPU_TEST("tuned runs at every element size") { check_element_sizes<1, 2, 8, 24, 128, 1024>(); }

GPU_TEST("and at every size of key") {
  check_key_sizes<1, 16, 24, 31>();
  check_key_sizes<2, 30>();
  check_key_sizes<4, 128>();
  check_key_sizes<100, 4>();
}

GPU_TEST("the strategy that needs shared memory runs at the largest size") {
  check_every_algorithm<of_size<1024>>(gpuprim::shared_memory, place::device, 100);
}

GPU_TEST("a multiprocessor holds two blocks of each large tile") {
  REQUIRE(chosen_card() != nullptr);
  constexpr int size = 540'000; // where scan turns to large tiles
  const buffer<int> in(place::device, std::vector<int>(size, 1));
  const buffer<int> out(place::device, size);
  const buffer<int> keys(place::device, size);
  const int* const first = in.begin();
  const int* const last = first + 30'000;

  gpuprim::inclusive_scan(in.begin(), in.end(), out.begin());
  CHECK(last_resident_blocks >= 2);
  CHECK(out.read().back() == size);
  gpuprim::segmented_inclusive_scan(first, last, gpuprim::equal_segments(100), out.begin());
  CHECK(last_resident_blocks >= 2);
  gpuprim::inclusive_scan_by_key(first, last, first, out.begin());
  CHECK(last_resident_blocks >= 2);
  gpuprim::reduce_by_key(first, last, first, keys.begin(), out.begin());
  CHECK(last_resident_blocks >= 2);
  gpuprim::copy_if(first, last, out.begin(), is_zero{});
  CHECK(last_resident_blocks >= 2);

  const std::vector<int> pairs = test::random().any_bits<int>(40'000);
  const buffer<int> interleaved(place::device, pairs);
  const buffer<int> planes(place::device, 40'000);
  gpuprim::transpose(interleaved.begin(), planes.begin(), 20'000, 2);
  CHECK(last_resident_blocks >= 2);
  CHECK_HOLDS(planes, serial_transpose(pairs, 20'000, 2));
}

GPU_TEST("short tiles keep the scratch of a reduce by key below 1% of its input") {
  const int64_t size = sized(3'000, 400'000);
  const element_buffer<of_size<100>> values(place::device, size);
  const element_buffer<of_size<100>> sums(place::device, 1);
  const element_buffer<of_size<4>> keys(place::device, size);
  const element_buffer<of_size<4>> unique(place::device, 1);
  counting_resource resource;
  gpuprim::reduce_by_key(gpuprim::tuned.with(resource), keys.begin(), keys.end(), values.begin(), unique.begin(),
                         sums.begin());
  CHECK(resource.total_bytes <= size * 104 / 100 + 512);
}
