// Policies as values, and bad arguments: each is refused by name, before anything is written.
#include "../support/test.cuh"

#include <gpuprim/gpuprim.cuh>

#include <cfloat>
#include <cmath>

using namespace test;

namespace {

struct twice {
  __host__ __device__ int operator()(int x) const { return 2 * x; }
};

struct difference_of {
  __host__ __device__ int operator()(int a, int b) const { return a - b; }
};

} // namespace

static_assert(gpuprim::is_policy_v<decltype(gpuprim::host)> && gpuprim::is_policy_v<const gpuprim::any_policy&>);
static_assert(gpuprim::is_policy_v<decltype(gpuprim::naive.on(nullptr))> && !gpuprim::is_policy_v<int*>);

HOST_TEST("policies have names, and any_policy finds them") {
  std::string names;
  for (const gpuprim::any_policy& policy : gpuprim::gpu_policies()) {
    names += std::string(policy.name()) + " ";
    CHECK((gpuprim::any_policy{policy.name()} == policy));
  }
  CHECK(names == "naive shared_memory warp_shuffle tuned ");
  CHECK(std::string(gpuprim::host.name()) == "host");
  CHECK((gpuprim::any_policy{} == gpuprim::tuned.on(0))); // NOLINT(modernize-use-nullptr): the literal must work
  CHECK((gpuprim::any_policy{std::string("naive")} != gpuprim::tuned));
  CHECK_REFUSED("\"fast\"; the names are naive, shared_memory, warp_shuffle, tuned", gpuprim::any_policy{"fast"});
}

POLICY_TEST("bad ranges are refused") {
  const buffer<int> in(where, std::vector<int>(10, 1));
  const buffer<int> out(where, 10);
  int* const null = nullptr;
  const gpuprim::index_bins bins(4);

  CHECK_REFUSED("last - first is -10", gpuprim::reduce(policy, in.end(), in.begin()));
  CHECK_REFUSED("last - first is -10", gpuprim::inclusive_scan(policy, in.end(), in.begin(), out.begin()));
  CHECK_REFUSED("last - first is -10", gpuprim::transform(policy, in.end(), in.begin(), out.begin(), twice{}));
  CHECK_REFUSED("last - first is -10", gpuprim::histogram(policy, in.end(), in.begin(), bins, out.begin()));

  CHECK_REFUSED("out is a null pointer, with 1 ", gpuprim::reduce_into(policy, in.begin(), in.end(), null));
  CHECK_REFUSED("out is a null pointer, with 10 ", gpuprim::exclusive_scan(policy, in.begin(), in.end(), null));
  CHECK_REFUSED("first2 is a null pointer",
                gpuprim::transform(policy, in.begin(), in.end(), null, out.begin(), difference_of{}));
  CHECK_REFUSED("weights is a null pointer",
                gpuprim::weighted_histogram(policy, in.begin(), in.end(), null, bins, out.begin()));
  CHECK_REFUSED("in is a null pointer", gpuprim::transpose(policy, null, out.begin(), 2, 5));

  int* const odd = reinterpret_cast<int*>(reinterpret_cast<char*>(out.begin()) + 1);
  CHECK_REFUSED("is not aligned to the 4 bytes", gpuprim::inclusive_scan(policy, in.begin(), in.begin() + 2, odd));

  CHECK_REFUSED("rows is -2", gpuprim::transpose(policy, in.begin(), out.begin(), -2, 5));
  CHECK_REFUSED("cols is 18446744073709551615", gpuprim::transpose(policy, in.begin(), out.begin(), 2, SIZE_MAX));
  CHECK_REFUSED("rows x cols overflows",
                gpuprim::transpose(policy, in.begin(), out.begin(), int64_t{1} << 32, int64_t{1} << 32));
  CHECK_REFUSED("size in bytes overflows",
                gpuprim::transpose(policy, in.begin(), out.begin(), int64_t{1} << 31, int64_t{1} << 31));
  CHECK(out.is_untouched());

  CHECK(gpuprim::reduce(policy, null, null, 7) == 7);
  CHECK(gpuprim::inclusive_scan(policy, null, null, null) == nullptr);
}

POLICY_TEST("an output that overlaps an input is refused") {
  const buffer<int> data(where, 20);
  int* const first = data.begin();
  const gpuprim::index_bins bins(4);

  CHECK_REFUSED("overlaps first", gpuprim::transform(policy, first, first + 10, first + 1, twice{}));
  CHECK_REFUSED("overlaps first2", gpuprim::transform(policy, first, first + 5, first + 1, first, difference_of{}));
  CHECK_REFUSED("overlaps first", gpuprim::inclusive_scan(policy, first + 9, first + 19, first));
  CHECK_REFUSED("overlaps first", gpuprim::reduce_into(policy, first, first + 10, first + 9));
  CHECK_REFUSED("overlaps in", gpuprim::transpose(policy, first, first, 4, 4));
  CHECK_REFUSED("overlaps first", gpuprim::histogram(policy, first, first + 10, bins, first + 9));
  CHECK_REFUSED("overlaps weights", gpuprim::weighted_histogram(policy, first, first + 2, first + 10, bins, first + 8));
  CHECK_REFUSED("overlaps edges",
                gpuprim::histogram(policy, first, first + 2, gpuprim::edge_bins(first + 10, first + 15), first + 14));
  CHECK(data.is_untouched());
}

HOST_TEST("work in place needs elements of one size") {
  std::vector<int> data(10);
  CHECK_REFUSED("elements of one size", gpuprim::transform(gpuprim::host, data.begin(), data.end(),
                                                           reinterpret_cast<char*>(data.data()), twice{}));
}

