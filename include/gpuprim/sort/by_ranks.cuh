// The tuned sort of a few thousand numbers. A key's place is the count of those that come before it, so each block
// takes a few keys and compares them with all others. They are first copied to the spare, as the input may be slow to
// read, or be the home.
//
// Cost: the square of the size. But the whole card shares that in one step, where a merge takes a dozen in one block.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/accumulator.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/ordering/job.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct rank_tuning {
  static constexpr int threads = 256;
  static constexpr int warps = threads / warp_size;
  static constexpr int own_keys = 16;      // of a block
  static constexpr int others_at_once = 4; // of a thread
  static constexpr index_t most_pairs_per_multiprocessor = 1'000'000;
};

using ranks_by_warp = int[rank_tuning::warps][rank_tuning::own_keys];

template <class Job>
__global__ void __launch_bounds__(rank_tuning::threads) copy_to_spare_kernel(Job job) {
  let_next_kernel_start();
  if (grid_rank() < job.size.now()) {
    job.move(side::input, grid_rank(), side::spare, grid_rank());
  }
}

template <class Job>
__global__ void __launch_bounds__(rank_tuning::threads) rank_kernel(Job job) {
  using tuning = rank_tuning;
  using bits = typename Job::order_type::bits;
  auto& of_warps = shared_storage<ranks_by_warp>();
  wait_for_previous_kernel();
  const auto size = static_cast<int>(job.size.now());
  const int first = block_index() * tuning::own_keys;
  if (first >= size) {
    return;
  }
  const auto bits_at = [&](int i) { return job.order.bits_of(detail::load(job.keys.spare, min_of(i, size - 1))); };
  bits own[tuning::own_keys];
  float ranks[tuning::own_keys] = {}; // other units add floats than compare integers, so both work at once
#pragma unroll
  for (int k = 0; k < tuning::own_keys; ++k) {
    own[k] = bits_at(first + k);
  }

#pragma unroll 1
  for (int start = thread_index(); start < size; start += tuning::others_at_once * tuning::threads) {
    bits others[tuning::others_at_once];
#pragma unroll
    for (int item = 0; item < tuning::others_at_once; ++item) {
      others[item] = bits_at(start + item * tuning::threads);
    }
#pragma unroll
    for (int item = 0; item < tuning::others_at_once; ++item) {
      // Of equal keys, the earlier comes first.
      if (const int i = start + item * tuning::threads; i < first) {
#pragma unroll
        for (int k = 0; k < tuning::own_keys; ++k) {
          if (others[item] <= own[k]) {
            ++ranks[k];
          }
        }
      } else if (i < size) {
#pragma unroll
        for (int k = 0; k < tuning::own_keys; ++k) {
          if (others[item] < own[k]) {
            ++ranks[k];
          }
        }
      }
    }
  }

  const bits mine = bits_at(first + thread_index());
#pragma unroll
  for (int k = 0; k < tuning::own_keys; ++k) {
    const int tie = thread_index() < k && mine == own[k] ? 1 : 0; // among the block's own keys
    const int of_warp = warp_group::reduce(static_cast<int>(ranks[k]) + tie, warp_size,
                                           combiner<int, standard_operator<operation::plus>, true>{});
    if (lane_index() == 0) {
      of_warps[warp_index()][k] = of_warp;
    }
  }
  __syncthreads();
  if (thread_index() < min_of(size - first, +tuning::own_keys)) {
    int rank = 0;
    for (const auto& of_warp : of_warps) {
      rank += of_warp[thread_index()];
    }
    job.move(side::spare, first + thread_index(), side::home, rank);
  }
}

inline bool suits_ranks(const gpu_call& call, index_t size) {
  return size <= INT32_MAX && size * size <= call.multiprocessors() * rank_tuning::most_pairs_per_multiprocessor;
}

// Only for an order of bits, since a faulty comparator could give two keys one rank.
template <class Job>
void sort_by_ranks(const gpu_call& call, const Job& job) {
  using tuning = rank_tuning;
  const index_t size = job.size.most();
  detail::launch(call, copy_to_spare_kernel<Job>, {divide_up(size, tuning::threads), tuning::threads}, job);
  detail::launch(call, rank_kernel<Job>,
                 {divide_up(size, tuning::own_keys), tuning::threads, sizeof(ranks_by_warp), true}, job);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
