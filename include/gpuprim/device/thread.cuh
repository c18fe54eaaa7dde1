// Where a thread is. All grids and blocks have one dimension.
#pragma once

#include <gpuprim/support/config.cuh>

namespace gpuprim::detail {

__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_index() { return static_cast<int>(threadIdx.x / warp_size); }
__device__ inline int block_index() { return static_cast<int>(blockIdx.x); }
__device__ inline int block_size() { return static_cast<int>(blockDim.x); }
__device__ inline int block_count() { return static_cast<int>(gridDim.x); }

__device__ inline index_t grid_rank() { return index_t{block_index()} * block_size() + thread_index(); }
__device__ inline index_t grid_size() { return index_t{block_count()} * block_size(); }

// For __launch_bounds__: the blocks that fill a multiprocessor, so that the compiler leaves registers for all of them.
__host__ __device__ constexpr int blocks_that_fill(int threads) {
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
  return 2048 / threads;
#else
  return 1024 / threads;
#endif
}

// One of `count` equal parts of the work.
struct share {
  int index;
  int count;
};

// Called between two looks at memory that another block is about to write.
__device__ inline void back_off() { __nanosleep(0); }

} // namespace gpuprim::detail
