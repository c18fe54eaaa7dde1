// Readings that are out of range are dropped, and each sensor gets the mean of its others. The number of good readings
// never reaches the host, so both steps fit in one CUDA graph, which is replayed on each new batch.
#include <gpuprim/histogram.cuh>
#include <gpuprim/select.cuh>

#include <thrust/iterator/transform_iterator.h>
#include <thrust/universal_vector.h>

#include <cstdio>

namespace {

constexpr int sensors = 3;
constexpr int readings = 30'000;

struct reading {
  int sensor;
  float value;
};

struct is_in_range {
  __device__ bool operator()(const reading& one) const { return one.value >= 0; }
};

struct by_sensor {
  [[nodiscard]] static int count() { return sensors; }
  __device__ int operator()(const reading& one) const { return one.sensor; }
};

struct running_mean {
  float sum;
  int count;
};

struct as_mean {
  __host__ __device__ running_mean operator()(const reading& one) const { return {one.value, 1}; }
};

struct add_means {
  __device__ running_mean operator()(const running_mean& a, const running_mean& b) const {
    return {a.sum + b.sum, a.count + b.count};
  }
};

void throw_on_failure(cudaError_t status) {
  if (status != cudaSuccess) {
    throw gpuprim::error(status, "in the example");
  }
}

} // namespace

int main() try {
  thrust::universal_vector<reading> batch(readings);
  thrust::universal_vector<reading> kept(readings);
  thrust::universal_vector<int> count(1);
  thrust::universal_vector<running_mean> means(sensors);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  throw_on_failure(cudaStreamCreate(&stream));
  throw_on_failure(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const auto policy = gpuprim::tuned.on(stream);
  gpuprim::copy_if_into(policy, batch.begin(), batch.end(), kept.begin(), count.begin(), is_in_range{});
  gpuprim::reduce_by_bin(policy, kept.begin(), gpuprim::up_to(kept.end(), count.data()),
                         thrust::make_transform_iterator(kept.begin(), as_mean{}), by_sensor{}, means.begin(),
                         running_mean{}, gpuprim::commutative(add_means{}));
  throw_on_failure(cudaStreamEndCapture(stream, &graph));
  throw_on_failure(cudaGraphInstantiate(&runnable, graph));

  for (const int good : {readings, 300}) {
    for (int i = 0; i < readings; ++i) { // sensor s reads 10 * s and 10 * s + 1 in turn
      batch[i] = {i % sensors, static_cast<float>(i < good ? 10 * (i % sensors) + i % 2 : -1)};
    }
    throw_on_failure(cudaGraphLaunch(runnable, stream));
    throw_on_failure(cudaStreamSynchronize(stream));
    std::printf("%d readings:", count[0]);
    for (const running_mean& mean : means) {
      std::printf(" %g", mean.sum / static_cast<float>(mean.count));
    }
    std::puts("");
  }
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return 1;
}
