// The tuned reduce_by_bin under exact_plus. A block keeps an exact sum for each bin in shared memory, in as many copies
// as fit, and a number adds to two or three of its digits. If the bins do not fit, a block keeps those that it meets
// first, as in kept_bins.cuh, and adds to the others in global memory.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/exact_atomics.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/histogram/job.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

struct exact_bins_tuning {
  static constexpr int threads = detail::large_block(1024);
  static constexpr int items = 8;
  static constexpr int most_rounds_of_one_item = 4; // so few samples end sooner if they are spread over all threads
  static constexpr int most_copies = warp_size;
  static constexpr int words_per_sample = 2; // at most, as a block must clear its copies and hand them in
};

// Shared memory holds [word][slot][copy]. If there are fewer slots than bins, they are a power of two, and each slot's
// bin follows.
template <int Items, class Numbers, class Bins, class Sum>
__global__ void __launch_bounds__(exact_bins_tuning::threads)
    exact_bins_kernel(Numbers job, Bins bins, Sum* sums, int slot_count, int copies) {
  constexpr int threads = exact_bins_tuning::threads;
  constexpr int words_each = Sum::digit_count + 1;
  constexpr unsigned none = UINT32_MAX;
  const bool has_owners = slot_count < job.bin_count;
  const int cells = slot_count * copies;
  unsigned* const words = shared_array<unsigned>();
  unsigned* const owners = words + cells * words_each;
  for (int i = thread_index(); i < cells * words_each + (has_owners ? slot_count : 0); i += threads) {
    words[i] = i < cells * words_each ? 0 : none;
  }
  __syncthreads();
  wait_for_previous_kernel();

  const auto claims = [&](unsigned bin) {
    const unsigned owner = atomicCAS(owners + (bin & (slot_count - 1)), none, bin);
    return owner == bin || owner == none;
  };
  const bin_t plain_bins = has_owners ? 0 : slot_count;
  unsigned* const my_copy = words + (thread_index() & (copies - 1));
  detail::for_each_bin<block_config<threads, Items>>(
      job, bins, share{block_index(), block_count()}, [&](auto bin, const typename Numbers::sum_type& number) {
        if (bin < plain_bins) {
          atomic_digits<Sum>{my_copy + bin * copies, cells}.add_number(number);
        } else if (bin != ~decltype(bin){0} && bin < static_cast<bin_t>(job.bin_count)) {
          const bool is_kept = bin < none && claims(static_cast<unsigned>(bin));
          const atomic_digits<Sum> kept{my_copy + (bin & (slot_count - 1)) * copies, cells};
          (is_kept ? kept : atomic_digits<Sum>::of(sums + bin)).add_number(number);
        }
        __syncwarp(); // lanes that have carried would otherwise stay apart
      });
  __syncthreads();

  for (int i = thread_index(); i < slot_count * words_each; i += threads) {
    std::int64_t digits = 0;
    unsigned all_bits = 0;
    for (int copy = 0; copy < copies; ++copy) {
      const unsigned word = words[i * copies + ((copy + i) & (copies - 1))];
      digits += static_cast<std::int32_t>(word);
      all_bits |= word;
    }
    if (all_bits != 0) {
      const auto sum = atomic_digits<Sum>::of(sums + (has_owners ? owners[i % slot_count] : i % slot_count));
      if (i / slot_count < Sum::digit_count) {
        sum.add_at(digits, 32 * (i / slot_count));
      } else {
        sum.add_infinities(all_bits);
      }
    }
  }
}

template <class In, class Weights, class Sum, class Bins>
void add_exactly(gpu_call& call, const histogram_job<In, Weights, Sum>& job, const Bins& bins) {
  using tuning = exact_bins_tuning;
  using numbers = histogram_job<In, Weights, typename Sum::template summand<value_t<Weights>>>;
  const index_t single_items = divide_up(job.size, tuning::threads);
  const bool is_small = single_items <= call.multiprocessors() * tuning::most_rounds_of_one_item;
  const int blocks = is_small ? min_of(static_cast<int>(single_items), call.multiprocessors())
                              : job.share_count(tuning::threads, call.multiprocessors());
  const index_t paid_bytes = job.size / blocks * tuning::words_per_sample * size_of<unsigned>;
  const auto cells = static_cast<int>(
      max_of<index_t>(min_of<index_t>(call.max_shared_bytes(), paid_bytes) / (size_of<Sum> + size_of<unsigned>), 1));
  const int slot_count = job.bin_count <= cells ? static_cast<int>(job.bin_count) : 1 << log2_of(cells);
  const int copies = 1 << log2_of(min_of(cells / slot_count, +tuning::most_copies));
  detail::launch(
      call, is_small ? exact_bins_kernel<1, numbers, Bins, Sum> : exact_bins_kernel<tuning::items, numbers, Bins, Sum>,
      {blocks, tuning::threads, (sizeof(Sum) * copies + sizeof(unsigned)) * slot_count, job.is_being_cleared},
      numbers{job.samples, job.weights, job.size, job.bin_count, nullptr, {}, job.limit}, bins, job.sums, slot_count,
      copies);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
