// Every algorithm on the card that GPUPRIM_CARD names. The other cards_ files go on to larger elements and keys, which
// take minutes to compile.
#include "../support/card.hpp"
#include "../support/of_size.cuh"
#include "../support/resource.hpp"

using namespace test;

namespace {

struct is_zero {
  __host__ __device__ bool operator()(int x) const { return x == 0; }
};

} // namespace

GPU_TEST("tuned runs at small element sizes") { check_element_sizes<1, 2, 8, 24>(); }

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
  const int64_t size = int64_t{3'000} * multiprocessor_count(); // a smaller input may draw on the promised MiB
  const element_buffer<of_size<100>> values(place::device, size);
  const element_buffer<of_size<100>> sums(place::device, 1);
  const element_buffer<of_size<4>> keys(place::device, size);
  const element_buffer<of_size<4>> unique(place::device, 1);
  counting_resource resource;
  gpuprim::reduce_by_key(gpuprim::tuned.with(resource), keys.begin(), keys.end(), values.begin(), unique.begin(),
                         sums.begin());
  CHECK(resource.total_bytes <= size * 104 / 100 + 512);
}
