// The first in the order of each whole chunk of the input, with the chunk's number. It is the only step of top_k that
// reads all of the input.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/transform.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

inline constexpr int least_chunk_bits = 3;

// Makes the chunks about as many as the keys in k of them. Zero if k is too large for chunks.
inline int chunk_bits_for(index_t mean_length, index_t k) {
  constexpr int most = 20;
  const int bits = min_of((detail::log2_rounded_up(mean_length / (k + 2)) - 1) / 2, most);
  return bits >= least_chunk_bits - 1 ? max_of(bits, least_chunk_bits) : 0;
}

template <class In, class Order>
struct chunk_firsts {
  using key = value_t<In>;

  In in;
  device_size size;
  Order order;
  int chunk_bits;
  key* firsts;
  index_t* numbers; // may be null

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void put(index_t chunk, const key& first) const {
    firsts[chunk] = first;
    if (numbers != nullptr) {
      numbers[chunk] = chunk;
    }
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  __host__ __device__ void operator()(index_t chunk) const {
    if (chunk >= size.now() >> chunk_bits) {
      return;
    }
    key first = detail::load(in, chunk << chunk_bits);
    for (index_t i = (chunk << chunk_bits) + 1; i < (chunk + 1) << chunk_bits; ++i) {
      if (const key next = detail::load(in, i); order(next, first)) {
        first = next;
      }
    }
    put(chunk, first);
  }
};

template <class Strategy, class Call, class Work>
void find_chunk_firsts(Strategy strategy, Call& call, const Work& work) {
  detail::run_at_each_index(strategy, call, work.size.most() >> work.chunk_bits, work);
}

struct chunk_firsts_tuning {
  static constexpr int threads = 256;
  static constexpr int batch_bits = 3; // loads that a lane has in flight
  // Very many blocks that take one turn each are slower than fewer that take several.
  static constexpr int single_turns_per_multiprocessor = 32;
  static constexpr int turns_per_block = 4;
};

// A team of lanes takes each chunk. Which of several equal keys comes out does not matter.
template <class Work>
__global__ void __launch_bounds__(chunk_firsts_tuning::threads) chunk_firsts_kernel(Work work, int team_bits) {
  using key = typename Work::key;
  constexpr int batch = min_of(1 << chunk_firsts_tuning::batch_bits, 1 << log2_of(elements_in(128, size_of<key>)));
  const auto earlier = [&](const key& a, const key& b) { return detail::either(work.order(b, a), b, a); };
  const index_t chunks = work.size.now() >> work.chunk_bits;
  const int member = lane_index() & ((1 << team_bits) - 1);

  for (index_t rank = grid_rank(); (rank - lane_index()) >> team_bits < chunks; rank += grid_size()) {
    const index_t chunk = min_of(rank >> team_bits, chunks - 1);
    const auto mine = work.in + ((chunk << work.chunk_bits) + member);
    raw_array<key, 1> first;
    for (int done = 0; done < 1 << work.chunk_bits; done += batch << team_bits) {
      raw_array<key, batch> loaded;
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        loaded[i] = detail::load(mine, done + (i << team_bits));
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        first[0] = done == 0 && i == 0 ? loaded[0] : earlier(first[0], loaded[i]);
      }
    }
    for (int distance = 1; distance < 1 << team_bits; distance *= 2) {
      first[0] = earlier(first[0], detail::shuffle(first[0], lane_index() ^ distance));
    }
    if (rank == chunk << team_bits) {
      work.put(chunk, first[0]);
    }
  }
}

template <class Config, class Work>
void find_chunk_firsts(tuned_strategy<Config> /*strategy*/, gpu_call& call, const Work& work) {
  using tuning = chunk_firsts_tuning;
  static_assert(least_chunk_bits >= tuning::batch_bits);
  const int team_bits = min_of(work.chunk_bits - tuning::batch_bits, log2_of(warp_size));
  const index_t turns = divide_up(work.size.most() >> work.chunk_bits << team_bits, tuning::threads);
  const index_t blocks =
      max_of(min_of<index_t>(turns, call.multiprocessors() * tuning::single_turns_per_multiprocessor),
             turns / tuning::turns_per_block);
  detail::launch(call, chunk_firsts_kernel<Work>, {detail::blocks_for(work.size, blocks), tuning::threads}, work,
                 team_bits);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
