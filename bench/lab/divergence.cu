// A warp runs one instruction at a time. If its lanes branch apart, it runs each path in turn, with the others idle.
#include "tools.cuh"

#include <gpuprim/parts.cuh>

namespace lab {
namespace {

__device__ unsigned walk(unsigned x, unsigned path) {
#pragma unroll 4
  for (int step = 0; step < 256; ++step) {
    x = (x ^ x >> 15U) * (0x85ebca6bU + 2 * path);
  }
  return x;
}

// Each path is code of its own, which the compiler cannot merge with another's.
template <unsigned Path>
__device__ __noinline__ unsigned walk_path(unsigned x) {
  return walk(x, Path);
}

template <unsigned Path = 0>
__device__ unsigned take_path(unsigned x, unsigned path) {
  if constexpr (Path < 31) {
    return path == Path ? walk_path<Path>(x) : take_path<Path + 1>(x, path);
  } else {
    return walk_path<Path>(x);
  }
}

// Blocks are single warps.
__global__ void paths_kernel(unsigned paths, bool by_lane, unsigned* results, gpuprim::stopwatch watch) {
  watch.start();
  results[thread_rank()] = take_path(thread_rank() + 1, (by_lane ? threadIdx.x : blockIdx.x) % paths);
  watch.stop();
}

gpuprim::cycle_summary time_paths(unsigned paths, bool by_lane) {
  const array<unsigned> results(32 * 32);
  gpuprim::kernel_timer timer(32 * 32);
  for (int run = 0; run < 2; ++run) { // the first fetches the code
    timer.reset();
    paths_kernel<<<32, 32>>>(paths, by_lane, results.data(), timer.stopwatch());
  }
  require_each(32 * 32, "the end of a path", [=, found = results.data()] __device__(int64_t i) {
    return found[i] == walk(i + 1, (by_lane ? i % 32 : i / 32) % paths);
  });
  return timer.summary();
}

// Interleaved, every warp keeps a few lanes busy to the end. Contiguous, whole warps drop out.
template <bool Interleaved>
__global__ void tree_kernel(const int* in, int* sums) {
  __shared__ int slots[block_threads];
  const unsigned me = threadIdx.x;
  slots[me] = in[thread_rank()];
#pragma unroll
  for (unsigned level = 1; level < block_threads; level *= 2) {
    const unsigned distance = Interleaved ? level : block_threads / 2 / level;
    __syncthreads();
    if (Interleaved ? me % (2 * distance) == 0 : me < distance) {
      slots[me] += slots[me + distance];
    }
  }
  if (me == 0) {
    sums[blockIdx.x] = slots[0];
  }
}

template <bool Interleaved>
double tree_rate(int64_t blocks) {
  const array<int> in(blocks * block_threads);
  const array<int> sums(blocks);
  const double rate = rate_of(blocks * block_threads * 4,
                              [&] { tree_kernel<Interleaved><<<blocks, block_threads>>>(in.data(), sums.data()); });
  require_each(blocks, "the sum of a tree", [found = sums.data()] __device__(int64_t block) {
    int sum = 0;
    for (int i = 0; i < block_threads; ++i) {
      sum += value_at(block * block_threads + i);
    }
    return found[block] == sum;
  });
  return rate;
}

} // namespace

panels divergence() {
  panel paths{"Branching into paths of equal length", "paths", "cycles of a thread"};
  for (int count = 1; count <= 32; ++count) {
    const gpuprim::cycle_summary lanes = time_paths(count, true);
    paths.add("by lane: slowest", count, lanes.maximum);
    paths.add("by lane: mean", count, lanes.mean);
    paths.add("by lane: fastest", count, lanes.minimum);
    paths.add("by warp: mean", count, time_paths(count, false).mean);
  }
  panel trees{"A reduction tree, one element a thread", "active threads", "GB/s"};
  trees.add("i32", "interleaved", tree_rate<true>(sized(4, 1 << 18)));
  trees.add("i32", "contiguous", tree_rate<false>(sized(4, 1 << 18)));
  return {paths, trees};
}

} // namespace lab