HOST_TEST("bad bins are refused") {
  using gpuprim::even_bins;
  CHECK_REFUSED("the count of bins is 0", even_bins(0, 0, 1));
  CHECK_REFUSED("the count of bins is -3", gpuprim::index_bins(-3));
  CHECK_REFUSED("lower 5, upper 5): lower must be below upper", even_bins(4, 5, 5));
  CHECK_REFUSED("lower 1.5, upper -1): lower must be below upper", even_bins(4, 1.5F, -1.F));
  CHECK_REFUSED("lower must be below upper", even_bins(4, 0.0, double{NAN}));
  CHECK_REFUSED("the width upper - lower is not a normal number", even_bins(4, -DBL_MAX, DBL_MAX));
  CHECK_REFUSED("the width upper - lower is not a normal number", even_bins(4, 0.F, INFINITY));
  CHECK_REFUSED("the step (upper - lower) / count is not a normal number", even_bins(4, 0.0, DBL_MIN));
  CHECK_REFUSED("does not fit in 64 bits", even_bins(4, -1, UINT64_MAX));

  const std::vector<float> edges{0, 2, 1};
  std::vector<int> counts{7, 7};
  CHECK_REFUSED("the count of edges is 1", gpuprim::edge_bins(edges.begin(), edges.begin() + 1));
  CHECK_REFUSED("edges[2] is below",
                gpuprim::histogram(gpuprim::host, edges.begin(), edges.end(),
                                   gpuprim::edge_bins(edges.begin(), edges.end()), counts.begin()));
  CHECK(counts == std::vector<int>{7, 7});
}

GPU_POLICY_TEST("host memory is refused, unless the GPU can reach it") {
#ifdef GPUPRIM_ON_EXECUTOR
  executor::let_kernels_reach_host_memory(false);
#endif
  int reachable = 0;
  REQUIRE(cudaDeviceGetAttribute(&reachable, cudaDevAttrPageableMemoryAccess, 0) == cudaSuccess);
  const std::vector<int> values{1, 2, 3};
  if (reachable != 0) {
    CHECK(gpuprim::reduce(policy, values.begin(), values.end()) == 6);
  } else {
    CHECK_REFUSED("use gpuprim::host", gpuprim::reduce(policy, values.begin(), values.end()));
  }
#ifdef GPUPRIM_ON_EXECUTOR
  executor::let_kernels_reach_host_memory(true);
#endif
}

GPU_POLICY_TEST("an earlier CUDA error neither fails a call nor is cleared by it") {
  const buffer<int> data(where, std::vector<int>(50'000, 2));
  gpuprim::release_scratch();
  REQUIRE(cudaSetDevice(9999) == cudaErrorInvalidDevice);
  gpuprim::inclusive_scan(policy, data.begin(), data.end(), data.begin());
  CHECK(gpuprim::reduce(policy, data.begin(), data.begin() + 3) == 12);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

GPU_TEST("every call works without a policy") {
  const buffer<int> in(place::device, std::vector<int>{0, 1, 1, 2});
  const buffer<int> out(place::device, 4);
  const gpuprim::index_bins bins(4);
  const auto holds_after = [&](const int* end, const std::vector<int>& expected) {
    return end == out.end() && out.read() == expected;
  };

  CHECK(holds_after(gpuprim::transform(in.begin(), in.end(), out.begin(), twice{}), {0, 2, 2, 4}));
  CHECK(holds_after(gpuprim::transform(in.begin(), in.end(), out.begin(), out.begin(), difference_of{}),
                    {0, -1, -1, -2}));
  CHECK(holds_after(gpuprim::inclusive_scan(in.begin(), in.end(), out.begin()), {0, 1, 2, 4}));
  CHECK(holds_after(gpuprim::inclusive_scan(in.begin(), in.end(), out.begin(), 1, std::plus<>{}), {1, 2, 3, 5}));
  CHECK(holds_after(gpuprim::exclusive_scan(in.begin(), in.end(), out.begin()), {0, 0, 1, 2}));
  CHECK(holds_after(gpuprim::exclusive_scan(in.begin(), in.end(), out.begin(), 1), {1, 1, 2, 3}));
  CHECK(holds_after(gpuprim::transpose(in.begin(), out.begin(), 2, 2), {0, 1, 1, 2}));
  CHECK(holds_after(gpuprim::histogram(in.begin(), in.end(), bins, out.begin()), {1, 2, 1, 0}));
  CHECK(holds_after(gpuprim::histogram_add(in.begin(), in.end(), bins, out.begin()), {2, 4, 2, 0}));
  CHECK(holds_after(gpuprim::weighted_histogram(in.begin(), in.end(), in.begin(), bins, out.begin()), {0, 2, 2, 0}));
  CHECK(
      holds_after(gpuprim::weighted_histogram_add(in.begin(), in.end(), in.begin(), bins, out.begin()), {0, 4, 4, 0}));

  CHECK(gpuprim::reduce(in.begin(), in.end(), 1) == 5);
  CHECK(gpuprim::transform_reduce(in.begin(), in.end(), twice{}, 1, std::plus<>{}) == 9);
  gpuprim::reduce_into(in.begin(), in.end(), out.begin());
  gpuprim::reduce_into(in.begin(), in.end(), out.begin() + 1, 1);
  gpuprim::transform_reduce_into(in.begin(), in.end(), out.begin() + 2, twice{}, 1, std::plus<>{});
  CHECK_HOLDS(out, {4, 5, 9, 0});
}
