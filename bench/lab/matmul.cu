// A matrix product uses each element n times. A tile in shared memory fetches it n / 32 times, and cuBLAS also keeps
// tiles in registers. Then the transfers to and from the host cost more than the product.
#include "tools.cuh"

#include <cublas_v2.h>

namespace lab {
namespace {

constexpr int tile_side = 32;

__global__ void __launch_bounds__(tile_side* tile_side)
    global_product_kernel(const float* a, const float* b, float* c, int n) {
  const unsigned row = blockIdx.y * tile_side + threadIdx.y;
  const unsigned col = blockIdx.x * tile_side + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < n; ++k) {
    sum += a[row * n + k] * b[k * n + col];
  }
  c[row * n + col] = sum;
}

__global__ void __launch_bounds__(tile_side* tile_side)
    tiled_product_kernel(const float* a, const float* b, float* c, int n) {
  __shared__ float a_tile[tile_side][tile_side];
  __shared__ float b_tile[tile_side][tile_side];
  const unsigned row = blockIdx.y * tile_side + threadIdx.y;
  const unsigned col = blockIdx.x * tile_side + threadIdx.x;
  float sum = 0;
  for (int first = 0; first < n; first += tile_side) {
    a_tile[threadIdx.y][threadIdx.x] = a[row * n + first + threadIdx.x];
    b_tile[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * n + col];
    __syncthreads();
    for (int k = 0; k < tile_side; ++k) {
      sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
    }
    __syncthreads(); // the tiles have been read
  }
  c[row * n + col] = sum;
}

void require_product(const array<float>& c, int n, const std::string& who) {
  require_each(int64_t{n} * n, "the product of " + who, [=, found = c.data()] __device__(int64_t i) {
    int sum = 0;
    for (int64_t k = 0; k < n; ++k) {
      sum += value_at(i / n * n + k) * value_at(k * n + i % n);
    }
    return found[i] == sum;
  });
}

// By the host's clock: both factors up, the product, and the result down.
double seconds_with_transfers(const array<float>& a, const array<float>& b, const array<float>& c, bool pinned,
                              const std::function<void()>& multiply) {
  std::vector<float> on_host = a.read(); // both factors have these values
  const std::size_t count = on_host.size();
  const std::size_t bytes = count * sizeof(float);
  on_host.resize(2 * count);
  bench::check_cuda(pinned ? cudaHostRegister(on_host.data(), 2 * bytes, cudaHostRegisterDefault) : cudaSuccess);
  const double seconds = seconds_of(
      [&] {
        bench::check_cuda(cudaMemcpy(a.data(), on_host.data(), bytes, cudaMemcpyHostToDevice));
        bench::check_cuda(cudaMemcpy(b.data(), on_host.data(), bytes, cudaMemcpyHostToDevice));
        multiply();
        bench::check_cuda(cudaMemcpy(on_host.data() + count, c.data(), bytes, cudaMemcpyDeviceToHost));
      },
      bench::side::host);
  bench::check_cuda(pinned ? cudaHostUnregister(on_host.data()) : cudaSuccess);
  require(std::vector<float>(on_host.begin() + count, on_host.end()) == c.read(), "a transfer");
  return seconds;
}

} // namespace

panels matmul() {
  cublasHandle_t handle = nullptr;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("cuBLAS did not start");
  }
  const std::shared_ptr<void> owner(handle, cublasDestroy);
  panel speed{"Multiplying square f32 matrices", "side", "TFLOP/s"};
  panel transfers{"cuBLAS, with the transfers to and from the host", "side", "TFLOP/s"};

  for (int n = 256; n <= sized(256, 4096); n *= 2) {
    const array<float> a(int64_t{n} * n);
    const array<float> b(int64_t{n} * n);
    const array<float> c(int64_t{n} * n);
    const double teraflop = 2e-12 * n * n * n;
    const auto add = [&](const char* series, const std::function<void()>& multiply) {
      c.poison();
      speed.add(series, n, teraflop / seconds_of(multiply));
      require_product(c, n, series);
    };
    const auto by_cublas = [&] { // which is column-major, so the factors swap
      const float one = 1;
      const float zero = 0;
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b.data(), n, a.data(), n, &zero, c.data(), n);
    };
    const dim3 blocks(n / tile_side, n / tile_side);
    const dim3 threads(tile_side, tile_side);
    add("global memory", [&] { global_product_kernel<<<blocks, threads>>>(a.data(), b.data(), c.data(), n); });
    add("shared tiles", [&] { tiled_product_kernel<<<blocks, threads>>>(a.data(), b.data(), c.data(), n); });
    add("cuBLAS", by_cublas);

    transfers.add("no transfers", n, speed.points.back().y);
    transfers.add("pinned memory", n, teraflop / seconds_with_transfers(a, b, c, true, by_cublas));
    transfers.add("pageable memory", n, teraflop / seconds_with_transfers(a, b, c, false, by_cublas));
    require_product(c, n, "cuBLAS after transfers");
  }
  return {speed, transfers};
}

} // namespace lab
