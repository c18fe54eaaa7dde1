// The parts of the executor that gpuprim's own kernels do not reach.
// With an argument, it runs a kernel that would hang a GPU.
#include <cstdio>
#include <string>
#include <vector>

namespace {

template <class... Parameters, class... Arguments>
void run(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, Arguments... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(blocks);
  config.blockDim = dim3(threads);
  cudaLaunchKernelEx(&config, kernel, arguments...);
}

// Each block must find its static shared memory poisoned, and keep it to itself while others run.
__global__ void static_shared_kernel(unsigned* errors) {
  __shared__ unsigned slots[64];
  atomicAdd(errors, slots[threadIdx.x] == 0xcdcdcdcdU ? 0U : 1U);
  slots[threadIdx.x] = blockIdx.x * 64 + threadIdx.x;
  __syncthreads();
  atomicAdd(errors, slots[63 - threadIdx.x] == blockIdx.x * 64 + 63 - threadIdx.x ? 0U : 1U);
}

// Even and odd lanes work apart.
__global__ void partial_masks_kernel(unsigned* errors) {
  const unsigned lane = threadIdx.x;
  const unsigned mask = 0x55555555U << lane % 2;
  const bool right = __shfl_sync(mask, lane, static_cast<int>(lane + 2)) == (lane + 2) % 32 &&
                     __ballot_sync(mask, lane < 8) == (mask & 0xffU) && __all_sync(mask, true) &&
                     __match_any_sync(mask, lane / 16) == (mask & 0xffffU << lane / 16 * 16);
  atomicAdd(errors, right ? 0U : 1U);
}

__global__ void diverging_kernel() {
  if (threadIdx.x < 40) {
    __syncthreads();
  }
}

__global__ void grid_barrier_kernel(unsigned* arrived) {
  atomicAdd(arrived, 1U);
  while (atomicAdd(arrived, 0U) < gridDim.x) {
    __nanosleep(0);
  }
}

} // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  unsigned counter = 0;
  if (arguments.empty()) {
    for (int round = 0; round < 20; ++round) {
      run(static_shared_kernel, 9, 64, &counter);
      run(partial_masks_kernel, 2, 32, &counter);
    }
    std::printf("%u errors\n", counter);
    return counter == 0 ? 0 : 1;
  }
  if (arguments[0] == "diverge") {
    run(diverging_kernel, 1, 64);
  } else {
    run(grid_barrier_kernel, 100, 1, &counter);
  }
}
