// Memory moves in 32-byte sectors, so a warp pays for every sector that it touches, however little of it it uses.
#include "tools.cuh"

namespace lab {
namespace {

__global__ void strided_copy_kernel(const float* in, int in_stride, float* out, int out_stride) {
  out[thread_rank() * out_stride] = in[thread_rank() * in_stride];
}

struct access {
  int start;
  int stride;
};

double copy_rate(const array<float>& in, const array<float>& out, int64_t size, access from, access to) {
  out.poison();
  const double rate = rate_of(2 * size * 4, [&] {
    strided_copy_kernel<<<blocks_for(size), block_threads>>>(in.data() + from.start, from.stride, out.data() + to.start,
                                                             to.stride);
  });
  require_each(size, "a copy", [=, copied = out.data()] __device__(int64_t i) {
    return copied[to.start + i * to.stride] == value_at(from.start + i * from.stride);
  });
  return rate;
}

__global__ void add_matrices_kernel(const float* a, const float* b, float* sum, int side, bool x_is_column) {
  const int64_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const int64_t y = blockIdx.y * blockDim.y + threadIdx.y;
  const int64_t i = x_is_column ? y * side + x : x * side + y;
  sum[i] = a[i] + b[i];
}

double add_rate(int side, bool x_is_column) {
  const int64_t size = int64_t{side} * side;
  const array<float> a(size);
  const array<float> b(size);
  const array<float> sum(size);
  const double rate = rate_of(3 * size * 4, [&] {
    add_matrices_kernel<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(a.data(), b.data(), sum.data(), side, x_is_column);
  });
  require_each(size, "a sum of matrices",
               [sums = sum.data()] __device__(int64_t i) { return sums[i] == 2 * value_at(i); });
  return rate;
}

} // namespace

panels coalescing() {
  // Allocated once: just after gigabytes have been freed, kernels run slower for a while.
  const int64_t size = sized(1 << 15, 1 << 29);
  const array<float> in(size);
  const array<float> out(size);

  panel strides{"Copying floats with a stride", "stride", "useful GB/s"};
  for (const int stride : {1, 2, 4, 8, 16, 32}) {
    strides.add("strided reads", stride, copy_rate(in, out, size / 32, {0, stride}, {0, 1}));
    strides.add("strided writes", stride, copy_rate(in, out, size / 32, {0, 1}, {0, stride}));
  }
  panel offsets{"Copying from or to a misaligned start", "floats past a cache line", "GB/s"};
  for (const int start : {0, 1, 4, 8, 12, 16, 24, 31, 32}) {
    offsets.add("misaligned reads", start, copy_rate(in, out, size / 8, {start, 1}, {0, 1}));
    offsets.add("misaligned writes", start, copy_rate(in, out, size / 8, {0, 1}, {start, 1}));
  }
  panel matrices{"Adding two row-major matrices", "threadIdx.x picks", "GB/s"};
  matrices.add("a + b", "the column", add_rate(sized(64, 8192), true));
  matrices.add("a + b", "the row", add_rate(sized(64, 8192), false));
  return {strides, offsets, matrices};
}

} // namespace lab
