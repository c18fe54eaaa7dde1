// The promises about types, iterators, graphs and scratch, for the algorithms that are built on the five primitives.
// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own switches
#define __CUDA_NO_HALF_OPERATORS__
#define __CUDA_NO_HALF_CONVERSIONS__
// NOLINTEND(bugprone-reserved-identifier)

#include "../support/graph.hpp"
#include "../support/operands.cuh"
#include "../support/resource.hpp"
#include "../support/segments.hpp"

#include <gpuprim/gpuprim.cuh>

#include <cuda/std/functional>
#include <cuda/std/iterator>

#include <functional>

using namespace test;

namespace {

// Has no default constructor.
template <int Words>
struct number {
  int words[Words];

  __host__ __device__ explicit number(int value) {
    for (int& word : words) {
      word = value;
    }
  }
  [[nodiscard]] __host__ __device__ int get() const { return words[Words - 1]; }
  __host__ __device__ bool operator==(const number& other) const { return get() == other.get(); }
};

// Neither can be assigned, or called when const.
// NOLINTBEGIN(readability-make-member-function-const)
struct awkward_add {
  const int factor = 1;

  template <int Words>
  __host__ __device__ number<Words> operator()(const number<Words>& a, const number<Words>& b) {
    return number<Words>(a.get() + factor * b.get());
  }
};

struct awkward_test {
  const int divisor = 2;

  template <int Words>
  __host__ __device__ bool operator()(const number<Words>& x) {
    return x.get() % divisor == 0;
  }
};
// NOLINTEND(readability-make-member-function-const)

// The values are their own keys, in runs of 7. No call waits, so all can be captured.
template <class T>
struct pipeline {
  static constexpr int length = 7;

  place where;
  int runs;
  int size = runs * length;
  std::vector<T> values = test::random().vector_of(size, [i = 0]() mutable { return T(i++ / length); });
  buffer<T> in{where, values};
  buffer<T> turned{where, values};
  buffer<T> prefixes{where, size};
  buffer<T> totals{where, runs};
  buffer<T> keys{where, runs};
  buffer<T> key_totals{where, runs};
  buffer<T> kept{where, runs / 2 * length};
  buffer<int> counts{where, 2};

  template <class Policy>
  void enqueue(const Policy& policy) const {
    const gpuprim::equal_segments segments(length);
    gpuprim::segmented_reduce(policy, in.begin(), in.end(), segments, totals.begin(), T(0), awkward_add{});
    gpuprim::segmented_inclusive_scan(policy, in.begin(), in.end(), segments, prefixes.begin(), awkward_add{});
    gpuprim::reduce_by_key_into(policy, in.begin(), in.end(), in.begin(), keys.begin(), key_totals.begin(),
                                counts.begin(), cuda::std::equal_to<>{}, awkward_add{});
    gpuprim::copy_if_into(policy, in.begin(), in.end(), kept.begin(), counts.begin() + 1, awkward_test{});
  }

  void check() const {
    const auto expected = serial_segments<T>(values, offsets_by(size, [] { return length; }), {}, awkward_add{});
    CHECK_HOLDS(totals, expected.totals);
    CHECK_HOLDS(prefixes, expected.inclusive);
    CHECK_HOLDS(key_totals, expected.totals);
    CHECK_HOLDS(keys, test::random().vector_of(runs, [i = 0]() mutable { return T(i++); }));
    CHECK_HOLDS(kept, test::random().vector_of(size / 2, [i = 0]() mutable { return T(i++ / length * 2); }));
    CHECK_HOLDS(counts, {runs, size / 2});
  }
};

using small = number<3>;

} // namespace

POLICY_TEST("types need no default constructor, and functors no assignment or const call") {
  const pipeline<small> work{where, 4000};
  work.enqueue(policy);
  work.check();
}

// From 129 bytes up, tuned's segments and keys are those of warp_shuffle.
GPU_TEST("elements may be as large as 1 KiB") {
  const pipeline<number<256>> work{place::device, 200};
  work.enqueue(gpuprim::tuned);
  work.check();
}

