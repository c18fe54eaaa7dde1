// Policies of a user's own: strategies written outside the library, and built-in ones with other blocks.
#include "../support/operands.cuh"
#include "../support/serial_strategies.cuh"
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <cuda/std/mdspan>

#include <map>

using namespace test;

namespace {

struct double_in_place {
  __host__ __device__ int operator()(int& x) const { return x *= 2; }
};

struct is_odd_int {
  __host__ __device__ bool operator()(int x) const { return x % 2 != 0; }
};

template <class Policy>
void check_primitives(const Policy& policy, int64_t rows) {
  INFO(std::string(policy.name()));
  constexpr int64_t cols = 67;
  test::random generator;
  const auto values = generator.integers<int>(rows * cols, -3, 40);
  const buffer<int> in(place::device, values, generator.misalignment());
  const buffer<int> out(place::device, rows * cols, generator.misalignment());

  std::vector<int> doubled = values;
  std::for_each(doubled.begin(), doubled.end(), double_in_place{});
  gpuprim::transform(policy, in.begin(), in.end(), out.begin(), double_in_place{});
  CHECK_HOLDS(out, doubled);

  CHECK(gpuprim::reduce(policy, in.begin(), in.end(), 5) == serial_fold(values, 5, std::plus<>{}));
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), out.begin());
  CHECK_HOLDS(out, serial_inclusive_scan<int>(values, std::plus<>{}));

  std::vector<int> counts(30);
  for (int bin = 0; bin < 30; ++bin) {
    counts[bin] = static_cast<int>(std::count(values.begin(), values.end(), bin));
  }
  const buffer<int> counted(place::device, 30);
  gpuprim::histogram(policy, in.begin(), in.end(), gpuprim::index_bins(30), counted.begin());
  CHECK_HOLDS(counted, counts);

  gpuprim::transpose(policy, in.begin(), out.begin(), rows, cols);
  CHECK_HOLDS(out, serial_transpose(values, rows, cols));
}

template <class Policy>
void check_derived(const Policy& policy) {
  const buffer<int> in(place::device, std::vector<int>{1, 2, 3, 8, 5, 6});
  const buffer<int> out(place::device, 3);
  CHECK(gpuprim::max_element(policy, in.begin(), in.end()) == in.begin() + 3);
  CHECK(gpuprim::copy_if(policy, in.begin(), in.end(), out.begin(), is_odd_int{}) == out.end());
  CHECK_HOLDS(out, {1, 3, 5});
  CHECK(gpuprim::unordered_copy_if(policy, in.begin(), in.end(), out.begin(), is_odd_int{}) == out.end());
  gpuprim::segmented_reduce(policy, in.begin(), in.end(), gpuprim::equal_segments(2), out.begin());
  CHECK_HOLDS(out, {3, 11, 11});
  gpuprim::transpose_in_place(policy, in.begin(), 2, 3);
  CHECK_HOLDS(in, {1, 8, 2, 5, 3, 6});
  gpuprim::exclusive_scan(policy, in.begin(), in.end(), in.begin(), 10);
  CHECK_HOLDS(in, {10, 11, 19, 21, 26, 29});
}

