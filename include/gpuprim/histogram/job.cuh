// The work of one histogram call as the GPU strategies see it, and the loop over its samples.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/atomic.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/exact_atomics.cuh> // exported
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/histogram/bins_access.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/types/convert.cuh>

namespace gpuprim::detail {

// The weights of a plain histogram: an iterator over ones.
struct unit_weights {
  using value_type = unsigned;

  __host__ __device__ unit_weights operator+(index_t /*offset*/) const { return {}; }
  __host__ __device__ unsigned operator*() const { return 1; }
};

// Strategies add to `sums`, which is contiguous and already holds its starting values.
template <class In, class Weights, class Sum>
struct histogram_job {
  using sample_type = value_t<In>;
  using weight_type = value_t<Weights>;
  using sum_type = Sum;
  static constexpr bool is_weighted = !std::is_same_v<Weights, unit_weights>;
  // What a warp or a block adds up on its own. Counts stay small, since no block gets 2^32 samples.
  using partial_type = std::conditional_t<is_weighted, Sum, unsigned>;
  static constexpr index_t most_samples_per_block = index_t{1} << 31;
  static constexpr int least_per_thread = 4;

  In samples;
  Weights weights;
  index_t size;
  index_t bin_count;
  Sum* sums;
  atomic_adder<Sum> adder;
  device_size limit = {};    // which may turn out below `size`
  Sum* spare_sums = nullptr; // uninitialised room for more copies of the bins, if the hardware cannot add a Sum
  int spare_copies = 0;
  bool is_being_cleared = false; // by the previous kernel, which the first of the strategy may overlap

  [[nodiscard]] __host__ __device__ index_t size_now() const { return limit.clamp(size); }

  __device__ void add(index_t bin, const partial_type& partial) const {
    adder(sums + bin, detail::convert<Sum>(partial));
  }

  __device__ void add_in_a_crowd(index_t bin, const partial_type& partial, const partial_type& zero) const {
    adder.add_in_a_crowd(sums + bin, detail::convert<Sum>(partial), detail::convert<Sum>(zero));
  }

  GPUPRIM_CALLS_HOST_OR_DEVICE
  [[nodiscard]] __host__ __device__ histogram_job slice(index_t first, index_t count) const {
    return {samples + first, weights + first, count, bin_count, sums, adder, limit.after(first)};
  }

  [[nodiscard]] index_t input_bytes() const {
    return min_of(size, index_t{1} << 40) * (size_of<sample_type> + (is_weighted ? size_of<weight_type> : 0));
  }

  // Enough blocks to give each thread a few samples. There are more than `most` only if 32-bit counts would overflow.
  [[nodiscard]] int share_count(int threads, index_t most) const {
    const index_t wanted = min_of(divide_up(size, threads * least_per_thread), most);
    return static_cast<int>(max_of(wanted, divide_up(size, most_samples_per_block)));
  }
};

GPUPRIM_CALLS_HOST_OR_DEVICE
template <class In, class Bins>
__host__ __device__ bin_t bin_at(const In& samples, const Bins& bins, index_t index) {
  return bins(detail::load(samples, index));
}

// The type that holds a bin: 32 bits if Bins is a rule, and otherwise 64. It is declared only for decltype.
template <class Bins, class Sample>
__device__ auto narrowest_bin(Bins* bins = nullptr, const Sample* sample = nullptr)
    -> std::conditional_t<std::is_same_v<decltype((*bins)(Sample(*sample))), unsigned>, unsigned, bin_t>;

// How many elements lie before the first 16-byte boundary; 0 if no element starts on one.
template <class In>
__device__ int elements_before_boundary([[maybe_unused]] In first) {
  if constexpr (std::is_pointer_v<In>) {
    const auto bytes = static_cast<int>(-reinterpret_cast<std::uintptr_t>(first) % widest_access);
    return bytes % size_of<value_t<In>> == 0 ? bytes / size_of<value_t<In>> : 0;
  } else {
    return 0;
  }
}

// Of a block that adds up sums of this type. Larger sums need the registers.
template <class Sum>
inline constexpr int threads_for_sums = sizeof(Sum) <= 32 ? 1024 : 256;

inline constexpr int tile_bytes_per_thread = 64; // in for_each_bin

template <class Config, int UsualThreads>
using histogram_block = block_config<detail::large_block(Config::threads_or(UsualThreads)), Config::items>;

// A few samples of one thread.
template <int Count, class BinOf, class WeightOf>
struct sample_batch {
  static constexpr int size = Count;

  BinOf bin;
  WeightOf weight;

