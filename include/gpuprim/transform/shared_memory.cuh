// Transform through a tile staged in shared memory.
//
// The block copies the tile as coalesced words, whatever the elements are, and each thread then picks its own out of
// shared memory. Results go back the same way.
//
// Cost: two barriers for each range. It wins on structs whose size is not a power of two, and gains nothing on numbers.
#pragma once

#include <gpuprim/base/common.cuh>
#include <gpuprim/base/strategies.cuh>
#include <gpuprim/device/device_size.cuh>
#include <gpuprim/device/shared.cuh>
#include <gpuprim/device/staging.cuh>
#include <gpuprim/device/thread.cuh>
#include <gpuprim/device/tile.cuh>
#include <gpuprim/iterators/access.cuh>
#include <gpuprim/runtime/call.cuh>
#include <gpuprim/transform/tiles.cuh>

namespace gpuprim::detail {
inline namespace GPUPRIM_ABI {

template <class Config, int ElementBytes>
struct staging_mover {
  static constexpr int threads = detail::threads_that_fit(Config::threads_or(256), ElementBytes);
  static constexpr int items = Config::items_or(min_of(elements_in(48, ElementBytes), 16));

  using layout = tile_layout<threads, 1, items>;
  static constexpr std::size_t shared_bytes = std::size_t{layout::size} * ElementBytes;

  template <class In, class Count>
  __device__ static auto load(In tile, Count count) {
    auto* const staged = shared_array<value_t<In>>();
    detail::copy_together<threads>(staged, tile, detail::elements_of<layout>(count), thread_index());
    __syncthreads();
    const auto mine = detail::load_tile<layout>(static_cast<const value_t<In>*>(staged), thread_index(), count);
    __syncthreads(); // the next range is staged in the same memory
    return mine;
  }

  template <class Out, class Count, class Make>
  __device__ static void store(Out tile, Count count, Make make) {
    if constexpr (overwrites_whole_v<Out, decltype(make(0))>) {
      auto* const staged = shared_array<value_t<Out>>();
      detail::store_tile<layout>(staged, thread_index(), count, make);
      __syncthreads();
      detail::copy_together<threads>(tile, static_cast<const value_t<Out>*>(staged), detail::elements_of<layout>(count),
                                     thread_index());
    } else { // a fancy output, or one with its own assignment, takes the results as they are
      detail::store_tile<layout>(tile, thread_index(), count, make);
    }
  }
};

template <class Config, class Out, class Op, class... Ins>
void run_transform(shared_memory_strategy<Config> /*strategy*/, gpu_call& call, const device_size& size, Out out, Op op,
                   Ins... ins) {
  detail::transform_tiles<staging_mover<Config, largest_element_bytes<Out, Ins...>()>>(call, size, out, op, ins...);
}

} // namespace GPUPRIM_ABI
} // namespace gpuprim::detail
