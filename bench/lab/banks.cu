// Shared memory has 32 banks of 4-byte words. Lanes that want different words of one bank take turns, so a stride
// costs gcd(stride, 32) passes: one, if it is odd.
#include "tools.cuh"

#include <gpuprim/parts.cuh>

#include <numeric>

namespace lab {
namespace {

constexpr int longest_stride = 33;
constexpr int loading_warps = 32;
constexpr int loads_each = 512;

__global__ void strided_loads_kernel(int stride, int* sums, gpuprim::stopwatch watch) {
  __shared__ int words[32 * longest_stride];
  for (int i = static_cast<int>(threadIdx.x); i < 32 * longest_stride; i += static_cast<int>(blockDim.x)) {
    words[i] = i;
  }
  __syncthreads();
  const volatile int& mine = words[threadIdx.x % 32 * stride];
  int sum = 0;
  watch.start();
#pragma unroll 32
  for (int i = 0; i < loads_each; ++i) {
    sum += mine;
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  watch.stop();
}

double cycles_per_load(int stride) {
  constexpr int threads = 32 * loading_warps;
  const array<int> sums(threads);
  gpuprim::kernel_timer timer(threads);
  for (int run = 0; run < 2; ++run) { // the first fetches the code
    timer.reset();
    strided_loads_kernel<<<1, threads>>>(stride, sums.data(), timer.stopwatch());
  }
  require_each(threads, "sums of shared words",
               [=, found = sums.data()] __device__(int64_t i) { return found[i] == i % 32 * stride * loads_each; });
  return timer.summary().maximum / (loading_warps * loads_each);
}

// The tile is written by rows and read by columns, that is, with a stride of Pitch.
template <int Pitch>
__global__ void transpose_tile_kernel(const float* in, float* out, int64_t side) {
  __shared__ float tile[32][Pitch];
  const int64_t top = blockIdx.x * int64_t{32};
  const int64_t left = blockIdx.y * int64_t{32};
#pragma unroll
  for (unsigned step = 0; step < 32; step += 4) {
    tile[threadIdx.y + step][threadIdx.x] = in[(top + threadIdx.y + step) * side + left + threadIdx.x];
  }
  __syncthreads();
#pragma unroll
  for (unsigned step = 0; step < 32; step += 4) {
    out[(left + threadIdx.y + step) * side + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y + step];
  }
}

template <int Pitch>
double transpose_rate(int64_t side) {
  const array<float> in(side * side);
  const array<float> out(side * side);
  const double rate = rate_of(2 * side * side * 4, [&] {
    transpose_tile_kernel<Pitch><<<dim3(side / 32, side / 32), dim3(32, 4)>>>(in.data(), out.data(), side);
  });
  require_each(side * side, "a transpose", [=, turned = out.data()] __device__(int64_t i) {
    return turned[i] == value_at(i % side * side + i / side);
  });
  return rate;
}

} // namespace

panels banks() {
  panel strides{"Loading from shared memory with a stride", "stride in words", "cycles per load of a warp"};
  for (int stride = 1; stride <= longest_stride; ++stride) {
    strides.add("measured", stride, cycles_per_load(stride));
    strides.add("gcd(stride, 32)", stride, std::gcd(stride, 32));
  }
  panel tiles{"Transposing through a tile", "tile", "GB/s"};
  tiles.add("f32", "32 x 32", transpose_rate<32>(sized(64, 8192)));
  tiles.add("f32", "32 x 33, padded", transpose_rate<33>(sized(64, 8192)));
  return {strides, tiles};
}

} // namespace lab
