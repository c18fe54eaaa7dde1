// The tuned reduce under exact_plus.
//
// Each thread has a 64-bit integer in shared memory for each range of exponents, and adds a number's mantissa, shifted
// into place, to the one for its exponent. That needs no atomic and no carry, and takes the same time for any numbers:
//
//   exponents   0 to 15   16 to 31   32 to 47 ...
//   thread 0       c         c          c              a float goes to one cell, and a double to two neighbours
//   thread 1       c         c          c
//
// The cells are then added to the block's exact sum, and that to a global one, with atomics. The last block to finish
// stores it.
//
// Cost: one read of the input, and a memset of the global sum.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/exact_atomics.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/functions/source.cuh>
#include <gpuprim/functions/standard_operators.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/runtime/launch.cuh>
#include <gpuprim/runtime/scratch.cuh>
#include <gpuprim/types/boxed.cuh>
#include <gpuprim/types/exact_sum.cuh>

#include <cmath>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

// One thread's cells.
template <class Float>
struct exponent_cells {
  static constexpr bool is_double = std::is_same_v<Float, double>;
  static constexpr int low_bits = is_double ? 32 : 0;
  static constexpr int threads = is_double ? 128 : 256;
  static constexpr int spacing = is_double ? 52 : 16; // in bits
  static constexpr int first_place = is_double ? 1 : 0;
  static constexpr int count = float_layout<Float>::top_exponent / spacing + (is_double ? 2 : 1);
  static constexpr int most_numbers = is_double ? 1 << 10 : 1 << 22; // before a cell could overflow

  std::uint64_t* cells; // `threads` apart, so that each thread keeps to its own banks
  // The largest top words, with and without a sign. Those of infinities and NaN are larger than all others.
  int most_positive = 0;
  unsigned most_negative = 0;

  __device__ void add(const Float& number) {
    const float_parts<Float> parts(number);
    const unsigned range = static_cast<unsigned>(parts.place - first_place) / spacing;
    std::uint64_t* const cell = cells + range * threads;
    if constexpr (is_double) {
      // Scaled so that its whole part is for the upper cell. No step rounds, and fast math leaves doubles alone.
      const std::uint64_t scale_bits = std::uint64_t{2045 - range * spacing} << 52U;
      const double scaled = number * detail::from_bytes<double>(&scale_bits);
      cell[0] += static_cast<std::int64_t>((scaled - ::trunc(scaled)) * 0x1p52);
      cell[threads] += static_cast<std::int64_t>(scaled);
    } else {
      const unsigned factor = static_cast<unsigned>(parts.sign) << static_cast<unsigned>(parts.place) % spacing;
      *cell += std::int64_t{parts.magnitude} * static_cast<int>(factor);
    }
    const auto bits = detail::from_bytes<typename float_layout<Float>::bits>(&number);
    const auto top =
        static_cast<unsigned>(bits >> low_bits) | (is_double ? min_of(static_cast<unsigned>(bits), 1U) : 0);
    most_positive = max_of(most_positive, static_cast<int>(top));
    most_negative = max_of(most_negative, top);
  }

  [[nodiscard]] __device__ unsigned infinities() const {
    const auto of = [](unsigned top) {
      const auto bits = typename float_layout<Float>::bits{top} << low_bits;
      return float_parts<Float>(detail::from_bytes<Float>(&bits)).infinities();
    };
    return of(most_positive) | of(most_negative);
  }
};

struct exact_tuning {
  static constexpr int bytes_per_thread = 64; // of a tile; the next one is loaded meanwhile
  // For each multiprocessor. A second wave of blocks evens out their ends, but each has cells to clear and add up.
  static constexpr int blocks = 4;
  static constexpr int blocks_if_large = 10;
  static constexpr int least_large_bytes = 5 << 20;
};

// A few threads add up each cell over all threads, in halves that cannot overflow. Each starts in another bank.
template <class Float, class Sum>
__device__ void add_cells(const std::int64_t* all, const atomic_digits<Sum>& total) {
  using cells = exponent_cells<Float>;
  constexpr int sharers = min_of(1 << log2_of(cells::threads / cells::count), 8);
  constexpr int each = cells::threads / sharers;
  if (const int cell = thread_index() / sharers; cell < cells::count) {
    std::int64_t low = 0;
    std::int64_t high = 0;
#pragma unroll 8
    for (unsigned i = 0; i < each; ++i) {
      const std::int64_t part = all[threadIdx.x * each + (threadIdx.x + i) % each];
      low += static_cast<std::uint32_t>(part);
      high += part >> 32;
    }
    const int place = cells::first_place + cell * cells::spacing + Sum::template first_place<Float>;
    total.add_at(low, place);
    total.add_at(high, place + 32);
  }
}

// Digits so wide that blocks need not carry, and so need not wait for their atomics.
template <class Sum>
struct exact_total {
  unsigned long long words[Sum::digit_count + 1];
  unsigned finished_blocks;
};

