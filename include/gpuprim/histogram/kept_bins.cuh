// A histogram of very many bins, of which some are crowded. Samples are merged and go to global memory, but each block
// keeps the first bins that it meets in shared memory. A crowded bin is met early, so few atomics queue for one
// address.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/shared_sums.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/histogram/image.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/histogram/warp_shuffle.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// Of shared memory, for a kept bin and its number.
template <class Partial>
inline constexpr int kept_bin_bytes = shared_sums<Partial>::cell_bytes + size_of<unsigned>;

// Bin b can live only in slot b % slot_count, and the first to claim a slot keeps it. Others go to global memory.
template <class Job>
class bin_table {
  using partial = typename Job::partial_type;

public:
  static constexpr unsigned none = UINT32_MAX;

  // The whole block calls this, which ends with a barrier. The count is a power of two.
  __device__ bin_table(const Job& job, unsigned slot_count, const partial& zero)
      : job_(job), zero_(zero), slot_count_(slot_count), cells_(shared_array<unsigned char>(), slot_count),
        owners_(reinterpret_cast<unsigned*>(shared_array<unsigned char>() + slot_count * cells_.cell_bytes)) {
#pragma unroll 1
    for (unsigned slot = threadIdx.x; slot < slot_count; slot += blockDim.x) {
      cells_.start(slot, zero);
      owners_[slot] = none;
    }
    __syncthreads();
  }

  __device__ void add(unsigned bin, const partial& weight) const {
    const unsigned slot = bin & (slot_count_ - 1);
    const unsigned owner = atomicCAS(owners_ + slot, none, bin);
    if (owner == bin || owner == none) {
      cells_.add(slot, weight);
    } else {
      job_.add_in_a_crowd(bin, weight, zero_);
    }
  }

  // The whole block calls this, which starts with a barrier.
  __device__ void hand_in() const {
    __syncthreads();
    // Each block starts at another slot, or all would queue for the same lines of L2.
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < slot_count_; i += blockDim.x) {
      if (const unsigned slot = (i + blockIdx.x * blockDim.x) & (slot_count_ - 1); owners_[slot] != none) {
        job_.add_in_a_crowd(owners_[slot], cells_.get(slot), zero_);
      }
    }
  }

private:
  const Job& job_;
  const partial& zero_;
  unsigned slot_count_;
  shared_sums<partial> cells_;
  unsigned* owners_;
};

// Takes the samples of one window.
template <class Block, class Job, class Rule, class Partial>
__device__ void add_with_kept_bins(const Job& job, const Rule& rule, unsigned first_bin, unsigned window_size,
                                   unsigned slot_count, const Partial& zero) {
  constexpr unsigned none = bin_table<Job>::none;
  const bin_table<Job> kept(job, slot_count, zero);
  const auto add = [&](unsigned bin, const Partial& weight) {
    detail::merge_equal_bins<Job, false>(job, bin, weight, [&](const Partial& total) { kept.add(bin, total); });
    __syncwarp(); // lanes that have retried would otherwise stay apart
  };
  // A thread first adds up each run of one bin.
  unsigned run_bin = none;
  Partial run_sum = zero;
  detail::for_each_bin<Block>(job, rule, share{block_index(), block_count()},
                              [&](unsigned any_bin, const Partial& weight) {
                                const unsigned bin = any_bin - first_bin < window_size ? any_bin : none;
                                const bool ends = bin != run_bin;
                                if (__any_sync(whole_warp, ends ? 1 : 0)) {
                                  add(ends ? run_bin : none, run_sum);
                                }
                                run_sum = ends ? weight : plus{}(run_sum, weight);
                                run_bin = bin;
                              });
  add(run_bin, run_sum);
  kept.hand_in();
  __syncthreads();
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