GPU_POLICY_TEST("calls that do not wait can be captured, and the graph outlives release_scratch") {
  const stream queue;
  const pipeline<small> work{where, 40'000};
  const graph replay(queue, [&] {
    work.enqueue(policy.on(queue));
    gpuprim::transpose_in_place(policy.on(queue), work.turned.begin(), work.runs, work.length);
  });
  replay.launch(queue);
  queue.wait();
  CHECK_HOLDS(work.turned, serial_transpose(work.values, work.runs, work.length));
  gpuprim::release_scratch();
  replay.launch(queue);
  queue.wait();
  work.check();
}

GPU_TEST("tuned scratch stays below 1% of the input plus 1 MiB, and in place below a fifteenth") {
  const pipeline<small> work{place::device, static_cast<int>(sized(20'000, 2'000'000))};
  const std::size_t bytes = work.size * sizeof(small);
  counting_resource resource;
  work.enqueue(gpuprim::tuned.with(resource));
  work.check();
  CHECK(resource.total_bytes < bytes / 100 + (1 << 20));

  counting_resource for_transpose;
  gpuprim::transpose_in_place(gpuprim::tuned.with(for_transpose), work.turned.begin(), work.runs, work.length);
  CHECK(for_transpose.total_bytes < bytes / 15 + (1 << 20));
  CHECK(resource.live.size() + for_transpose.live.size() == 0);
}

GPU_TEST("halves, reverse iterators and device lambdas work without a policy") {
  const auto halves = [](std::vector<float> values) {
    std::vector<__half> rounded(values.size());
    std::transform(values.begin(), values.end(), rounded.begin(), __float2half);
    return rounded;
  };
  const buffer<__half> in(place::device, halves({1, 1, 2048, 1, 1, 3}));
  const buffer<__half> out(place::device, halves({0, 0, 0, 0, 0, 0}));
  const auto backwards = cuda::std::make_reverse_iterator(out.end());
  const gpuprim::equal_segments thirds(2);
  const auto is_large = [] __device__(__half x) { return __half2float(x) > 2; };
  const auto negated = [] __device__(__half x) { return -__half2float(x); };
  const auto quartered = [] __device__(__half x) -> double { return __half2float(x) / 4; };

  gpuprim::segmented_exclusive_scan(in.begin(), in.end(), thirds, backwards);
  CHECK_HOLDS(out, halves({1, 0, 2048, 0, 1, 0}));
  gpuprim::segmented_reduce(in.begin() + 2, in.end() - 1, gpuprim::equal_segments(3), out.begin());
  CHECK_HOLDS(out, halves({2050, 0, 2048, 0, 1, 0})); // in half precision, 2048 + 1 is 2048
  gpuprim::inclusive_scan_by_key(in.begin(), in.end(), in.begin(), out.begin());
  CHECK_HOLDS(out, halves({1, 2, 2048, 1, 2, 3}));
  gpuprim::transpose_in_place(backwards, 2, 2);
  CHECK_HOLDS(out, halves({1, 2, 2048, 2, 1, 3}));
  CHECK(gpuprim::copy_if(in.begin(), in.end(), backwards, is_large) == backwards + 2);
  CHECK_HOLDS(out, halves({1, 2, 2048, 2, 3, 2048}));
  gpuprim::transform_if(in.begin(), in.end(), out.begin(), negated, is_large);
  CHECK_HOLDS(out, halves({1, 2, -2048, 2, 3, -3}));
  CHECK(gpuprim::max_element(in.begin(), in.end()) == in.begin() + 2);
  CHECK(gpuprim::count_if(in.begin(), in.end(), is_large) == 2);

  // Only the second lambda tells the host its result's type.
  const buffer<int> sums(place::device, 6);
  gpuprim::transform_inclusive_scan(in.begin(), in.end(), out.begin(), negated, std::plus<>{});
  CHECK_HOLDS(out, halves({-1, -2, -2050, -2051, -2052, -2055}));
  gpuprim::transform_inclusive_scan(in.begin(), in.end(), sums.begin(), quartered, std::plus<>{});
  CHECK_HOLDS(sums, {0, 0, 512, 512, 513, 513});
}
