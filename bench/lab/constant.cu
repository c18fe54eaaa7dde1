// Constant memory hands one word to a whole warp at once, but serves different words one by one. Global memory has a
// cache that does both. Here the vector of a matrix-vector product lies in either.
#include "tools.cuh"

#include <gpuprim/parts.cuh>

namespace lab {
namespace {

constexpr int longest_vector = 16'384; // all of constant memory
__constant__ float constant_vector[longest_vector];

// The matrix is column-major, so that it is read coalesced. All lanes want the same element of the vector.
template <bool InConstant>
__global__ void thread_per_row_kernel(const float* matrix, const float* vector, int64_t rows, int cols, float* out) {
  float sum = 0;
#pragma unroll 16
  for (int col = 0; col < cols; ++col) {
    sum += matrix[col * rows + thread_rank()] * (InConstant ? constant_vector[col] : vector[col]);
  }
  out[thread_rank()] = sum;
}

// The matrix is row-major. Each lane wants another element of the vector.
template <bool InConstant>
__global__ void warp_per_row_kernel(const float* matrix, const float* vector, int64_t /*rows*/, int cols, float* out) {
  const int64_t row = thread_rank() / 32;
  float sum = 0;
#pragma unroll 8
  for (int col = static_cast<int>(threadIdx.x % 32); col < cols; col += 32) {
    sum += matrix[row * cols + col] * (InConstant ? constant_vector[col] : vector[col]);
  }
  sum = gpuprim::warp_reduce(sum);
  if (threadIdx.x % 32 == 0) {
    out[row] = sum;
  }
}

using product_kernel = void (*)(const float*, const float*, int64_t, int, float*);

double product_rate(product_kernel kernel, int threads_per_row, int cols) {
  const int64_t rows = sized(256, 1 << 17);
  const array<float> matrix(rows * cols);
  const array<float> vector(cols);
  const array<float> out(rows);
  bench::check_cuda(
      cudaMemcpyToSymbol(constant_vector, vector.data(), cols * sizeof(float), 0, cudaMemcpyDeviceToDevice));
  const double rate = rate_of(rows * cols * 4, [&] {
    kernel<<<blocks_for(rows * threads_per_row), block_threads>>>(matrix.data(), vector.data(), rows, cols, out.data());
  });
  require_each(rows, "a matrix-vector product", [=, found = out.data()] __device__(int64_t row) {
    int sum = 0;
    for (int col = 0; col < cols; ++col) {
      sum += value_at(threads_per_row == 1 ? col * rows + row : row * cols + col) * value_at(col);
    }
    return found[row] == sum;
  });
  return rate;
}

} // namespace

panels constant() {
  panel same{"A thread per row: lanes read the same element", "length of the vector", "GB/s of the matrix"};
  panel different{"A warp per row: lanes read different elements", "length of the vector", "GB/s of the matrix"};
  for (const int cols : {256, 1024, 4096, longest_vector}) {
    same.add("constant memory", cols, product_rate(thread_per_row_kernel<true>, 1, cols));
    same.add("global memory", cols, product_rate(thread_per_row_kernel<false>, 1, cols));
    different.add("constant memory", cols, product_rate(warp_per_row_kernel<true>, 32, cols));
    different.add("global memory", cols, product_rate(warp_per_row_kernel<false>, 32, cols));
  }
  return {same, different};
}

} // namespace lab
