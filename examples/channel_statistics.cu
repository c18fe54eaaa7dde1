// A batch of half-precision images goes from NHWC to NCHW, and each channel gets its mean and variance.
// The calls are captured once in a CUDA graph, which is then replayed on each new batch.
#include <gpuprim/axes.cuh>

#include <cuda/std/mdspan>

#include <cstdio>

namespace {

constexpr int images = 8;
constexpr int side = 224;
constexpr int channels = 3;
constexpr int size = images * side * side * channels;

struct moments {
  float count;
  float mean;
  float squared_deviations;
};

// Chan's formula, which does not cancel as a sum of squares would.
struct merge {
  __device__ moments operator()(const moments& a, const moments& b) const {
    const float count = a.count + b.count;
    const float step = b.mean - a.mean;
    const float share = b.count / count;
    return {count, a.mean + step * share, a.squared_deviations + b.squared_deviations + step * step * a.count * share};
  }
};

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw gpuprim::error(status, "in the example");
  }
}

template <class T>
T* managed_array(int count) {
  T* data = nullptr;
  check(cudaMallocManaged(&data, count * sizeof(T)));
  return data;
}

void enqueue(cudaStream_t stream, const __half* pixels_first, __half* channels_first, moments* of_channels) {
  const auto policy = gpuprim::tuned.on(stream);
  const cuda::std::mdspan nhwc(pixels_first, images, side, side, channels);
  const cuda::std::mdspan nchw(channels_first, images, channels, side, side);
  gpuprim::permute(policy, nhwc, nchw, gpuprim::axes{0, 3, 1, 2});

  const auto of_one = [] __device__(__half x) { return moments{1, __half2float(x), 0}; };
  gpuprim::transform_reduce_along(policy, nchw, gpuprim::axes{0, 2, 3}, of_channels, of_one, moments{},
                                  gpuprim::commutative(merge{}));
}

} // namespace

int main() try {
  auto* const nhwc = managed_array<__half>(size);
  auto* const nchw = managed_array<__half>(size);
  auto* const of_channels = managed_array<moments>(channels);

  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamCreate(&stream));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue(stream, nhwc, nchw, of_channels);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&runnable, graph));

  for (int batch = 0; batch < 2; ++batch) {
    for (int i = 0; i < size; ++i) { // channel c has stripes of 100 * batch and 2 * (c + 1) more
      const int stripe = i / channels % 2;
      nhwc[i] = __int2half_rn(100 * batch + 2 * stripe * (i % channels + 1));
    }
    check(cudaGraphLaunch(runnable, stream));
    check(cudaStreamSynchronize(stream));
    for (int c = 0; c < channels; ++c) {
      std::printf("batch %d, channel %d: mean %.2f, variance %.2f\n", batch, c, of_channels[c].mean,
                  of_channels[c].squared_deviations / of_channels[c].count);
    }
  }
} catch (const std::exception& failure) {
  static_cast<void>(std::fprintf(stderr, "%s\n", failure.what()));
  return 1;
}