template <int Threads, int Items, class Policy>
void check_block_shape(const Policy& policy) {
  check_primitives(gpuprim::with_items_per_thread<Items>(gpuprim::with_block_size<Threads>(policy)),
                   sized(130, 70'001));
}

constexpr auto reducing = gpuprim::make_policy<serial_reduce>(gpuprim::tuned);

} // namespace

HOST_TEST("a new policy has a name, and keeps its base's stream") {
  static_assert(gpuprim::is_policy_v<decltype(reducing)>);
  CHECK(std::string(reducing.name()) == "serial_reduce");
  constexpr auto few = gpuprim::with_items_per_thread<1>(gpuprim::naive);
  CHECK(std::string(few.name()) == "naive, 1 item");
  CHECK(std::string(gpuprim::with_block_size<1024>(few).name()) == "naive, 1024 threads, 1 item");
  CHECK(gpuprim::detail::policy_access::options_of(
            gpuprim::make_policy<serial_reduce>(gpuprim::with_block_size<64>(few.on(nullptr))))
            .has_stream);
}

GPU_TEST("what a strategy lacks runs as under its base") {
  strategy_calls.clear();
  check_primitives(reducing, 9);
  check_derived(reducing);
  CHECK(strategy_calls == std::map<std::string, int>{{"reduce", 2}});
}

GPU_TEST("a strategy serves the algorithms that derive from it, and may build on another") {
  constexpr auto serial = gpuprim::make_policy<serial_rest>(reducing);
  strategy_calls.clear();
  check_primitives(serial, 9);
  CHECK(strategy_calls ==
        std::map<std::string, int>{{"transform", 1}, {"reduce", 1}, {"scan", 1}, {"histogram", 1}, {"transpose", 1}});
  strategy_calls.clear();
  check_derived(serial);
  CHECK(strategy_calls["scan"] == 3);
  CHECK(strategy_calls["transpose"] == 1);

  using batch = cuda::std::mdspan<int, cuda::std::dextents<int, 3>>;
  const buffer<int> in(place::device, std::vector<int>{1, 2, 3, 4, 5, 6, 7, 8});
  const buffer<int> out(place::device, 8);
  gpuprim::transpose(serial, batch(in.begin(), 2, 2, 2), batch(out.begin(), 2, 2, 2));
  CHECK_HOLDS(out, {1, 3, 2, 4, 5, 7, 6, 8});
  CHECK(strategy_calls["transpose"] == 1);
}

GPU_TEST("the built-in policies are right with the smallest and the largest blocks") {
  check_block_shape<32, 3>(gpuprim::naive);
  check_block_shape<32, 1>(gpuprim::shared_memory);
  check_block_shape<1024, 6>(gpuprim::shared_memory);
  check_block_shape<32, 7>(gpuprim::warp_shuffle);
  check_block_shape<1024, 2>(gpuprim::warp_shuffle);
  check_block_shape<32, 1>(gpuprim::tuned);
  check_block_shape<1024, 12>(gpuprim::tuned);
}

#ifndef GPUPRIM_ON_EXECUTOR // which has no registers, and does not count __shared__ variables
namespace {

struct matrix_product {
  __host__ __device__ record<double, 16> operator()(const record<double, 16>& a, const record<double, 16>& b) const {
    record<double, 16> product{};
    for (int i = 0; i < 64; ++i) {
      product.parts[i / 4] += a.parts[i / 16 * 4 + i % 4] * b.parts[i % 4 * 4 + i / 4 % 4];
    }
    return product;
  }
};

template <class Out>
__global__ void both_kinds_of_shared_kernel(Out out) {
  __shared__ int fixed[100];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[12'287 - threadIdx.x] = 21;
  __syncthreads();
  out[0] = fixed[0] + dynamic[12'287];
}

struct with_both_kinds_of_shared {
  static constexpr const char* name = "both";

  template <class In, class Out, class T, class Op>
  static void reduce(gpuprim::strategy_call call, In /*in*/, int64_t /*size*/, Out out, T /*init*/, Op /*op*/) {
    gpuprim::launch(call, both_kinds_of_shared_kernel<Out>, {1, 1, 48 * 1024}, out);
  }
};

} // namespace

GPU_TEST("the largest naive block has registers for a heavy operator") {
  const record<double, 16> shear{{1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
  const buffer<record<double, 16>> in(place::device, std::vector(5000, shear));
  constexpr auto policy = gpuprim::with_block_size<1024>(gpuprim::naive);
  CHECK(gpuprim::reduce(policy, in.begin(), in.end(), shear, matrix_product{}).parts[1] == 5001);
  gpuprim::inclusive_scan(policy, in.begin(), in.end(), in.begin(), matrix_product{});
  CHECK(in.read().back().parts[1] == 5000);
}

GPU_TEST("launch makes room for a kernel's own shared variables") {
  const buffer<int> in(place::device, std::vector<int>{1});
  constexpr auto policy = gpuprim::make_policy<with_both_kinds_of_shared>(gpuprim::tuned);
  INFO(std::string(policy.name()));
  CHECK(gpuprim::reduce(policy, in.begin(), in.end()) == 42);
}
#endif
