// Selection in no particular order: each kept element claims its place in the output from an atomic counter.
//
//   naive           one global atomic for each kept element
//   shared_memory   the block counts in shared memory, and claims room for all its elements with one global atomic
//   warp_shuffle    the warp counts by a vote, and claims room with one global atomic
//   tuned           one global atomic for each tile of the single pass, which also coalesces the writes
//
// Cost: atomics on one address take turns, so the fewer there are, the nearer this comes to the memory limit.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/error.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/iterators/adapters.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/select/by_scan.cuh>
#include <gpuprim/select/tuned.cuh>
#include <gpuprim/single_pass/outputs.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

using append_counter = unsigned long long;

__device__ inline index_t claim(append_counter* counter, int places) {
  return static_cast<index_t>(atomicAdd(counter, static_cast<append_counter>(places)));
}

// Each of these is called by the whole block, and gives a thread that keeps its element the place for it.

template <class Config>
__device__ index_t claim_place(naive_strategy<Config> /*strategy*/, append_counter* counter, bool keeps) {
  // threadIdx.y is always zero. It hides from the compiler that all lanes use one address, or it would merge their
  // atomics as warp_shuffle does.
  return keeps ? detail::claim(counter + threadIdx.y, 1) : 0;
}

template <class Config>
__device__ index_t claim_place(warp_shuffle_strategy<Config> /*strategy*/, append_counter* counter, bool keeps) {
  const unsigned keepers = __ballot_sync(whole_warp, keeps ? 1 : 0);
  return keeps ? static_cast<index_t>(detail::count_together(counter, keepers, lane_index())) : 0;
}

struct block_claim {
  index_t start;
  int kept;
};

template <class Config>
__device__ index_t claim_place(shared_memory_strategy<Config> /*strategy*/, append_counter* counter, bool keeps) {
  auto& shared = shared_storage<block_claim>();
  if (thread_index() == 0) {
    shared.kept = 0;
  }
  __syncthreads();
  const int rank = keeps ? atomicAdd(&shared.kept, 1) : 0;
  __syncthreads();
  if (thread_index() == 0) {
    shared.start = shared.kept > 0 ? detail::claim(counter, shared.kept) : 0;
  }
  __syncthreads();
  return shared.start + rank;
}

template <class Strategy, class Selection, class Out>
__global__ void append_kernel(Selection selected, Out out, append_counter* counter) {
  const index_t size = selected.size.now();
  for (index_t first = grid_rank() - thread_index(); first < size; first += grid_size()) {
    const index_t i = first + thread_index();
    const bool keeps = i < size && selected.keeps(i);
    const index_t place = detail::claim_place(Strategy{}, counter, keeps);
    if (keeps) {
      detail::store(out, place, detail::load(selected.in, i));
    }
  }
}

template <class Strategy, class Selection, class Out>
void append(Strategy /*strategy*/, gpu_call& call, const Selection& selected, Out out, append_counter* counter) {
  grid launched = detail::thread_per_element(selected.size);
  launched.shared_bytes = sizeof(block_claim);
  detail::launch(call, detail::append_kernel<Strategy, Selection, Out>, launched, selected, out, counter);
}

// An output of the single-pass kernel that claims room for its tile, and so waits for no other.
template <class Element, class Out>
struct appended_output {
  using element = Element;
  using total = absent;
  static constexpr bool compacts = false;

  Out out;
  append_counter* counter;

  template <class Tile>
  __device__ void write(const Tile& tile, typename Tile::flags kept, const within_tile<total>& own,
                        const before_tile<total>& /*earlier*/) const {
    const index_t claimed = thread_index() == 0 ? detail::claim(counter, own.flag_count) : 0;
    Tile::compact(tile.elements, kept, own.flags_before);
    Tile::store_compacted(out + tile.from_first_thread(claimed), tile.elements, own.flag_count);
  }
};

// NOLINTBEGIN(readability-non-const-parameter): the kernel writes to the counter
template <class Config, class Selection, class Out>
void append(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Selection& selected, Out out,
            append_counter* counter) {
  detail::select_in_one_pass(call, selected, appended_output<typename Selection::element, Out>{out, counter});
}
// NOLINTEND(readability-non-const-parameter)

// The counter is scratch, because `count_out` may be pinned host memory, where atomics would be slow.
template <class Strategy, class Selection, class Out>
void run_unordered_copy_if(Strategy strategy, gpu_call& call, const Selection& selected, Out out, index_t* count_out) {
  const scratch<append_counter> counter(call, 1);
  counter.clear();
  detail::append(strategy, call, selected, out, counter.data());
  detail::throw_if_failed(cudaMemcpyAsync(count_out, counter.data(), sizeof(index_t), cudaMemcpyDefault, call.stream()),
                          "copying the count");
}

template <class Selection, class Out>
void run_unordered_copy_if(host_strategy strategy, host_call& call, const Selection& selected, Out out,
                           index_t* count_out) {
  detail::run_copy_if(strategy, call, selected, out, absent{}, count_out);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
