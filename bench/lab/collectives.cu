// gpuprim's warp and block collectives beside CUB's, on values that are already in registers.
#include "tools.cuh"

#include <gpuprim/parts.cuh>

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

namespace lab {
namespace {

constexpr int rounds = 256;

enum class collective : std::uint8_t { warp_reduce, warp_scan, block_reduce, block_scan };

template <collective Kind, class T>
__device__ T by_gpuprim(T value) {
  __shared__ gpuprim::block_workspace<T, block_threads> workspace;
  switch (Kind) {
  case collective::warp_reduce:
    return gpuprim::warp_reduce(value);
  case collective::warp_scan:
    return gpuprim::warp_inclusive_scan(value);
  case collective::block_reduce:
    return gpuprim::block_reduce(workspace, value);
  default:
    return gpuprim::block_inclusive_scan(workspace, value);
  }
}

// Of CUB's block scans, that by warp scans is the faster here. The barriers let the storage be used again.
template <collective Kind, class T>
__device__ T by_cub(T value) {
  using block_scan = cub::BlockScan<T, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename cub::WarpReduce<T>::TempStorage warp_reducing;
  __shared__ typename cub::WarpScan<T>::TempStorage warp_scanning;
  __shared__ typename cub::BlockReduce<T, block_threads>::TempStorage block_reducing;
  __shared__ typename block_scan::TempStorage block_scanning;
  switch (Kind) {
  case collective::warp_reduce:
    return cub::WarpReduce<T>(warp_reducing).Sum(value);
  case collective::warp_scan:
    cub::WarpScan<T>(warp_scanning).InclusiveSum(value, value);
    return value;
  case collective::block_reduce:
    __syncthreads();
    return cub::BlockReduce<T, block_threads>(block_reducing).Sum(value);
  default:
    __syncthreads();
    block_scan(block_scanning).InclusiveSum(value, value);
    return value;
  }
}

template <bool Ours, collective Kind, class T>
__global__ void __launch_bounds__(block_threads) collective_kernel(T* sums) {
  const unsigned holders_apart = Kind == collective::warp_reduce    ? 32
                                 : Kind == collective::block_reduce ? block_threads
                                                                    : 1;
  T value = static_cast<T>(value_at(thread_rank()));
  T sum = 0;
  for (int round = 0; round < rounds; ++round) {
    sum += Ours ? by_gpuprim<Kind>(value) : by_cub<Kind>(value);
    value += 1;
  }
  sums[thread_rank()] = threadIdx.x % holders_apart == 0 ? sum : 0;
}

template <collective Kind, class T>
void compare_collective(panel& table, const char* name) {
  const int64_t threads = sized(512, 1 << 21);
  const array<T> ours(threads);
  const array<T> theirs(threads);
  table.add("gpuprim", name, rate_of(threads * rounds, [&] {
              collective_kernel<true, Kind><<<blocks_for(threads), block_threads>>>(ours.data());
            }));
  table.add("CUB", name, rate_of(threads * rounds, [&] {
              collective_kernel<false, Kind><<<blocks_for(threads), block_threads>>>(theirs.data());
            }));
  require(ours.read() == theirs.read(), name);
}

template <class T>
panel compare_collectives(const std::string& type) {
  panel table{"Sums of " + type + ", 256 threads a block", "collective", "billions of values a second"};
  compare_collective<collective::warp_reduce, T>(table, "warp reduce");
  compare_collective<collective::warp_scan, T>(table, "warp scan");
  compare_collective<collective::block_reduce, T>(table, "block reduce");
  compare_collective<collective::block_scan, T>(table, "block scan");
  return table;
}

} // namespace

panels collectives() {
  return {compare_collectives<int>("i32"), compare_collectives<float>("f32"), compare_collectives<double>("f64")};
}

} // namespace lab