  template <class Visit>
  __device__ void for_each(Visit&& visit) const {
#pragma unroll
    for (int item = 0; item < Count; ++item) {
      visit(bin(item), weight(item));
    }
  }
};

template <int Count, class BinOf, class WeightOf>
__device__ sample_batch<Count, BinOf, WeightOf> batch_of(BinOf bin, WeightOf weight) {
  return {bin, weight};
}

// Batches could serve for samples too. But the compiler then asks for each sample whether its bins are closed, and not
// once. The first two ways give each thread the same samples. In the last, each batch has neighbours, even in a short
// tile.
enum class visiting : std::uint8_t { samples, batches, neighbours };

// Weights take so long that, of a few tiles, no block should have one more than another.
template <class Job>
__device__ index_t tiles_to_take(index_t whole_tiles, int blocks) {
  return Job::is_weighted && whole_tiles < index_t{3} * blocks ? whole_tiles - static_cast<int>(whole_tiles) % blocks
                                                               : whole_tiles;
}

// Calls visit(bin, weight), or visit(a sample_batch), for all samples of a block's share, from all its threads
// together. Where a thread has no sample, the bin is the largest of its type. Block is a block_config that gives its
// threads.
template <class Block, visiting How = visiting::samples, class Job, class Bins, class Visit>
__device__ void for_each_bin(const Job& job, Bins& bins, share part, Visit visit) {
  using partial = typename Job::partial_type;
  using bin_type = decltype(narrowest_bin<Bins, typename Job::sample_type>());
  constexpr int item_bytes = max_of(size_of<typename Job::sample_type>, Job::is_weighted ? size_of<partial> : 1);
  constexpr int widest_run = elements_in(widest_access, item_bytes);
  constexpr int items = Block::items_or(widest_run * elements_in(tile_bytes_per_thread, widest_run * item_bytes));
  constexpr int run = greatest_common_divisor(items, widest_run);
  constexpr int threads = Block::threads;
  using layout = tile_layout<threads, run, items / run>;

  // Where it is certain that the tiles are aligned, the compiler must not mix in loads for the case that they are not.
  using sample = typename Job::sample_type;
  using tile_of_samples = std::conditional_t<alignof(sample) == sizeof(sample), aligned_tile, whole_tile>;

  const int rank = detail::rank_among<threads>();
  const index_t size = job.size_now();
  const index_t head = min_of<index_t>(detail::elements_before_boundary(job.samples), size);
  // Takes the input in as many whole tiles of a layout as it has, and gives where those end.
  const auto take_tiles = [&](auto tile) {
    using tile_type = decltype(tile);
    const index_t end = detail::tiles_to_take<Job>((size - head) / tile_type::size, part.count) * tile_type::size;
    for (index_t first = index_t{part.index} * tile_type::size; first < end;
         first += index_t{part.count} * tile_type::size) {
      const auto samples = detail::load_tile<tile_type>(job.samples + (head + first), rank, tile_of_samples{});
      const auto weights = detail::load_tile<tile_type>(job.weights + (head + first), rank, whole_tile{});
      if constexpr (How != visiting::samples) {
        visit(
            detail::batch_of<tile_type::items>([&](int item) { return static_cast<bin_type>(bins(samples.get(item))); },
                                               [&](int item) { return detail::convert<partial>(weights.get(item)); }));
      } else {
#pragma unroll
        for (int item = 0; item < tile_type::items; ++item) {
          visit(static_cast<bin_type>(bins(samples.get(item))), detail::convert<partial>(weights.get(item)));
        }
      }
    }
    return end;
  };
  // A smaller input gets smaller tiles, or none, since large ones would leave most blocks without work.
  constexpr bool has_small_tiles = run > Job::least_per_thread && run < items;
  const index_t all_threads = index_t{part.count} * threads;
  index_t tiled = 0;
  if (size > all_threads * (has_small_tiles ? 2 * run : Job::least_per_thread)) {
    tiled = take_tiles(layout{});
  } else if constexpr (has_small_tiles) {
    tiled = size > all_threads * Job::least_per_thread ? take_tiles(tile_layout<threads, run, 1>{}) : 0;
  }

  // What lies before and after the whole tiles goes to the last blocks, which have the fewest of those.
  constexpr int batch = min_of(int{Job::least_per_thread}, int{layout::items});
  using short_tile =
      std::conditional_t<How == visiting::neighbours, tile_layout<threads, batch, 1>, tile_layout<threads, 1, batch>>;
  const index_t rest = size - tiled;
  for (index_t first = index_t{part.count - 1 - part.index} * threads * batch; first < rest;
       first += index_t{part.count} * threads * batch) {
    const auto place_of = [&](int item) { return first + short_tile::position(rank, item); };
    packed<typename Job::sample_type, batch> samples;
    packed<partial, batch> weights;
#pragma unroll
    for (int item = 0; item < batch; ++item) {
      const index_t place = min_of(place_of(item), rest - 1);
      const index_t i = place < head ? place : place + tiled;
      samples.set(item, detail::load(job.samples, i));
      weights.set(item, detail::convert<partial>(detail::load(job.weights, i)));
    }
    if constexpr (How != visiting::samples) {
      visit(detail::batch_of<batch>(
          [&](int item) {
            return place_of(item) < rest ? static_cast<bin_type>(bins(samples.get(item))) : ~bin_type{0};
          },
          [&](int item) { return weights.get(item); }));
    } else {
#pragma unroll
      for (int item = 0; item < batch; ++item) {
        visit(place_of(item) < rest ? static_cast<bin_type>(bins(samples.get(item))) : ~bin_type{0}, weights.get(item));
      }
    }
  }
}

} // namespace gpuprim::detail