template <class Source, class Out, class Sum, class Float = typename Source::value_type>
__global__ void __launch_bounds__(exponent_cells<Float>::threads)
    exact_reduce_kernel(Source input, device_size bound, Out out, Sum init, exact_total<Sum>* global) {
  using cells = exponent_cells<Float>;
  using element = typename Source::element_type;
  constexpr int run = elements_per_access<element>;
  using layout = tile_layout<cells::threads, run, elements_in(exact_tuning::bytes_per_thread, run * size_of<element>)>;
  auto* const all_cells = shared_array<std::int64_t>();
  Sum& own = *reinterpret_cast<Sum*>(all_cells + cells::count * cells::threads);
  auto* const own_words = reinterpret_cast<unsigned*>(&own);
  const bool has_word = thread_index() <= Sum::digit_count;

  const index_t size = bound.now();
  const auto blocks =
      static_cast<int>(min_of<index_t>(max_of<index_t>(divide_up(size, layout::size), 1), block_count()));
  if (block_index() >= blocks) {
    return;
  }
  const index_t step = index_t{blocks} * layout::size;
  index_t first = index_t{block_index()} * layout::size;
  const auto load_from = [&](index_t start) {
    return start + layout::size <= size
               ? detail::load_tile<layout, reading::once>(input.elements + start, thread_index(), whole_tile{})
               : packed<element, layout::items>{};
  };
  auto next = load_from(first);
  cells mine{reinterpret_cast<std::uint64_t*>(all_cells) + thread_index()};
  for (int cell = 0; cell < cells::count; ++cell) {
    mine.cells[cell * cells::threads] = 0;
  }
  if (block_index() == 0 && thread_index() == 0) {
    own = init;
  } else if (has_word && block_index() > 0) {
    own_words[thread_index()] = 0;
  }

#pragma unroll 1
  for (; first + layout::size <= size; first += step) {
    const auto loaded = next;
    next = load_from(first + step);
#pragma unroll
    for (int item = 0; item < layout::items; ++item) {
      mine.add(input.to_total(loaded.get(item)));
    }
  }
#pragma unroll 4
  for (index_t i = first + thread_index(); i < size; i += cells::threads) {
    mine.add(input[i]);
  }
  __syncthreads();
  const auto of_block = atomic_digits<Sum>::of(&own);
  of_block.add_infinities(mine.infinities());
  detail::add_cells<Float>(all_cells, of_block);
  __syncthreads();

  if (blocks > 1) {
    const bool has_digit = thread_index() < Sum::digit_count;
    if (has_word && own_words[thread_index()] != 0) {
      const auto word = static_cast<unsigned long long>(static_cast<std::int32_t>(own_words[thread_index()]));
      if (has_digit) {
        atomicAdd(global->words + thread_index(), word);
      } else {
        atomicOr(global->words + thread_index(), word);
      }
      own_words[thread_index()] = 0;
    }
    __threadfence(); // the block that finishes last must see this
    __syncthreads();
    const bool is_last = thread_index() == 0 && atomicAdd(&global->finished_blocks, 1U) == blocks - 1U;
    if (__syncthreads_count(is_last ? 1 : 0) == 0) {
      return;
    }
    __threadfence();
    if (has_word) {
      const auto word = static_cast<std::int64_t>(atomicOr(global->words + thread_index(), 0ULL)); // an atomic read
      if (has_digit) {
        of_block.add_at(word, 32 * thread_index());
      } else {
        of_block.add_infinities(static_cast<unsigned>(word));
      }
    }
    __syncthreads();
  }
  if (thread_index() == 0) {
    detail::store(out, 0, own);
  }
}

template <class Sum, class In, class Unary, class Out>
void reduce_exactly(gpu_call& call, const source<Sum, In, Unary>& given, const device_size& size, Out out,
                    const Sum& init) {
  using number =
      typename Sum::template summand<std::conditional_t<std::is_same_v<Unary, identity>, value_t<In>, double>>;
  using cells = exponent_cells<number>;
  const index_t per_thread = divide_up(size.most(), cells::threads);
  const bool is_large = size.most() / call.multiprocessors() >= exact_tuning::least_large_bytes / size_of<value_t<In>>;
  const index_t wanted =
      index_t{call.multiprocessors()} * (is_large ? exact_tuning::blocks_if_large : exact_tuning::blocks);
  const index_t tiles = divide_up(per_thread, elements_in(exact_tuning::bytes_per_thread, size_of<value_t<In>>));
  const index_t blocks = min_of(tiles, round_up(divide_up(per_thread, cells::most_numbers), wanted));
  const scratch<exact_total<Sum>> global(call, blocks > 1 ? 1 : 0);
  global.clear();
  detail::launch(call, exact_reduce_kernel<source<number, In, Unary>, Out, Sum>,
                 {blocks, cells::threads, sizeof(Sum) + sizeof(std::int64_t) * cells::count * cells::threads},
                 source<number, In, Unary>{given.elements, given.unary}, size, out, init, global.data());
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
