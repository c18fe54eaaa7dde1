// How blocks bring together sums that the hardware cannot add atomically.
//
// There are several replicas of the bins in global memory, the first of which is the output. A block adds all its bins
// to one replica, with plain accesses. Blocks that share a replica take turns at each piece of it. A second kernel then
// adds the other replicas to the first.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/overlap.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Sum>
struct replicas {
  enum : unsigned { unwritten, in_use, written }; // NOLINT(performance-enum-size): atomics take these

  Sum* output;
  Sum* others;
  unsigned* turns; // one for each piece of each replica, which is `unwritten` before and after
  int windows;
  int pieces; // of a window
  index_t bin_count;
  int count;

  [[nodiscard]] __device__ Sum* sums_of(int replica) const {
    return replica == 0 ? output : others + (replica - 1) * bin_count;
  }

  // The whole block calls this, to add sum_of(0), sum_of(1), ... to the `bins` bins of one window. Each warp takes
  // turns at a piece of its own, so that all blocks of a replica are at work together.
  template <class SumOf>
  __device__ void add(int replica, int window, index_t first_bin, unsigned bins, SumOf sum_of) const {
    const unsigned piece_bins = divide_up(bins, static_cast<unsigned>(pieces));
    const unsigned piece = warp_index();
    if (warp_index() >= pieces) {
      return;
    }
    unsigned* const turn = turns + (window * count + replica) * pieces + piece;
    unsigned before = written;
    if (lane_index() == 0) {
      while ((before = atomicExch(turn, unsigned{in_use})) == in_use) {
        back_off();
      }
      __threadfence(); // see what the last block wrote
    }
    __syncwarp();
    const bool has_sums = detail::shuffle(before, 0) != unwritten || replica == 0;
    Sum* const sums = sums_of(replica) + first_bin;
    const unsigned end = min_of((piece + 1) * piece_bins, bins);
    using batch = tile_layout<warp_size, 1, elements_in(64, max_of(size_of<Sum>, 8))>;
    for (unsigned first = piece * piece_bins; first < end; first += batch::size) {
      const auto count_here = static_cast<int>(end - first);
      const auto old =
          detail::load_tile<batch>(static_cast<const Sum*>(sums + first), lane_index(), has_sums ? count_here : 0);
      detail::store_tile<batch>(sums + first, lane_index(), count_here, [&](int item) -> Sum {
        const Sum own = sum_of(first + batch::position(lane_index(), item));
        return has_sums ? plus{}(old.get(item), own) : own;
      });
    }
    __syncwarp();
    if (lane_index() == 0) {
      __threadfence(); // and let the next one see this
      atomicExch(turn, unsigned{replica == 0 ? unwritten : written});
    }
  }
};

// At best one replica for each multiprocessor.
template <class Job>
int spare_copies_for(const gpu_call& call, const Job& job) {
  using sum = typename Job::sum_type;
  const index_t bytes = min_of(job.input_bytes(), detail::promised_scratch(job.input_bytes()));
  return atomic_adder<sum>::in_hardware
             ? 0
             : static_cast<int>(min_of<index_t>(bytes / size_of<sum> / job.bin_count, call.multiprocessors() - 1));
}

inline constexpr int folding_threads = 256;

// 2^lane_bits neighbouring lanes share a bin.
template <class Sum, class Out>
__global__ void __launch_bounds__(folding_threads)
    fold_replicas_kernel(replicas<Sum> all, int lane_bits, Sum zero, Out out) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  for (int turn = thread_index(); block_index() == 0 && turn < all.windows * all.count * all.pieces;
       turn += folding_threads) {
    all.turns[turn] = replicas<Sum>::unwritten;
  }
  using batch = tile_layout<1, elements_in(64, max_of(size_of<Sum>, 16)), 1>;
  const int lanes = 1 << lane_bits;
  const index_t bin = grid_rank() >> lane_bits;
  const int rank = lane_index() & (lanes - 1);
  Sum total = zero;
  for (int first = rank; first < all.count && bin < all.bin_count; first += batch::size * lanes) {
    packed<Sum, batch::size> loaded;
#pragma unroll
    for (int item = 0; item < batch::size; ++item) {
      if (first + item * lanes < all.count) {
        loaded.set(item, detail::load(all.sums_of(first + item * lanes), bin));
      }
    }
#pragma unroll
    for (int item = 0; item < batch::size; ++item) {
      if (first + item * lanes < all.count) {
        total = plus{}(total, loaded.get(item));
      }
    }
  }
#pragma unroll 1
  for (int distance = 1; distance < lanes; distance *= 2) {
    total = plus{}(total, detail::shuffle(total, lane_index() ^ distance));
  }
  if (rank == 0 && bin < all.bin_count) {
    detail::store(out, bin, total);
  }
}

// If there are several, their totals go to `out`, which may be the first.
template <class Sum, class Out>
void fold_replicas(gpu_call& call, const replicas<Sum>& all, Out out) {
  constexpr int replicas_per_lane = sizeof(Sum) <= 16 ? 4 : 2;
  if (all.count > 1) {
    const int lane_bits = min_of(log2_rounded_up(divide_up(all.count, replicas_per_lane)), 5);
    detail::launch(call, fold_replicas_kernel<Sum, Out>,
                   {divide_up(all.bin_count << lane_bits, folding_threads), folding_threads, 0, true}, all, lane_bits,
                   zero<Sum>(), out);
  }
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
