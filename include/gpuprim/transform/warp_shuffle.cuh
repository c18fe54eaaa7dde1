// Transform with coalesced words, shuffled into each lane's struct.
//
// A warp loads 32 structs of W words as W rows of 32 neighbouring words. In W turns of one shuffle each, every lane
// then gets the words of its own struct. Results go back the same way.
//
// Cost: W shuffles and about 2 W^2 selects per struct, with no shared memory or barrier. It helps structs of a few
// words. Other elements are loaded plainly, with no shuffle: one of a single word, such as a float, already arrives
// in the right lane, and one of over 16 words would not fit in registers.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/packed.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/device/warp.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/transform/tiles.cuh>
#include <gpuprim/types/boxed.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <int Words>
struct word_exchange {
  using words = packed<unsigned, Words>;

  // Row r of lane l is word r * 32 + l of the 32 structs.
  __device__ static words rows_to_struct(const words& rows) {
    words mine;
#pragma unroll
    for (int turn = 0; turn < Words; ++turn) {
      const int wanted = word_at(turn);
      const unsigned word = detail::shuffle(pick(rows, row_at(turn)), lane_index() * Words + wanted);
      place(mine, wanted, word);
    }
    return mine;
  }

  __device__ static words struct_to_rows(const words& mine) {
    words rows;
#pragma unroll
    for (int turn = 0; turn < Words; ++turn) {
      const int row = row_at(turn);
      const unsigned word = detail::shuffle(pick(mine, word_at(turn)), (row * warp_size + lane_index()) / Words);
      place(rows, row, word);
    }
    return rows;
  }

private:
  // A lane can offer only one word per shuffle. Lanes whose structs start in the same column therefore take their words
  // in different turns.
  __device__ static int stagger(int lane) { return lane * power_of_two_factor(Words, warp_size) / warp_size; }

  // The word of this lane's struct that moves in `turn`.
  __device__ static int word_at(int turn) { return (turn + stagger(lane_index())) % Words; }

  // The row of this lane's column that moves in `turn`.
  __device__ static int row_at(int turn) {
    int found = 0;
#pragma unroll
    for (int row = 0; row < Words; ++row) {
      const int word = row * warp_size + lane_index();
      found = word % Words == (turn + stagger(word / Words)) % Words ? row : found;
    }
    return found;
  }

  // These two compare with every index, because a run-time index would move the array out of registers.
  __device__ static unsigned pick(const words& from, int index) {
    unsigned word = 0;
#pragma unroll
    for (int i = 0; i < Words; ++i) {
      word = i == index ? from.words[i] : word;
    }
    return word;
  }

  __device__ static void place(words& to, int index, unsigned word) {
#pragma unroll
    for (int i = 0; i < Words; ++i) {
      to.words[i] = i == index ? word : to.words[i];
    }
  }
};

template <class Iterator>
__host__ __device__ constexpr bool is_shuffled() {
  if constexpr (access_bytes<Iterator, 1>() > 0) {
    return sizeof(value_t<Iterator>) > 4 && sizeof(value_t<Iterator>) <= 64 && alignof(value_t<Iterator>) >= 4;
  } else {
    return false;
  }
}

// The last, partial tile moves element by element.
template <class Config, int ElementBytes>
struct shuffling_mover {
  static constexpr int threads = Config::threads_or(256);
  static constexpr int items = Config::items_or(min_of(elements_in(32, ElementBytes), 8));

  using layout = tile_layout<warp_size, 1, items>;
  static constexpr std::size_t shared_bytes = 0;

  template <class In, class Count>
  __device__ static packed<value_t<In>, items> load(In tile, Count count) {
    if constexpr (is_shuffled<In>() && std::is_same_v<Count, whole_tile>) {
      constexpr int words = size_of<value_t<In>> / 4;
      const auto all_rows = detail::load_tile<tile_layout<warp_size, 1, items * words>>(
          reinterpret_cast<const memory_word<4>*>(tile), lane_index(), count);
      packed<value_t<In>, items> mine;
#pragma unroll
      for (int item = 0; item < items; ++item) {
        const auto rows = detail::from_bytes<packed<unsigned, words>>(all_rows.words + item * words);
        mine.set(item, detail::from_bytes<value_t<In>>(word_exchange<words>::rows_to_struct(rows).words));
      }
      return mine;
    } else {
      return detail::load_tile<layout>(tile, lane_index(), count);
    }
  }

  template <class Out, class Count, class Make>
  __device__ static void store(Out tile, Count count, Make make) {
    if constexpr (is_shuffled<Out>() && overwrites_whole_v<Out, decltype(make(0))> &&
                  std::is_same_v<Count, whole_tile>) {
      constexpr int words = size_of<value_t<Out>> / 4;
#pragma unroll
      for (int item = 0; item < items; ++item) {
        const auto result = detail::as_element<value_t<Out>>(make(item));
        const auto rows = word_exchange<words>::struct_to_rows(
            detail::from_bytes<packed<unsigned, words>>(detail::address_of(result)));
        detail::store_tile<tile_layout<warp_size, 1, words>>(reinterpret_cast<memory_word<4>*>(tile + item * warp_size),
                                                             lane_index(), count,
                                                             [&](int row) { return memory_word<4>{rows.words[row]}; });
      }
    } else {
      detail::store_tile<layout>(tile, lane_index(), count, make);
    }
  }
};

template <class Config, class Out, class Op, class... Ins>
void run_transform(warp_shuffle_strategy<Config> /*strategy*/, gpu_call& call, const device_size& size, Out out, Op op,
                   Ins... ins) {
  detail::transform_tiles<shuffling_mover<Config, largest_element_bytes<Out, Ins...>()>>(call, size, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
