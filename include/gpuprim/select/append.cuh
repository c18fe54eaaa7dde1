// Selection in no particular order: each kept element claims its place in the output from an atomic counter.
//
//   naive           one global atomic for each kept element
//   shared_memory   the block counts in shared memory, and claims room for all its elements with one global atomic
//   warp_shuffle    the warp counts by a vote, and claims room with one global atomic
//   tuned           one for each tile of select/tuned.cuh, which also coalesces the writes
//
// Cost: atomics on one address take turns, so the fewer there are, the nearer this comes to the memory limit.
#pragma once

#include <gpuprim/select/tuned.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

using append_counter = unsigned long long;

__device__ inline index_t claim(append_counter* counter, int places) {
  return static_cast<index_t>(atomicAdd(counter, static_cast<append_counter>(places)));
}

// Each of these is called by the whole block, and gives a thread that keeps its element the place for it.

template <class Shape>
__device__ index_t claim_place(naive_strategy<Shape> /*strategy*/, append_counter* counter, bool keeps) {
  // The offset is zero. If the compiler knew that, it would merge the warp's atomics itself.
  return keeps ? detail::claim(counter + threadIdx.y, 1) : 0;
}

template <class Shape>
__device__ index_t claim_place(warp_shuffle_strategy<Shape> /*strategy*/, append_counter* counter, bool keeps) {
  const unsigned keepers = __ballot_sync(whole_warp, keeps ? 1 : 0);
  return keeps ? static_cast<index_t>(detail::count_together(counter, keepers, lane_index())) : 0;
}

struct block_claim {
  index_t start;
  int kept;
};

template <class Shape>
__device__ index_t claim_place(shared_memory_strategy<Shape> /*strategy*/, append_counter* counter, bool keeps) {
  auto& shared = block_storage<block_claim>();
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
  for (index_t first = grid_rank() - thread_index(); first < selected.size; first += grid_size()) {
    const index_t i = first + thread_index();
    const bool keeps = i < selected.size && selected.keeps(i);
    const index_t place = detail::claim_place(Strategy{}, counter, keeps);
    if (keeps) {
      detail::store(out, place, detail::load(selected.in, i));
    }
  }
}

template <class Strategy, class Selection, class Out>
void append(Strategy /*strategy*/, gpu_call& call, const Selection& selected, Out out, append_counter* counter) {
  grid shape = detail::thread_per_element(selected.size);
  shape.shared_bytes = sizeof(block_claim);
  detail::launch(call, append_kernel<Strategy, Selection, Out>, shape, selected, out, counter);
}

struct claimed_places {
  append_counter* counter;
  index_t start;

  __device__ void post(int /*tile*/, int kept) { start = detail::claim(counter, kept); }
  [[nodiscard]] __device__ index_t count_before(int /*tile*/, int /*kept*/) const { return start; }
};

template <class Tile, class Selection, class Out>
__global__ void __launch_bounds__(Tile::threads, min_of(Tile::tuning::blocks_per_multiprocessor,
                                                        detail::blocks_that_fill(Tile::threads)))
    append_tiles_kernel(Selection selected, int tile_size, Out out, append_counter* counter) {
  detail::select_tile<Tile>(block_storage<select_storage<Tile>>(), selected, tiled_range{0, selected.size, tile_size},
                            block_index(), out, claimed_places{counter, 0});
}

template <class Tuning = select_tuning, class Shape, class Selection, class Out>
void append(tuned_strategy<Shape> /*strategy*/, gpu_call& call, const Selection& selected, Out out,
            append_counter* counter) {
  using tile = selection_tile<Tuning, Selection>;
  const fitted_tile fitted = detail::fit_tile<tile, select_storage<tile>>(call);
  detail::launch(call, append_tiles_kernel<tile, Selection, Out>,
                 {divide_up(selected.size, fitted.size), tile::threads, fitted.shared_bytes}, selected, fitted.size,
                 out, counter);
}

// `count_out` may be pinned host memory, where atomics would be slow.
template <class Strategy, class Selection, class Out>
void run_unordered_copy_if(Strategy /*strategy*/, gpu_call& call, const Selection& selected, Out out,
                           index_t* count_out) {
  const scratch<append_counter> counter(call, 1);
  counter.clear();
  detail::append(typename Strategy::built_in{}, call, selected, out, counter.data());
  detail::throw_if_failed(cudaMemcpyAsync(count_out, counter.data(), sizeof(index_t), cudaMemcpyDefault, call.stream()),
                          "copying the count");
}

template <class Selection, class Out>
void run_unordered_copy_if(host_strategy strategy, host_call& call, const Selection& selected, Out out,
                           index_t* count_out) {
  detail::run_copy_if(strategy, call, selected, out, count_out);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
