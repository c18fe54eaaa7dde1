// One small use of each primitive under each policy, and of each further kernel of tuned, to be built with many
// compilers and flags.
//
//   every_primitive <host|gpu>
#include <gpuprim/thrust.cuh>

#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/host_vector.h>

#include <cfloat>
#include <cstdio>
#include <string>

#ifdef EXPECTED_THRUST_VERSION
static_assert(THRUST_VERSION / 100 == EXPECTED_THRUST_VERSION, "another CCCL was found than was asked for");
#endif
static_assert(std::is_same_v<gpuprim::detail::input_t<thrust::device_vector<int>::iterator>, const int*>);
static_assert(gpuprim::detail::operation_v<thrust::maximum<int>> == gpuprim::detail::operation::maximum);

namespace {

struct decrement {
  __host__ __device__ float operator()(float x) const { return x - 1; }
};

template <class Floats, class Counts, class Policy>
bool is_right(const Policy& policy) {
  constexpr int rows = 2100;
  constexpr int cols = 2051;
  Floats data(rows * cols, 1.F);
  Floats turned(rows * cols);
  gpuprim::inclusive_scan(policy, data.begin(), data.end(), data.begin());
  gpuprim::transform(policy, data.begin(), data.end(), data.begin(), decrement{});
  gpuprim::transpose(policy, data.begin(), turned.begin(), rows, cols);
  const float largest = gpuprim::reduce(policy, turned.begin(), turned.end(), 0.F, thrust::maximum<float>{});

  // Subnormal samples, which --use_fast_math would like to take for zero.
  const std::vector<float> tiny{-FLT_TRUE_MIN, -FLT_MIN / 2, 0, FLT_TRUE_MIN, 0.75F};
  const Floats samples(tiny.begin(), tiny.end());
  Counts counts(2);
  gpuprim::histogram(policy, samples.begin(), samples.end(), gpuprim::even_bins(2, -1.F, 1.F), counts.begin());

  const float exact = gpuprim::reduce(policy, samples.begin(), samples.end() - 1, 0.F, gpuprim::exact_plus{});
  const bool right = exact == -FLT_MIN / 2 && turned[1] == cols && turned[rows] == 1 && largest == rows * cols - 1 &&
                     counts[0] == 2 && counts[1] == 3;
  if (!right) {
    std::printf("%s is wrong\n", policy.name());
  }
  return right;
}

struct is_positive {
  __host__ __device__ bool operator()(int x) const { return x > 0; }
};

template <class Ints, class Policy>
bool are_derived_right(const Policy& policy) {
  constexpr int side = 200;
  Ints data(side * side, 1);
  Ints out(side * side);
  Ints keys(side * side);
  gpuprim::segmented_exclusive_scan(policy, data.begin(), data.end(), gpuprim::equal_segments(side), data.begin());
  gpuprim::transpose_in_place(policy, data.begin(), side, side); // each element is now its row's number
  const auto ends = gpuprim::reduce_by_key(policy, data.begin(), data.end(), data.begin(), keys.begin(), out.begin());
  const bool has_runs = ends.second - out.begin() == side && out[3] == 3 * side;
  gpuprim::segmented_reduce(policy, data.begin(), data.end(), gpuprim::offset_segments(out.begin(), ends.second),
                            keys.begin());
  return has_runs && keys[3] == 3 * side &&
         gpuprim::copy_if(policy, data.begin(), data.end(), out.begin(), is_positive{}) == out.end() - side;
}

// The keys are subnormal.
template <class Floats, class Policy>
bool is_sort_right(const Policy& policy) {
  for (const int size : {1000, 1'000'000}) {
    std::vector<float> falling(size);
    for (int i = 0; i < size; ++i) {
      falling[i] = FLT_TRUE_MIN * static_cast<float>(size - i);
    }
    Floats keys(falling.begin(), falling.end());
    gpuprim::sort(policy, keys.begin(), keys.end(), thrust::less<float>{});
    if (keys[0] != falling[size - 1] || keys[size - 2] != falling[1]) {
      return false;
    }
  }
  return true;
}

} // namespace

int main(int argc, char** argv) try {
  bool right = is_right<thrust::host_vector<float>, thrust::host_vector<int>>(gpuprim::host);
  right &= are_derived_right<thrust::host_vector<int>>(thrust::host);
  const int digits[] = {1, 2, 3};
  const auto add = thrust::placeholders::_1 + thrust::placeholders::_2; // in CUDA 12.4, it takes no temporary
  right &= gpuprim::reduce(gpuprim::host, digits, digits + 3, 4, add) == 10;
  if (argc > 1 && std::string(argv[1]) == "gpu") {
    right &= are_derived_right<thrust::device_vector<int>>(thrust::device);
    right &= is_sort_right<thrust::device_vector<float>>(thrust::device);
    for (const gpuprim::any_policy& policy : gpuprim::gpu_policies()) {
      right &= is_right<thrust::device_vector<float>, thrust::device_vector<int>>(policy);
    }
  }
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::puts(failure.what());
  return 1;
}
