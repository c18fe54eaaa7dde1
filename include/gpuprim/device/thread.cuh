// Where a thread is. The library's own grids and blocks have one dimension.
#pragma once

#include <gpuprim/base/common.cuh>

namespace gpuprim::detail {

__device__ inline int thread_index() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_index() { return static_cast<int>(threadIdx.x / warp_size); }
__device__ inline int block_index() { return static_cast<int>(blockIdx.x); }
__device__ inline int block_size() { return static_cast<int>(blockDim.x); }
__device__ inline int block_count() { return static_cast<int>(gridDim.x); }

// In a group that is either one warp or the whole block.
template <int Threads>
__device__ int rank_among() {
  return Threads == warp_size ? lane_index() : thread_index();
}

__device__ inline index_t grid_rank() { return index_t{block_index()} * block_size() + thread_index(); }
__device__ inline index_t grid_size() { return index_t{block_count()} * block_size(); }

inline constexpr unsigned whole_warp = 0xffffffffU;

// These two tell a collective where a thread is, and which lanes take part if `count` of them hold a value. The
// library's own blocks have one dimension and whole warps.
struct own_block {
  __device__ static int thread() { return thread_index(); }
  __device__ static unsigned lanes(int /*count*/) { return whole_warp; }
};

// A user's block may have three dimensions, and end within a warp.
struct any_block {
  __device__ static int thread() {
    return static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
  }
  __device__ static int size() { return static_cast<int>(blockDim.x * blockDim.y * blockDim.z); }
  __device__ static unsigned lanes(int count) { return count >= warp_size ? whole_warp : (1U << max_of(count, 0)) - 1; }
};

inline namespace GPUPRIM_ABI {

// Caps a block's threads in a debug build. With -G and -rdc a device function may take any number of registers, and
// would not link into a kernel whose large block cannot spare them.
constexpr int large_block(int threads) {
#ifdef __CUDACC_DEBUG__
  return min_of(threads, 256);
#else
  return threads;
#endif
}

// For __launch_bounds__: the blocks that fill a multiprocessor, so that the compiler leaves registers for all of them.
__host__ __device__ constexpr int blocks_that_fill([[maybe_unused]] int threads) {
#ifdef __CUDACC_DEBUG__
  return 1;
#elif defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
  return 2048 / threads;
#else
  return 1024 / threads;
#endif
}

// The same for a kernel whose tuning asks for fewer.
template <class Tuning>
__host__ __device__ constexpr int resident_blocks_of() {
  return min_of(+Tuning::resident_blocks, detail::blocks_that_fill(Tuning::threads));
}

} // namespace GPUPRIM_ABI

// One of `count` equal parts of the work.
struct share {
  int index;
  int count;
};

// The multiprocessor's cycle count. The compiler moves no access to memory across it.
__device__ inline std::int64_t read_clock() {
#ifdef __CUDA_ARCH__
  std::int64_t cycles = 0;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles)::"memory");
  return cycles;
#else
  return clock64();
#endif
}

// Called between two looks at memory that another block is about to write.
__device__ inline void back_off() { __nanosleep(0); }

} // namespace gpuprim::detail
