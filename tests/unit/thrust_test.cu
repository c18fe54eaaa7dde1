// A port from Thrust changes only the namespace: each call here is made in both, and must give the same.
#include "../support/ported.cuh"

#include <thrust/complex.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>
#include <thrust/transform_scan.h>

using namespace test;
using namespace thrust::placeholders; // NOLINT(bugprone-reserved-identifier): Thrust's names

namespace {

using two_ints = thrust::tuple<int, int>;

struct add_tuples {
  __host__ __device__ two_ints operator()(const two_ints& left, const two_ints& right) const {
    return {thrust::get<0>(left) + thrust::get<0>(right), thrust::get<1>(left) + thrust::get<1>(right)};
  }
};

struct second_is_positive {
  template <class Tuple>
  __host__ __device__ bool operator()(Tuple both) const {
    return thrust::get<1>(both) > 0;
  }
};

struct as_complex {
  __host__ __device__ thrust::complex<double> operator()(int x) const { return {1.0 * x, -2.0 * x}; }
};

struct as_pair {
  __host__ __device__ thrust::pair<int, int> operator()(int x) const { return {x % 7, x}; }
};

template <class Vector, class Policy>
void check_families(const Policy& policy) {
  operands<Vector> data;
  auto& [generator, size, keys, x, a, b] = data;
  const auto as_pair_of_ends = [](thrust::pair<typename Vector::iterator, typename Vector::iterator> ends) {
    return ends;
  };
  const thrust::plus<int> plus;

  CHECK_PORTS(as_is, transform_if(policy, x.begin(), x.end(), a.begin(), 2 * _1, _1 > 0));
  CHECK_PORTS(as_is, transform_if(policy, x.begin(), x.end(), x.begin(), keys.begin(), a.begin(), _1 * _2, _1 == 1));
  CHECK_PORTS(as_is, inner_product(policy, x.begin(), x.end(), keys.begin(), 3, _1 + _2, _1 - _2));
  CHECK_PORTS(as_is, count_if(policy, x.begin(), x.end(), _1 % 3 == 0));
  CHECK_PORTS(as_is, max_element(policy, x.begin(), x.end()));
  CHECK_PORTS(as_pair_of_ends, minmax_element(policy, x.begin(), x.end()));
  CHECK_PORTS(as_is, transform_inclusive_scan(policy, x.begin(), x.end(), a.begin(), -_1, plus));
  CHECK_PORTS(as_is, transform_exclusive_scan(policy, x.begin(), x.end(), a.begin(), -_1, 4, plus));
  CHECK_PORTS(as_pair_of_ends, reduce_by_key(policy, keys.begin(), keys.end(), x.begin(), a.begin(), b.begin()));
  CHECK_PORTS(as_is, inclusive_scan_by_key(policy, keys.begin(), keys.end(), x.begin(), a.begin()));
  CHECK_PORTS(as_is, exclusive_scan_by_key(policy, keys.begin(), keys.end(), x.begin(), a.begin(), 5));
  CHECK_PORTS(as_is, copy_if(policy, x.begin(), x.end(), keys.begin(), a.begin(), _1 == 1));
}

__global__ void fill_slowly(int* cell) {
  for (int i = 0; i < 1000; ++i) {
    __nanosleep(100'000);
  }
  *cell = 5;
}

} // namespace

HOST_TEST("thrust::host and thrust::seq run on the host") {
  check_families<thrust::host_vector<int>>(thrust::seq);
  const std::vector<int> values{1, 2, 3};
  CHECK(gpuprim::reduce(thrust::host, values.begin(), values.end()) == 6);
}

GPU_TEST("each of Thrust's families ports, with placeholders") {
  check_families<thrust::device_vector<int>>(thrust::device);
}

GPU_TEST("so do calls without a policy, on tuples, pairs, complex numbers and device_ptr") {
  operands<thrust::device_vector<int>> data;
  auto& [generator, size, keys, x, a, b] = data;
  data.reset();
  const auto in = thrust::make_zip_iterator(keys.begin(), x.begin());
  const auto out = thrust::make_zip_iterator(a.begin(), b.begin());
  const thrust::device_ptr<int> first = x.data();
  const auto second_end = [](auto ends) { return ends.second; };

  CHECK_PORTS(as_is, copy_if(in, in + size, out, second_is_positive{}));
  CHECK_PORTS(as_is, min_element(in, in + size));
  CHECK_PORTS(second_end, reduce_by_key(in, in + size, in, thrust::make_discard_iterator(), out,
                                        thrust::equal_to<two_ints>{}, add_tuples{}));
  CHECK_PORTS(as_is, transform_reduce(first, first + size, as_complex{}, thrust::complex<double>{}, _1 + _2));
  CHECK_PORTS(as_is, transform_reduce(first, first + size, as_pair{}, thrust::make_pair(0, 0),
                                      thrust::maximum<thrust::pair<int, int>>{}));
  CHECK(gpuprim::count(first, first + size, x[0]) == thrust::count(first, first + size, int{x[0]}));
}

GPU_TEST("segments give what Thrust gives for runs of keys") {
  operands<thrust::device_vector<int>> data;
  auto& [generator, size, keys, x, a, b] = data;
  const thrust::host_vector<int> key_of = keys;
  std::vector<int> starts{0};
  for (int i = 1; i <= size; ++i) {
    if (i == size || key_of[i] != key_of[i - 1]) {
      starts.push_back(i);
    }
  }
  const thrust::device_vector<int> offsets(starts.begin(), starts.end());
  const gpuprim::offset_segments runs(offsets.begin(), offsets.end());
  const auto outputs_of = [&](auto call) {
    data.reset();
    call(data.x, data.a);
    return data.outputs();
  };

  data.reset();
  thrust::reduce_by_key(thrust::device, keys.begin(), keys.end(), x.begin(), b.begin(), a.begin());
  b.assign(keys.begin(), keys.end());
  const auto totals = data.outputs();
  CHECK((totals ==
         outputs_of([&](auto& in, auto& out) { gpuprim::segmented_reduce(in.begin(), in.end(), runs, out.begin()); })));

  thrust::inclusive_scan_by_key(thrust::device, keys.begin(), keys.end(), x.begin(), a.begin());
  const auto prefixes = data.outputs();
  CHECK((prefixes == outputs_of([&](auto& in, auto& out) {
           gpuprim::segmented_inclusive_scan(in.begin(), in.end(), runs, out.begin());
         })));
}

GPU_TEST("the sorts port too") {
  operands<thrust::device_vector<int>> data;
  const auto outputs_of = [&](auto sort) {
    data.a = data.x;
    data.b = data.keys;
    sort(data.a.begin(), data.a.end(), data.b.begin());
    return data.outputs();
  };
  CHECK(outputs_of([](auto... range) { gpuprim::stable_sort_by_key(range..., thrust::greater<int>{}); }) ==
        outputs_of([](auto... range) { thrust::stable_sort_by_key(range..., thrust::greater<int>{}); }));
  CHECK(outputs_of([](auto first, auto last, auto) {
          gpuprim::stable_sort(thrust::device, first, last, _1 / 8 < _2 / 8);
        }) == outputs_of([](auto first, auto last, auto) {
          thrust::stable_sort(thrust::device, first, last, _1 / 8 < _2 / 8);
        }));
  CHECK(gpuprim::is_sorted_until(data.a.begin(), data.a.end()) ==
        thrust::is_sorted_until(data.a.begin(), data.a.end()));
}

GPU_TEST("par.on(stream) takes its turn in the stream and waits, and par_nosync does not wait") {
  const stream queue;
  const buffer<int> cell(place::device, std::vector<int>{0});
  const auto double_it = [&](const auto& policy) {
    gpuprim::transform(policy, cell.begin(), cell.end(), cell.begin(), 2 * _1);
  };
  double_it(thrust::cuda::par); // loads the kernel

  fill_slowly<<<1, 1, 0, queue.get()>>>(cell.begin());
  double_it(thrust::cuda::par.on(queue.get()));
  CHECK(cudaStreamQuery(queue.get()) == cudaSuccess);
  CHECK_HOLDS(cell, {10});

  cudaGraph_t captured = nullptr; // a call that waited would throw
  REQUIRE(cudaStreamBeginCapture(queue.get(), cudaStreamCaptureModeGlobal) == cudaSuccess);
  CHECK_NOTHROW(double_it(thrust::cuda::par_nosync.on(queue.get())));
  REQUIRE(cudaStreamEndCapture(queue.get(), &captured) == cudaSuccess);
  cudaGraphDestroy(captured);
  CHECK_HOLDS(cell, {10});

  std::allocator<char> unused;
  double_it(thrust::cuda::par(unused).on(queue.get()));
  CHECK_HOLDS(cell, {20});
}
